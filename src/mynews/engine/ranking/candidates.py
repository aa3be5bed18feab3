"""Stage 1: which articles may be offered at all. These filters apply to every ranker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mynews.domain.categories import is_under
from mynews.domain.events import RuleEffect, ThreadStance
from mynews.domain.interests import Stance
from mynews.domain.queries import Query
from mynews.domain.reasons import quote_title
from mynews.engine.documents import Mask, Rows
from mynews.engine.ranking import interests, query_filters
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.rules import from_sources, rules
from mynews.engine.ranking.threads import in_threads
from mynews.engine.state.history import Read


class Filter(NamedTuple):
    excluded: Mask
    why: str
    """For a reader who asks why an article was left out."""


def eligible(request: Request, query: Query) -> tuple[Request, Mask]:
    """The rows that may be offered, and the request whose index has them.

    If too few live articles are eligible, that request has temporary rows from the archive.
    """
    allowed, horizon = passing(request.visible, filters(request, query)), request.articles.horizon
    wanted = request.config.candidates.per_slot * query.size
    if horizon is None or (request.now > horizon and np.count_nonzero(allowed) >= wanted):
        return request, allowed
    # With this many live and unread, the archive would only give the same articles again.
    unread = np.count_nonzero(request.visible & request.index.recent[: len(allowed)])
    if request.now > horizon and unread - len(request.marked) >= 3 * wanted:
        return request, allowed
    reader = request.reader
    latest = request.articles.archive.latest(reader.user, request.now, 3 * wanted, reader.history)
    request = replace(request, archived=[*request.archived, *latest])
    return request, passing(request.visible, filters(request, query))


def including(request: Request, ids: Sequence[str]) -> Request:
    """The request, with temporary rows for those of the articles that are archived."""
    archived = request.articles.archived(sorted(ids))
    return replace(request, archived=archived) if archived else request


def visible_among(request: Request, ids: Sequence[str]) -> Rows:
    """The rows of those articles that the user may see, each once."""
    rows = np.unique(request.index.live_rows(ids))
    # Rounding in a matrix product depends on the position in it, so fix the order first.
    rows = rows[np.argsort(request.index.hashes[rows])]
    return rows[request.visible[rows]]


def pinned(request: Request, allowed: Mask) -> Mask:
    """Those of the allowed rows that are recent and match an "always" rule."""
    if not (always := rules(request, RuleEffect.ALWAYS)):
        return np.zeros_like(allowed)
    times = request.index.times[: len(allowed)]
    oldest = min(times[allowed].max(initial=0), request.now) - request.config.candidates.pinned_for
    return np.asarray(allowed & np.any([each for _, each in always], axis=0) & (times >= oldest))


def filters(request: Request, query: Query) -> Iterator[Filter]:
    index, size = request.index, len(request.index)
    yield Filter(_mask(request.marked, size), "You had already read, starred or rated it.")
    if query.variety:
        yield Filter(_copies(request), "It is a near copy of an article that you had read.")
    yield from user_filters(request)
    if query.categories:
        asked = index.categories.where(
            lambda category: any(is_under(category, path) for path in query.categories), size
        )
        yield Filter(~asked, "It is not in the categories asked for.")
    if query.sources:
        yield Filter(~from_sources(index, query.sources), "It is not from the sources asked for.")
    if query.max_age is not None:
        oldest = request.now - query.max_age.total_seconds()
        yield Filter(index.times[:size] < oldest, "It is older than was asked for.")
    if query.exclude or query.earlier:
        yield Filter(query_filters.excluded(request, query), "It was excluded.")
    if query.where or query.where_not:
        failing = query_filters.failing_conditions(request, query)
        yield Filter(failing, "It does not meet the conditions asked for.")
    yield Filter(expired(request), "The editors had marked it as expired.")


def expired(request: Request) -> Mask:
    return request.index.expires[: len(request.index)] <= request.now


def user_filters(request: Request) -> Iterator[Filter]:
    """All that the user has ruled out."""
    yield from rule_filters(request)
    if request.reader.following:
        enough = in_threads(request, ThreadStance.ENOUGH)
        yield Filter(enough, "You said that you had had enough of its thread.")


def rule_filters(request: Request) -> Iterator[Filter]:
    """Rules and mutes. An "always" rule, or following a thread, overrides a mute."""
    for rule, matches in rules(request, RuleEffect.NEVER):
        yield Filter(matches, f"You asked never to see {quote_title(rule.text)}.")
    if Stance.MUTED in request.reader.stances.values():
        muted = interests.muted(request, Candidates(request.index, np.arange(len(request.index))))
        muted &= ~in_threads(request, ThreadStance.FOLLOW)
        for _, matches in rules(request, RuleEffect.ALWAYS):
            muted &= ~matches
        yield Filter(muted, "It belongs to an interest that you have muted.")


def passing(allowed: Mask, applied: Iterable[Filter]) -> Mask:
    allowed = allowed.copy()
    for each in applied:
        allowed &= ~each.excluded
    return allowed


def _mask(rows: Rows, size: int) -> Mask:
    mask = np.zeros(size, np.bool_)
    mask[rows] = True
    return mask


def _copies(request: Request) -> Mask:
    index, originals = request.index, request.index.originals
    # The extra last place takes the -1 of an original that is no longer live.
    read = _mask(originals.codes[request.marked], len(originals.values) + 1)
    read[request.read_codes(originals, Read.original)] = True
    copies = read[originals.codes[: len(index)]]
    copies[index.live_rows(request.reader.separated)] = False
    return copies
