"""What makes a list an edition: nothing twice, nothing stale and nothing unwanted."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mynews.domain.events import ThreadStance
from mynews.domain.formats import Format
from mynews.domain.queries import Query
from mynews.domain.reasons import Fact, FollowedThread
from mynews.engine.documents import Analysis, Mask
from mynews.engine.ranking.candidates import Filter, passing, pinned
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.folding import user_stories
from mynews.engine.ranking.interests import boosted, interest_cosines, membership, user_interests
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.sections import FOLLOWING
from mynews.engine.ranking.threads import in_threads
from mynews.engine.ranking.user_model import prediction, user_model


class Tier(NamedTuple):
    """Candidates for the slots that earlier tiers have left."""

    allowed: Mask
    fills_to: int
    """The length up to which it adds to the list."""
    reranked: bool = True
    is_selective: bool = False
    """Whether it leaves slots empty rather than fill them with repeats or unwanted stories."""
    has_extras: bool = False
    """Whether it gives slots to top stories and exploration."""
    section: str = ""
    """Without one, its stories stand under their subjects."""
    reason: Fact | None = None


def tiers(request: Request, query: Query, allowed: Mask) -> Iterator[Tier]:
    size, half = query.size, max(query.size // 2, 1)
    if query.is_edition:
        allowed = passing(allowed, repeat_filters(request))
    yield Tier(pinned(request, allowed), half, section=FOLLOWING)
    if query.is_edition:
        allowed, stale = passing(allowed, unwanted_filters(request)), is_stale(request)
        followed = allowed & ~stale & in_threads(request, ThreadStance.FOLLOW)
        yield Tier(followed, half, is_selective=True, section=FOLLOWING, reason=FollowedThread())
        yield Tier(allowed & ~stale, size, is_selective=True, has_extras=True)
        # A first edition may be all backlog.
        share = request.config.edition.stale_share if request.reader.impressions.lists else 1
        yield Tier(allowed & stale, round(share * size), is_selective=True)
        return
    if query.variety:
        stories = user_stories(request)
        yield Tier(allowed & (~stories.known | stories.updates), size, has_extras=True)
    yield Tier(allowed, size)


def repeat_filters(request: Request) -> Iterator[Filter]:
    stories = user_stories(request)
    yield Filter(stories.known, "You had already read, or disliked, a report of its story.")
    yield Filter(stories.shown(request), "Its story was in an earlier edition.")


def unwanted_filters(request: Request) -> Iterator[Filter]:
    """The formats and languages that the user has not shown that they want."""
    index, size, history = request.index, len(request.index), request.reader.history
    typed = [text.analysis for texts in history.descriptions.values() for text in texts]
    strengths = dict.fromkeys((each.format for each in typed), np.inf)
    for read in history.reads:
        if format := read.analysis.format:
            strengths[format] = strengths.get(format, 0) + read.weight
    for code, format in sorted(enumerate(index.formats.values), key=lambda pair: pair[1]):
        if format and strengths.get(format, 0) < request.config.edition.format_reads:
            why = f"Editions leave out {Format(format).plural} until you have opened some."
            yield Filter(index.formats.codes[:size] == code, why)
    if sum(map(bool, index.languages.values)) > 1:
        wanted = _wanted_languages(request, [*typed, *(read.analysis for read in history.reads)])
        unwanted = index.languages.where(lambda language: language not in wanted, size)
        yield Filter(unwanted, "It is in a language that you have not opened anything in.")


def _wanted_languages(request: Request, opened: list[Analysis]) -> set[str]:
    """Those that they have opened and, until they have opened a fair number, the common ones."""
    config, languages = request.config.edition, request.index.languages.values
    known = [analysis.language for analysis in opened if analysis.language]
    if len(known) < config.language_reads:
        counts = article_counts(request).by_language * [bool(each) for each in languages]
        common = np.flatnonzero(counts >= config.language_share * counts.max())
        known += [languages[code] for code in common.tolist()]
    return {"", *known}


def is_stale(request: Request, chances: int | None = None) -> Mask:
    """For each row, whether it is too old, or too many editions have passed it over."""
    index, config, lists = request.index, request.config.edition, request.reader.impressions.lists
    present = min(request.now, article_counts(request).newest)
    oldest = present - config.longest_wait
    if len(lists) >= (chances := chances or config.chances):
        oldest = max(oldest, min(lists[-chances].at, present - config.shortest_wait))
    return index.times[: len(index)] < oldest


def is_wanted(request: Request, candidates: Candidates) -> Mask:
    """Whether there is any sign that the user wants each. Until they have skipped some, all are."""
    config = request.config.edition
    if len(request.reader.impressions.skips) < config.skips_to_shorten or not user_model(request):
        return np.ones(len(candidates), np.bool_)
    wanted = prediction(request, candidates) >= config.least_prediction
    if user_interests(request):
        wanted |= interest_cosines(request, candidates).max(axis=1) >= config.least_interest
    for interest in boosted(request):
        wanted |= membership(request, candidates, interest) >= 0.5
    return wanted


def repeats_recent(request: Request, candidates: Candidates) -> Mask:
    """Whether each says nearly the same as one that was read or shown, though in another story."""
    shown = (id_ for each in request.reader.impressions.lists for id_ in each.positions)
    rows = np.append(request.read_rows[request.read_rows >= 0], request.live_rows(shown))
    index, config = request.index, request.config.edition
    rows = rows[index.times[rows] > candidates.times.min(initial=np.inf) - config.same_story_gap]
    cosines = candidates.vectors @ index.vectors[rows].T
    apart = np.abs(candidates.times[:, None] - index.times[rows])
    in_thread = index.threads.codes[candidates.rows, None] == index.threads.codes[rows]
    # What many sources report is an event of its own, however like the last one it sounds.
    sources = article_counts(request).story_sources[candidates.rows]
    is_minor = (sources < config.top_story_sources)[:, None]
    is_retold = (apart < config.retold_gap) & (cosines > config.retold_cosine)
    is_same = (apart < config.same_story_gap) & (cosines > config.same_story_cosine)
    is_followed = in_threads(request, ThreadStance.FOLLOW)[candidates.rows]
    return np.asarray((is_retold & in_thread & is_minor | is_same).any(axis=1) & ~is_followed)
