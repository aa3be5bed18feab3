"""How a reader corrects what was learned: boosting, muting and forgetting interests."""

import math
from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from mynews.domain.events import Action, ActionType
from mynews.domain.interests import MapUnit
from mynews.domain.selections import Selection
from mynews.domain.times import HOUR
from mynews.engine.engine import Engine
from mynews.engine.interests.nodes import TYPED
from mynews.errors import InputError, NotFoundError
from mynews.service import feedback, recommend
from mynews.service.install import Install
from mynews.service.reading import browse
from mynews.sources.language import foreign_share
from mynews.sources.models.encoders import DEFAULT, MULTILINGUAL
from mynews.sources.models.taxonomy import load_taxonomy
from mynews.sources.strings import quoted
from mynews.store import articles, rules

FOREIGN_SHARE = 0.2
"""With more of a reader's headlines than this in other languages, the English model falls short."""

UNDO_SECONDS = HOUR
"""A forgotten interest's own texts are kept for at least this long, so that Undo can restore it."""

_ON_INTERESTS = (ActionType.BOOST, ActionType.MUTE, ActionType.RESET, ActionType.FORGET)


def steer(install: Install, user: str, interest: str, action: ActionType, at: datetime) -> None:
    """Boost, mute, reset or forget a node of the reader's tree or any category, or unforget it."""
    if action == ActionType.UNFORGET:
        _require_undoable(install, user, interest)
    elif action not in _ON_INTERESTS:
        raise InputError("An interest can be boosted, muted, reset or forgotten.")
    elif interest not in categories(install) and all(
        node.id != interest for node in recommend.profile(install, user, at).walk()
    ):
        raise NotFoundError("There is no such interest. It may have faded, or joined another.")
    feedback.act(install, [Action(user, action, interest, at)])


def _require_undoable(install: Install, user: str, interest: str) -> None:
    if install.learner.ask(lambda engine: engine.forgotten(user)) != interest:
        raise InputError("Only the interest that was forgotten last can be brought back.")
    if interest.startswith(TYPED):
        with install.database.read() as db:
            names = articles.descriptions(db, user, before=math.inf).values()
        if interest.removeprefix(TYPED) not in names:
            raise InputError(
                "It is too late to undo: that interest has been deleted. Add it again."
            )


def remove_forgotten_texts(install: Install, at: datetime) -> None:
    """Delete the descriptions and documents of the typed interests that have been forgotten."""
    with install.database.read() as db:
        forgetting = rules.users_who_forgot(db)
    for user in forgetting:
        with install.database.read() as db:
            texts = articles.descriptions(db, user, before=at.timestamp() - UNDO_SECONDS)
        if texts:
            since = at.timestamp() - UNDO_SECONDS
            in_use = install.learner.ask(partial(Engine.typed_interests, user=user, since=since))
            with install.database.write() as db:
                articles.remove(db, [id for id, name in texts.items() if name not in in_use])


def categories(install: Install) -> list[str]:
    """The paths that a reader can pick from, each top level followed by those beneath it."""
    return list(_categories(install.settings.taxonomy))


def pick_categories(install: Install, user: str, paths: Sequence[str], at: datetime) -> None:
    if unknown := set(paths).difference(categories(install)):
        raise InputError(f"There is no category {quoted(min(unknown))}.")
    feedback.act(install, [Action(user, ActionType.BOOST, path, at) for path in paths])


def context_map(install: Install, user: str, at: datetime) -> list[MapUnit]:
    return install.learner.ask(lambda engine: engine.context_map(user, at.timestamp()))


def suggested_encoder(install: Install, user: str) -> str:
    """The multilingual encoder's name, if the reader's feeds call for it, or else ""."""
    if install.settings.encoder != DEFAULT:
        return ""
    latest = browse.page(install, user, Selection(), size=100).articles
    return MULTILINGUAL if foreign_share(a.title for a in latest) > FOREIGN_SHARE else ""


@cache
def _categories(file: Path | None) -> tuple[str, ...]:
    taxonomy = load_taxonomy(file)
    paths = (path for category in taxonomy.categories for path in (category.top, category.path))
    return tuple(path for path in dict.fromkeys(paths) if path != taxonomy.fallback)
