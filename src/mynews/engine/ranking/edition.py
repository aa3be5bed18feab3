"""What makes a list an edition: nothing twice, nothing unwanted, top stories, and exploration."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mynews.domain.formats import Format
from mynews.domain.interests import Stance
from mynews.domain.queries import Query
from mynews.engine.documents import Analysis, Mask, Rows
from mynews.engine.ranking.candidates import Filter, passing, pinned
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.interests import interest_cosines, membership, stances, user_interests
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.rerank import user_stories
from mynews.engine.ranking.topics import candidate_topics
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


def tiers(request: Request, query: Query, allowed: Mask) -> Iterator[Tier]:
    size = query.size
    if query.is_edition:
        allowed = passing(allowed, repeat_filters(request))
    yield Tier(pinned(request, allowed), max(size // 2, 1))
    if query.is_edition:
        allowed, stale = passing(allowed, unwanted_filters(request)), is_stale(request)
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


def is_stale(request: Request) -> Mask:
    """For each row, whether it is too old, or too many of the user's editions have passed it over."""
    index, config, lists = request.index, request.config.edition, request.reader.impressions.lists
    present = min(request.now, article_counts(request).newest)
    oldest = present - config.longest_wait
    if len(lists) >= config.chances:
        oldest = max(oldest, min(lists[-config.chances].at, present - config.shortest_wait))
    return index.times[: len(index)] < oldest


def is_wanted(request: Request, candidates: Candidates) -> Mask:
    """Whether there is any sign that the user wants each. Until they have skipped some, all are."""
    config = request.config.edition
    if len(request.reader.impressions.skips) < config.skips_to_shorten or not user_model(request):
        return np.ones(len(candidates), np.bool_)
    wanted = prediction(request, candidates) >= config.least_prediction
    if user_interests(request):
        wanted |= interest_cosines(request, candidates).max(axis=1) >= config.least_interest
    for interest, stance in stances(request):
        if stance == Stance.BOOSTED:
            wanted |= membership(request, candidates, interest) >= 0.5
    return wanted


def top_stories(request: Request, pool: Candidates, size: int) -> Rows:
    """The places of the most typical report of each story that most sources carry."""
    config, stories = request.config.edition, user_stories(request).codes[pool.rows]
    sources = np.array(article_counts(request).story_sources(request.index, pool.rows))
    wide = np.flatnonzero(sources >= config.top_story_sources)
    reports = Candidates(request.index, pool.rows[wide[pool[wide].best(sources[wide], 200)]])
    codes, cosines = (
        stories[np.searchsorted(pool.rows, reports.rows)],
        reports.vectors @ reports.vectors.T,
    )
    # A story may hold several events, so count the sources that are close to each report.
    closeness = np.clip((cosines - config.same_event_cosine) / 0.2 + 0.5, 0, 1) * (
        codes[:, None] == codes
    )
    outlets = request.index.sources.codes[reports.rows]
    breadth = sum(
        (closeness[:, outlets == each].max(axis=1) for each in np.unique(outlets)),
        np.zeros(len(reports)),
    )
    picks: list[int] = []
    for place in reports.best(breadth + 0.1 * (closeness * cosines).sum(axis=1)).tolist():
        if (
            len(picks) >= int(config.top_story_share * size)
            or breadth[place] < config.top_story_breadth
        ):
            break
        if (
            codes[place] not in codes[picks]
            and not (cosines[place, picks] > config.same_thread_cosine).any()
        ):
            picks.append(place)
    return np.searchsorted(pool.rows, reports.rows[picks])


def repeats_recent(request: Request, candidates: Candidates) -> Mask:
    """Whether each says nearly the same as one that was read or shown, though in another story."""
    shown = (id_ for each in request.reader.impressions.lists for id_ in each.positions)
    rows = np.append(request.read_rows[request.read_rows >= 0], request.live_rows(shown))
    places, _ = _near(request, candidates, rows, request.config.edition.same_story_cosine)
    return np.isin(np.arange(len(candidates)), places)


def follows_read(request: Request, candidates: Candidates) -> Mask:
    """Whether each is a later story in the same thread as a read."""
    rows = request.read_rows[request.read_rows >= 0]
    places, later = _near(request, candidates, rows, request.config.edition.same_thread_cosine)
    return np.isin(np.arange(len(candidates)), places[later])


def _near(request: Request, candidates: Candidates, rows: Rows, cosine: float) -> tuple[Rows, Mask]:
    """For each close pair of a candidate and a row: its place, and whether it is the later."""
    index, gap = request.index, request.config.edition.thread_gap
    rows = np.unique(rows[index.times[rows] > candidates.times.min(initial=np.inf) - gap])
    places, others = np.nonzero(candidates.vectors @ index.vectors[rows].T > cosine)
    later = candidates.times[places] - index.times[rows[others]]
    return places[np.abs(later) < gap], later[np.abs(later) < gap] > 0


def exploration_slots(request: Request, query: Query, size: int) -> int:
    """None for a new user, whose whole list is exploration."""
    if len(request.reader.history.reads) < request.config.edition.reads_to_explore:
        return 0
    return int(query.explore * query.size / 20 + 0.25) if size > query.explore else 0


def is_unfamiliar(request: Request, candidates: Candidates) -> Mask:
    """Whether each is outside all of the user's interests."""
    if not user_interests(request):
        return np.ones(len(candidates), np.bool_)
    nearest = interest_cosines(request, candidates).max(axis=1)
    return np.asarray(nearest < request.config.interests.on_subject_cosine)


def least_known(request: Request, candidates: Candidates, count: int) -> Rows:
    """The places of the candidates with fewest reads and skips near them, or each other."""
    if not (model := user_model(request)) or not len(candidates):
        return np.zeros(0, np.intp)
    topics = candidate_topics(request, candidates)
    evidence = (np.maximum(topics @ model.topics.T, 0) ** 2).sum(axis=1)
    evidence[~request.index.analysed[candidates.rows]] = np.inf
    picks: list[int] = []
    while len(picks) < count and evidence.min() < np.inf:
        picks.append(pick := int(evidence.argmin()))
        evidence += np.maximum(topics @ topics[pick], 0) ** 2
        evidence[pick] = np.inf
    return np.array(picks, np.intp)
