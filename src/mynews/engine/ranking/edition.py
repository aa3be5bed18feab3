"""What makes a list an edition: nothing twice, the day's top stories, and a little exploration."""

from collections.abc import Iterator

import numpy as np

from mynews.domain.formats import Format
from mynews.engine.documents import Analysis, Mask, Rows
from mynews.engine.ranking.candidates import Filter
from mynews.engine.ranking.features.user import article_counts
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.rerank import user_stories
from mynews.engine.ranking.user_model import example_similarities, user_model


def repeat_filters(request: Request) -> Iterator[Filter]:
    stories = user_stories(request)
    yield Filter(stories.known, "You had already read, or disliked, a report of this story.")
    yield Filter(stories.shown, "Its story was in an earlier edition.")


def unwanted_filters(request: Request) -> Iterator[Filter]:
    """The formats and languages that the user has not shown that they want."""
    index, size, history = request.index, len(request.index), request.reader.history
    config = request.config.edition
    typed = [text.analysis for texts in history.descriptions.values() for text in texts]
    for code, format in enumerate(index.formats.values):
        if format and all(each.format != format for each in typed):
            strength = sum(read.weight for read in history.reads if read.analysis.format == format)
            if strength < config.format_reads:
                why = f"Editions leave out {Format(format).plural} until you have opened some."
                yield Filter(index.formats.codes[:size] == code, why)
    if len(index.languages.values) > 1:
        wanted = _languages(request, [*typed, *(read.analysis for read in history.reads)])
        unwanted = index.languages.where(lambda language: language not in wanted, size)
        yield Filter(unwanted, "It is in a language that you have not opened anything in.")


def _languages(request: Request, opened: list[Analysis]) -> set[str]:
    """Those that they have opened. While they have opened little, also those common in their feeds."""
    config, languages = request.config.edition, request.index.languages
    wanted = {"", *(analysis.language for analysis in opened)}
    if len(opened) < config.language_reads or len(wanted) == 1:
        counts = article_counts(request).by_language * np.array(list(map(bool, languages.values)))
        common = np.flatnonzero(counts >= config.language_share * counts.max())
        wanted.update(languages.values[code] for code in common.tolist())
    return wanted


def is_stale(request: Request) -> Mask:
    """For each row, whether it has been passed over by too many of the user's editions."""
    index, config, lists = request.index, request.config.edition, request.reader.impressions.lists
    present = min(request.now, article_counts(request).newest)
    oldest = present - config.longest_wait
    if len(lists) >= config.chances:
        oldest = max(oldest, min(lists[-config.chances].at, present - config.shortest_wait))
    return index.times[: len(index)] < oldest


def top_stories(request: Request, pool: Candidates, count: int) -> Candidates:
    """The most typical report of each of the stories that most sources carry."""
    index, config = request.index, request.config.edition
    stories, sources = user_stories(request).codes[pool.rows], story_sources(request, pool)
    wide = np.flatnonzero(sources >= config.top_story_sources)
    wide = wide[pool[wide].best(sources[wide] + pool.times[wide] / 2**32)]
    picks: list[int] = []
    for story in dict.fromkeys(stories[wide].tolist()):
        if len(picks) == count:
            break
        reports = pool[wide[stories[wide] == story]]
        lead = wide[stories[wide] == story][reports.best(reports.vectors @ reports.vectors.sum(axis=0), 1)]
        cosines = index.vectors[pool.rows[picks]] @ index.vectors[pool.rows[lead]].T
        if not (cosines > config.same_thread_cosine).any():
            picks += lead.tolist()
    return pool[np.array(picks, np.intp)]


def story_sources(request: Request, candidates: Candidates) -> Rows:
    return article_counts(request).sources_by_row(candidates.rows)


def repeats_example(request: Request, candidates: Candidates) -> Mask:
    """Whether each is nearly the same as a recent read or skip, though it is in another story."""
    return _is_near_example(request, candidates, request.config.edition.same_story_cosine, reads=False)


def follows_read(request: Request, candidates: Candidates) -> Mask:
    """Whether each is a later story in the same thread as a read."""
    return _is_near_example(request, candidates, request.config.edition.same_thread_cosine, reads=True)


def _is_near_example(request: Request, candidates: Candidates, cosine: float, reads: bool) -> Mask:
    index, config = request.index, request.config.edition
    rows = request.read_rows[request.read_rows >= 0]
    if not reads:
        rows = np.append(rows, request.live_rows(request.reader.impressions.latest_articles()))
    rows = rows[index.times[rows] > candidates.times.min(initial=np.inf) - config.thread_gap]
    if not len(rows) or not index.vectors.dimensions:
        return np.zeros(len(candidates), np.bool_)
    near, other = np.nonzero(candidates.vectors @ index.vectors[rows].T > cosine)
    later = candidates.times[near] - index.times[rows[other]]
    in_time = (np.abs(later) < config.thread_gap) & ((later > 0) | (not reads))
    return np.isin(np.arange(len(candidates)), near[in_time])


def least_known(request: Request, candidates: Candidates, count: int) -> Rows:
    """The places of the candidates that have fewest reads and skips near them, unlike each other."""
    if not user_model(request) or not len(candidates):
        return np.zeros(0, np.intp)
    evidence = (np.maximum(example_similarities(request, candidates), 0) ** 2).sum(axis=1)
    evidence[~request.index.analysed[candidates.rows]] = np.inf
    picks: list[int] = []
    while len(picks) < count and evidence.min() < np.inf:
        picks.append(pick := int(evidence.argmin()))
        evidence += 4 * np.maximum(candidates.vectors @ candidates.vectors[pick], 0) ** 2
        evidence[pick] = np.inf
    return np.array(picks, np.intp)
