"""Ranked lists. Asking for one teaches nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from mynews.domain.articles import Article, Item
from mynews.domain.interests import Interest
from mynews.domain.queries import Query
from mynews.engine.engine import Engine
from mynews.engine.ranking.pipeline import RankedId
from mynews.engine.ranking.why_not import LeftOut
from mynews.service import briefs
from mynews.service.articles import require_visible
from mynews.service.install import Install
from mynews.service.learning.article_cache import ArticleCache
from mynews.store import accounts


class _Ranked(NamedTuple):
    picks: list[RankedId]
    items: list[Item]
    """Those of the picks that still exist."""
    cache: ArticleCache
    """Where their articles came from."""


def edition(install: Install, user: str, at: datetime, query: Query) -> list[Item]:
    query, viewer = _for_user(install, user, query), None if query.public else user
    ranked = _ranked(install, viewer, lambda engine: engine.recommend(user, at.timestamp(), query))
    return _briefed(install, user, ranked, at, query)


def explained_edition(
    install: Install, user: str, at: datetime, query: Query
) -> tuple[list[Item], LeftOut]:
    """An edition, and why each other recent article is not in it."""
    query = _for_user(install, user, query)

    def explained(engine: Engine) -> tuple[_Ranked, LeftOut]:
        picks, left_out = engine.edition(user, at.timestamp(), query)
        return _loaded(install, user, picks), left_out

    ranked, left_out = install.learner.ask(explained)
    return _briefed(install, user, ranked, at, query), left_out


def after_reading(install: Install, reads: Sequence[str], at: datetime, query: Query) -> list[Item]:
    """For a visitor who is known only by these reads."""
    ranked = _ranked(
        install, None, lambda engine: engine.recommend_after(reads, at.timestamp(), query)
    )
    return _briefed(install, None, ranked, at, query)


def related(install: Install, id: str, user: str | None, at: datetime, query: Query) -> list[Item]:
    require_visible(install, user, [id])
    query = _for_user(install, user, query)
    return _items(install, user, lambda engine: engine.related(id, user, at.timestamp(), query))


def read_next(
    install: Install, id: str, user: str | None, at: datetime, query: Query
) -> list[Item]:
    """Public articles to follow a public one, leaving out what the user has read."""
    require_visible(install, None, [id])
    query = replace(_for_user(install, user, query), public=True)
    return _items(install, None, lambda engine: engine.read_next(id, user, at.timestamp(), query))


def trending(install: Install, user: str | None, at: datetime, query: Query) -> list[Item]:
    """It is nearly a count of reads, so with any account it is k-anonymous for everyone."""
    with install.database.read() as db:
        query = replace(query, k_anonymous=accounts.any_account(db))
    return _items(install, user, lambda engine: engine.trending(user, at.timestamp(), query))


def rank(
    install: Install,
    user: str,
    ids: Sequence[str],
    at: datetime,
    query: Query = Query(),  # noqa: B008
) -> list[Item]:
    """Each of the ids that meets the query's conditions, once, best first, unknown ones last."""
    query, viewer = _for_user(install, user, query), None if query.public else user
    items = _items(install, viewer, lambda engine: engine.rank(user, ids, at.timestamp(), query))
    ranked = {item.article.id for item in items}
    lowest = min(0.0, items[-1].score) if items else 0.0
    # An unknown article has no `extra`, so it fails every `where` and passes every `where_not`.
    unknown = [] if query.where else [id for id in dict.fromkeys(ids) if id not in ranked]
    if unknown and query.where_not:
        known = install.learner.ask(lambda e: e.known(user, unknown, at.timestamp(), query))
        unknown = [id for id in unknown if id not in known]
    return items + [Item(Article(id, ""), lowest, "This article is not known.") for id in unknown]


def profile(install: Install, user: str, at: datetime, *, public: bool = False) -> Interest:
    return install.learner.ask(lambda engine: engine.profile(user, at.timestamp(), public=public))


def _for_user(install: Install, user: str | None, query: Query) -> Query:
    """Every list for an account is k-anonymous. A publisher's users get the whole crowd."""
    with install.database.read() as db:
        is_account = user is not None and accounts.has_account(db, user)
    return replace(query, k_anonymous=True) if is_account else query


def _briefed(
    install: Install, user: str | None, ranked: _Ranked, at: datetime, query: Query
) -> list[Item]:
    """A list in which nothing is folded has no stories to tell."""
    if not query.variety:
        return ranked.items
    unopened = {pick.id for pick in ranked.picks if pick.is_unopened}
    return briefs.added_to(
        install, user, ranked.items, at, ranked.cache, public=query.public, unopened=unopened
    )


def _items(
    install: Install, user: str | None, choose: Callable[[Engine], list[RankedId]]
) -> list[Item]:
    return _ranked(install, user, choose).items


def _ranked(
    install: Install, user: str | None, choose: Callable[[Engine], list[RankedId]]
) -> _Ranked:
    return install.learner.ask(lambda engine: _loaded(install, user, choose(engine)))


def _loaded(install: Install, user: str | None, picks: list[RankedId]) -> _Ranked:
    cache = install.learner.articles
    found = cache.find(user, (id for p in picks for id in (p.id, *p.also)))
    items = [
        Item(
            found[pick.id],
            pick.score,
            pick.reason,
            tuple([found[id] for id in pick.also if id in found]),
            pick.update,
            pick.section,
        )
        for pick in picks
        if pick.id in found  # another process may have removed it this instant
    ]
    return _Ranked(picks, items, cache)
