"""Runs the stages for any ranker: shortlist the candidates, score, rerank, explain and fold."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from mynews.domain.events import RuleEffect
from mynews.domain.queries import Query
from mynews.domain.reasons import AlwaysRule, Fact
from mynews.engine.documents import Mask, Rows
from mynews.engine.ranking import edition, extras, overrides, sections, threads
from mynews.engine.ranking.edition import Tier
from mynews.engine.ranking.explain import coverage, exploring
from mynews.engine.ranking.folding import user_stories
from mynews.engine.ranking.leads import leads
from mynews.engine.ranking.ranker import Candidates, Ranker, Request
from mynews.engine.ranking.rerank import rerank
from mynews.engine.ranking.rules import rules
from mynews.engine.ranking.scoring import by_relevance, estimate, explain, is_curated, score
from mynews.engine.ranking.sections import DIFFERENT, TOP_STORIES
from mynews.engine.ranking.shortlist import shortlist
from mynews.engine.ranking.slots import Slot
from mynews.engine.state.columns import among

_NONE: Rows = np.zeros(0, np.intp)


@dataclass(frozen=True, slots=True)
class RankedId:
    """An `Item` before its articles are loaded."""

    id: str
    score: float
    why: Fact | str
    also: tuple[str, ...] = ()
    update: bool = False
    section: str = ""
    is_unopened: bool = False
    """True only if the user has certainly opened no report in its thread."""

    @property
    def reason(self) -> str:
        return str(self.why)


def recommend(
    ranker: Ranker, request: Request, query: Query, allowed: Mask, *, personal: bool = True
) -> list[RankedId]:
    """A list from the `allowed` rows. Unless it is `personal`, it keeps the ranker's order."""
    if not allowed.any():
        return []
    slots: list[Slot] = []
    slot_of = user_stories(request).codes if query.variety else np.arange(len(allowed))
    plain = [Tier(allowed, query.size, reranked=False)]
    for tier in edition.tiers(request, query, allowed) if personal else plain:
        taken = np.array([slot.row for slot in slots], np.intp)
        if len(slots) < tier.fills_to and len(rows := np.flatnonzero(tier.allowed)):
            rows = rows[~among(slot_of[rows], slot_of[taken])] if slots else rows
            slots += _fill(ranker, request, query, tier, Candidates(request.index, rows), taken)
        if len(slots) == query.size:
            break
    for rule, matches in rules(request, RuleEffect.ALWAYS) if personal else ():
        slots = [s._replace(why=AlwaysRule(rule.text)) if matches[s.row] else s for s in slots]
    slots = overrides.promoted(ranker, request, query, allowed, slots)
    if personal and query.is_edition and is_curated(ranker):
        order = sections.reading_order([slot.section for slot in slots])
        slots = [slots[place]._replace(section=section) for place, section in order]
    else:
        slots = [slot._replace(section="") if slot.section else slot for slot in slots]
    return _folded(request, query, slots, allowed)


def rank(ranker: Ranker, request: Request, query: Query, ranked: Candidates) -> list[RankedId]:
    """A caller's own candidates, given best first, with reasons and editors' overrides."""
    query = replace(query, size=len(ranked), variety=False)
    slots = _slots(ranker, request, ranked, explain(ranker, request, ranked), repeat(""))
    slots = overrides.applied_to_given(ranker, request, query, slots)
    return [RankedId(request.index.documents[s.row].id, s.score, s.why) for s in slots]


def _fill(
    ranker: Ranker, request: Request, query: Query, tier: Tier, pool: Candidates, taken: Rows
) -> list[Slot]:
    """The slots that one tier adds to those that are taken."""
    room = tier.fills_to - len(taken)
    if not len(pool):
        return []
    if not query.variety:
        picks = by_relevance(ranker, request, pool, room)
        return _slots(ranker, request, picks, explain(ranker, request, picks), repeat(""))

    has_extras = is_curated(ranker) and tier.has_extras
    is_front_page = is_curated(ranker) and query.is_edition
    top = extras.top_stories(request, pool, room) if has_extras and is_front_page else _NONE
    places = shortlist(request, pool, estimate(ranker, request, pool), query, tier.reranked, top)
    stories = pool[leads(request, pool, places) if is_front_page else places]

    # From here on, these are places in `stories`, where the top stories come first.
    order = np.argsort(-score(ranker, request, stories)[len(top) :], kind="stable")
    places = np.append(np.arange(len(top)), len(top) + order)
    if tier.is_selective:
        places = places[~edition.repeats_recent(request, stories)[places]]
        places = places[threads.have_room(request, stories.rows[places], taken)]
    top, others = places[places < len(top)], places[places >= len(top)]
    spare = extras.exploration_slots(request, query, room - len(top)) if has_extras else 0
    room, own = room - len(top) - spare, others
    if tier.is_selective and is_front_page and not tier.section:
        own = own[edition.is_wanted(request, stories)[own]]
    own = own[rerank(request, stories[own], room)] if tier.reranked else own[:room]
    others = others[~among(others, own)]
    unknown = stories[extras.least_known(request, stories, others, spare)]

    top_picks, picks = stories[top], stories[own]
    reasons = [tier.reason] * len(own) if tier.reason else explain(ranker, request, picks)
    headings: Iterable[str] = repeat(tier.section)
    if is_front_page and not tier.section:
        headings = sections.subject_sections(request, picks)
    return [
        *_slots(ranker, request, top_picks, coverage(request, top_picks), repeat(TOP_STORIES)),
        *_slots(ranker, request, picks, reasons, headings),
        *_slots(ranker, request, unknown, map(exploring, unknown.documents), repeat(DIFFERENT)),
    ]


def _slots(
    ranker: Ranker,
    request: Request,
    picks: Candidates,
    reasons: Iterable[Fact | str],
    headings: Iterable[str],
) -> list[Slot]:
    scores = score(ranker, request, picks).tolist()
    return list(map(Slot, picks.rows.tolist(), scores, reasons, headings))


def _folded(request: Request, query: Query, slots: list[Slot], allowed: Mask) -> list[RankedId]:
    """With the other reports of each story beneath it."""
    rows, documents = np.array([slot.row for slot in slots], np.intp), request.index.documents
    if not (query.variety and slots):
        return [RankedId(documents[slot.row].id, slot.score, slot.why) for slot in slots]
    stories = user_stories(request)
    updates = (threads.follows_read(request, rows) | stories.updates[rows]).tolist()
    details = stories.beneath(rows, allowed), updates, threads.are_unopened(request, rows).tolist()
    return [
        RankedId(documents[slot.row].id, slot.score, slot.why, also, update, slot.section, unopened)
        for slot, also, update, unopened in zip(slots, *details, strict=True)
    ]
