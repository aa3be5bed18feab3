"""Which articles may be offered to a reader at all. Their rules come before any ranker."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Rule, Stance
from mynews.domain.queries import Query
from mynews.engine.memory.columns import Mask
from mynews.engine.memory.history import Read
from mynews.engine.memory.index import LiveIndex
from mynews.engine.memory.reader import is_under
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.signals import steering
from mynews.engine.ranking.wording import quoted
from mynews.engine.text.tokens import terms

MUTED = 0.7
"""An article that belongs this far to a muted interest is left out."""


class Bar(NamedTuple):
    """Something that keeps articles out, and how to say so to a reader who asks."""

    barred: Mask
    why: str


def eligible(request: Request, query: Query) -> Mask:
    allowed = request.visible.copy()
    for bar in bars(request, query):
        allowed &= ~bar.barred
    return allowed


def bars(request: Request, query: Query) -> Iterator[Bar]:
    index, size = request.index, len(request.index)
    marked = np.zeros(size, np.bool_)
    marked[request.marked] = True
    yield Bar(marked, "You have already read, starred or rated it.")
    if query.variety:
        yield Bar(_copies(request), "It is a near copy of an article that you have read.")
    yield from objections(request)
    if query.categories:
        asked = index.categories.where(
            lambda category: any(is_under(category, path) for path in query.categories), size
        )
        yield Bar(~asked, "It is not in the categories asked for.")
    if query.sources:
        yield Bar(~_from(index, query.sources), "It is not from the sources asked for.")
    if query.max_age is not None:
        oldest = request.now - query.max_age.total_seconds()
        yield Bar(index.times[:size] < oldest, "It is older than was asked for.")
    if query.exclude:
        excluded = np.zeros(size, np.bool_)
        excluded[index.live_rows(query.exclude)] = True
        yield Bar(excluded, "It was excluded.")


def objections(request: Request) -> Iterator[Bar]:
    """The reader's own "never" rules and muted interests. An "always" rule outranks a mute."""
    for rule, matches in rules(request, RuleEffect.NEVER):
        yield Bar(matches, f"You asked never to see {quoted(rule.text)}.")
    if muted := steering.interests_with(request, Stance.MUTED):
        everything = Candidates(request.index, np.arange(len(request.index)))
        barred = steering.membership(request, muted, everything).max(axis=0) >= MUTED
        for _, matches in rules(request, RuleEffect.ALWAYS):
            barred &= ~matches
        yield Bar(barred, "It belongs to an interest that you have muted.")


def rules(request: Request, effect: RuleEffect) -> Iterator[tuple[Rule, Mask]]:
    """The reader's rules with this effect, each with the articles that it matches."""
    for rule in request.reader.rules:
        if rule.effect == effect:
            if rule.type == ActionType.SOURCE_RULE:
                yield rule, _from(request.index, (rule.text,))
            else:
                yield rule, request.index.containing(terms(rule.text))


def _from(index: LiveIndex, sources: tuple[str, ...]) -> Mask:
    names = {source.casefold() for source in sources}
    return index.sources.where(lambda source: source.casefold() in names, len(index))


def _copies(request: Request) -> Mask:
    index, reader = request.index, request.reader
    # One place more than there are codes, for the -1 of an original that is no longer live.
    read = np.zeros(len(index.originals.values) + 1, np.bool_)
    read[index.originals.codes[request.marked]] = True
    read[request.read_codes(index.originals, Read.original)] = True
    copies = read[index.originals.codes[: len(index)]]
    copies[index.live_rows(reader.separated)] = False
    return copies
