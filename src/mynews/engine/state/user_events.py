"""What an event or action does to its own user's state.

Nothing here changes what users share, or depends on when it is run. So a profile that catches up
later ends as one that kept up.
"""

from typing import NamedTuple

from mynews.domain.events import Action, ActionType, Event, EventType, ThreadStance
from mynews.domain.interests import Stance
from mynews.domain.marks import MARK_CHANGES, Mark
from mynews.domain.times import Seconds
from mynews.engine.documents import Document
from mynews.engine.state.articles import Articles
from mynews.engine.state.user import UserState

_STANCES = {
    ActionType.BOOST: Stance.BOOSTED,
    ActionType.MUTE: Stance.MUTED,
    ActionType.RESET: Stance.NEUTRAL,
}


class PendingEvent(NamedTuple):
    """A change to a user's mark on an article, which the profile has not yet learned."""

    user: str
    at: Seconds
    request_id: str = ""
    interest: str | None = None
    """Set if the article is the user's own description of this interest."""


def article_of(entry: Event | Action) -> str:
    """For an action, its target, which need not be an article."""
    return entry.article if isinstance(entry, Event) else entry.target


def catch_up(
    reader: UserState, entry: Event | Action, document: Document | None, articles: Articles
) -> None:
    if isinstance(entry, Event):
        pending = observe(reader, entry, document, articles)
    else:
        pending = act(reader, entry, articles)
    if pending and document and document.analysis:
        learn(reader, document, pending)


def observe(
    reader: UserState, event: Event, document: Document | None, articles: Articles
) -> PendingEvent | None:
    """Returns what is left to `learn`. An event of a type not handled here teaches nothing."""
    at = event.at.timestamp()
    reader.tick(at, document)
    if event.type == EventType.SHOWN:
        show(reader, event, document)
    elif event.type in MARK_CHANGES:
        before = reader.history.mark_on(event.article)
        mark = before.after(event.type, event.weight, event.dwell)
        is_repeat = event.type == EventType.READ and mark == before
        if not is_repeat and set_mark(reader, event.article, mark, articles):
            return PendingEvent(event.user, at, event.request_id)
    return None


def act(reader: UserState, action: Action, articles: Articles) -> PendingEvent | None:
    """Returns what is left to `learn`."""
    target, at = action.target, action.at.timestamp()
    reader.tick(at, None)
    match action.type:
        case ActionType.SUBSCRIBE:
            reader.feeds.add(int(target))
        case ActionType.UNSUBSCRIBE:
            reader.feeds.discard(int(target))
        case ActionType.UNREAD | ActionType.UNSTAR | ActionType.UNRATE | ActionType.SCROLLED_PAST:
            mark = reader.history.mark_on(target).after(action.type)
            if set_mark(reader, target, mark, articles):
                return PendingEvent(action.user, at)
        case ActionType.SEPARATE:
            reader.separated.add(target)
        case ActionType.REJOIN:
            reader.separated.discard(target)
        case ActionType.THREAD:
            reader.following.set(target, ThreadStance(action.detail) if action.detail else None)
        case ActionType.DESCRIBE:
            return PendingEvent(action.user, at, interest=action.detail)
        case _:
            _steer(reader, action, articles)
    return None


def _steer(reader: UserState, action: Action, articles: Articles) -> None:
    target = action.target
    match action.type:
        case ActionType.BOOST | ActionType.MUTE | ActionType.RESET:
            reader.set_stance(target, _STANCES[action.type])
        case ActionType.FORGET:
            reader.forget(target, action.at.timestamp())
        case ActionType.UNFORGET:
            reader.unforget(articles.find)
        case ActionType.WORD_RULE | ActionType.SOURCE_RULE:
            reader.set_rule(action.type, target, action.detail)


def show(reader: UserState, event: Event, document: Document | None) -> None:
    article, impressions, at = event.article, reader.impressions, event.at.timestamp()
    _, is_newly_seen = impressions.add(event, at)
    analysis = document.analysis if document else None
    impressions.add_story(article, analysis.first_story if analysis else article)
    if event.weight and not reader.history.mark_on(article).strength:
        impressions.add_skip(article, at)
    if is_newly_seen and analysis:
        reader.context_map.show(analysis.vector, at)


def set_mark(reader: UserState, article: str, mark: Mark, articles: Articles) -> bool:
    """Returns whether the profile now has something to learn or unlearn."""
    has_changed = reader.history.set_mark(article, mark)
    if mark.strength:
        reader.impressions.skips.pop(article, None)
    reader.history.pack(articles.index)
    return has_changed


def learn(reader: UserState, document: Document, event: PendingEvent) -> None:
    """Bring the profile in line with its mark on an analysed article."""
    # The user's clock may have been corrected while the event was pending.
    at = min(event.at, reader.clock.latest)
    if event.interest is not None:
        reader.describe(document, event.interest, at)
        return
    learned, strength = reader.history.take_unlearned(document.id)
    if learned < 1 <= strength:
        reader.impressions.open(document.id, event.request_id)
    reader.learn(document, at, learned, strength)
