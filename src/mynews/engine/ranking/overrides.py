"""Applies editors' pins and boosts to a ranked list. They act on places, so any ranker will do."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mynews.domain.overrides import PROMOTIONS, Override, OverrideAction
from mynews.domain.queries import Query
from mynews.domain.reasons import Overridden
from mynews.engine.documents import Mask, Rows
from mynews.engine.ranking import candidates, edition
from mynews.engine.ranking.folding import user_stories
from mynews.engine.ranking.ranker import Candidates, Ranker, Request
from mynews.engine.ranking.scoring import estimate, score
from mynews.engine.ranking.sections import EDITORS_PICKS
from mynews.engine.ranking.shortlist import best_of_each
from mynews.engine.ranking.slots import Slot


class _Move(NamedTuple):
    place: float
    """On this page, counted from 0."""
    row: int
    override: Override


def promoted(
    ranker: Ranker, request: Request, query: Query, allowed: Mask, slots: list[Slot]
) -> list[Slot]:
    """The list with the pinned and boosted articles among the `allowed` rows in their places."""
    index = request.index
    chosen = allowed & (index.promoted_until[: len(allowed)] > request.now)
    if not (query.promotions and chosen.any()):
        return slots
    if query.is_edition:
        chosen = candidates.passing(chosen, edition.repeat_filters(request))
    stories = user_stories(request).codes if query.variety else np.arange(len(allowed))
    active = dict(_active(request, np.flatnonzero(chosen)))
    pins = _pins(query, active)
    # Two pinned reports of one story both stand, except in an edition.
    pins = _first_of_each_story(pins, stories) if query.is_edition else pins
    boosted = {row: each for row, each in active.items() if each.action == OverrideAction.BOOST}
    boosts = _boosts(ranker, request, query, allowed, slots, stories, boosted)
    boosts = _first_of_each_story([*pins, *boosts], stories, len(pins))

    moves = [*pins, *boosts]
    moved = {stories[move.row] for move in moves}
    others = [(place, s.row) for place, s in enumerate(slots) if stories[s.row] not in moved]
    places = [*((move.place, move.row) for move in boosts), *others]
    rows, free = [row for _, row in sorted(places, key=lambda pair: pair[0])], 0
    for pin in pins:
        rows.insert(place := max(int(pin.place), free), pin.row)
        free = place + 1
    return _slots(ranker, request, rows[: query.size], slots, moves)


def applied_to_given(
    ranker: Ranker, request: Request, query: Query, slots: list[Slot]
) -> list[Slot]:
    """For a caller's own candidates, of which none is left out: expired ones go last."""
    index, rows = request.index, np.array([slot.row for slot in slots], np.intp)
    expired = set(rows[candidates.expired(request)[rows]].tolist())
    current = [slot for slot in slots if slot.row not in expired]
    if (index.promoted_until[rows] > request.now).any():
        given = np.zeros(len(index), np.bool_)
        given[rows] = True
        allowed = candidates.passing(given, candidates.filters(request, query))
        current = promoted(ranker, request, query, allowed, current)
    why = Overridden(OverrideAction.EXPIRE)
    return current + [slot._replace(why=why) for slot in slots if slot.row in expired]


def _active(request: Request, rows: Rows) -> Iterator[tuple[int, Override]]:
    """Each row's pin, or else its boost."""
    for row in rows.tolist():
        found = map(request.index.documents[row].override, PROMOTIONS)
        yield row, next(each for each in found if each and each.is_active(request.now))


def _pins(query: Query, active: dict[int, Override]) -> list[_Move]:
    pins = [
        _Move((each.position or 0) - len(query.earlier), row, each)
        for row, each in active.items()
        if each.action == OverrideAction.PIN
    ]
    return _on_page(pins, query)


def _boosts(
    ranker: Ranker,
    request: Request,
    query: Query,
    allowed: Mask,
    slots: list[Slot],
    stories: Rows,
    boosted: dict[int, Override],
) -> list[_Move]:
    """With a factor of 4, the 40th article becomes the 10th."""
    listed = {stories[slot.row]: place for place, slot in enumerate(slots)}
    places = {row: listed[stories[row]] for row in boosted if stories[row] in listed}
    unlisted = np.array([row for row in boosted if row not in places], np.intp)
    if query.variety:
        known = user_stories(request)
        unlisted = unlisted[~known.known[unlisted] | known.updates[unlisted]]
    if len(unlisted):
        pool = Candidates(request.index, np.flatnonzero(allowed))
        estimates = estimate(ranker, request, pool)
        rivals = np.sort(estimates[best_of_each(pool, stories[pool.rows], estimates)])
        own = estimates[np.searchsorted(pool.rows, unlisted)]
        ahead = len(rivals) - np.searchsorted(rivals, own, side="right")
        places.update(zip(unlisted.tolist(), np.maximum(ahead, len(slots)).tolist(), strict=True))
    first = len(query.earlier) + 1
    moves = [
        _Move((first + place) / (boosted[row].factor or 1) - first, row, boosted[row])
        for row, place in places.items()
    ]
    return _on_page(moves, query)


def _on_page(moves: list[_Move], query: Query) -> list[_Move]:
    """In order of place. Of two that claim one place, the later override has it."""
    return sorted(
        (move for move in moves if move.place <= query.size - 1),
        key=lambda move: (move.place, -move.override.created.timestamp(), move.override.article),
    )


def _first_of_each_story(moves: list[_Move], stories: Rows, skipped: int = 0) -> list[_Move]:
    """The first `skipped` moves claim their stories, but are not returned."""
    firsts = {stories[move.row]: move for move in reversed(moves)}
    return [move for move in moves[skipped:] if firsts[stories[move.row]] is move]


def _slots(
    ranker: Ranker, request: Request, rows: list[int], slots: list[Slot], moves: list[_Move]
) -> list[Slot]:
    """A promoted article keeps the ranker's own score."""
    by_row, scores = {slot.row: slot for slot in slots}, {slot.row: slot.score for slot in slots}
    new = [row for row in rows if row not in scores]
    pool = Candidates(request.index, np.array(new, np.intp))
    scores.update(zip(new, score(ranker, request, pool).tolist(), strict=True))
    for _, row, override in moves:
        if row in scores:
            by_row[row] = Slot(row, scores[row], Overridden(override.action), EDITORS_PICKS)
    return [by_row[row] for row in rows]
