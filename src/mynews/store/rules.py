"""What a reader's rules and mutes need from the database. The engine holds the rules themselves."""

from sqlalchemy import Connection, bindparam, exists, select

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.times import Seconds
from mynews.store.tables import articles, log
from mynews.store.versions import has_main_text
from mynews.store.visibility import is_released, offered_to

_IS_RULE = (log.c.type == ActionType.WORD_RULE) | (log.c.type == ActionType.SOURCE_RULE)
_IS_ON_THREAD = log.c.type == ActionType.THREAD
# Only actions have no fingerprint, so the index skips every event.
_ANY_ACTION = exists().where(log.c.user == bindparam("user"), log.c.fingerprint.is_(None))
_EVER_EXCLUDED = select(
    _ANY_ACTION.where(
        (log.c.type == ActionType.MUTE) | (_IS_RULE & (log.c.detail == RuleEffect.NEVER))
    )
)
_EVER_CHOSE_THREAD = select(_ANY_ACTION.where(_IS_ON_THREAD))


def ever_excluded(db: Connection, user: str) -> bool:
    """Whether the user has ever muted an interest or made a "never" rule."""
    return bool(db.scalar(_EVER_EXCLUDED, {"user": user}))


def ever_chose_thread(db: Connection, user: str) -> bool:
    """Whether the user has ever followed a thread, or had enough of one."""
    return bool(db.scalar(_EVER_CHOSE_THREAD, {"user": user}))


def thread_anchors(db: Connection, after: int = 0) -> set[str]:
    """The articles by which anybody has named a thread, in the log's entries after this one."""
    return set(db.scalars(select(log.c.target).where(log.c.number > after, _IS_ON_THREAD)))


def users_who_forgot(db: Connection) -> list[str]:
    forgot = log.c.fingerprint.is_(None), log.c.type == ActionType.FORGET
    return list(db.scalars(select(log.c.user).where(*forgot).distinct()))


def source_names(db: Connection, user: str, now: Seconds) -> list[str]:
    """The sources of the articles that reach the user, in order of name."""
    theirs = offered_to(user), has_main_text(user), is_released(now), articles.c.source != ""
    return sorted(db.scalars(select(articles.c.source).where(*theirs).distinct()))
