"""Finds the story that a new report belongs to: single-pass clustering by average link."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import DAY, HOUR, Seconds
from mynews.engine.documents import Floats
from mynews.engine.stories.likeness import Meaning, by_meaning, by_words, within_one_outlet
from mynews.engine.stories.report import Report, are_issues
from mynews.engine.stories.window import Placement, Window

_THRESHOLD = 0.23
_RIVALRY = 0.45
"""The share of the runner-up's likeness that is added to the threshold. When all the news is on
one subject, everything is somewhat alike, and a story has to stand out from that."""
_STRONGEST_RIVAL = 0.25
"""A runner-up more alike than this is not background, but another part of the same story."""

_REACH: Seconds = 5 * DAY
_SLOWEST: Seconds = 3 * DAY
_FASTEST: Seconds = DAY / 2
"""Bounds on the half-life of likeness."""
_PER_SPAN = 1
"""The least half-life, in multiples of the time over which a story has been reported."""
_TOGETHER: Seconds = HOUR
"""An undated report's time is its arrival. A shorter gap tells only how fast it was sent."""

_COPY = 0.8
"""The TF-IDF cosine from which a report with a similar headline is a near copy."""
_SIMILAR_HEADLINES = 0.5


def new_story(article_id: str) -> Placement:
    digest = hashlib.blake2b(article_id.encode(errors="replace"), digest_size=8)
    return Placement(digest.hexdigest(), article_id)


def place(window: Window, article_id: str, report: Report, meaning: Meaning | None) -> Placement:
    """Place a report as a near copy, in a known story, or at the start of a new one."""
    rows = window.candidates(report, _REACH)
    if not len(rows):
        return new_story(article_id)
    overlap = window.overlap(report, rows)
    apart = np.abs(window.times[rows] - report.time)
    if not report.dated:
        apart[apart < _TOGETHER] = 0
    same_outlet = window.outlets[rows] == hash(report.outlet)
    similar = overlap.headlines > _SIMILAR_HEADLINES

    related = np.ones(len(rows), bool)
    # A column's name may be all furniture, as in "Morning briefing", and so have no terms.
    for i in (same_outlet & (similar | (report.title_terms == 0))).nonzero()[0].tolist():
        related[i] = not are_issues(report.title, window.titles[rows[i]], apart[i])

    copies = overlap.words * (related & similar)
    if copies.max() >= _COPY:
        return window.placements[rows[copies.argmax()]]

    if meaning:
        likeness = by_meaning(overlap, meaning.cosines(window.vectors[rows]))
    else:
        likeness = by_words(overlap)
    if report.outlet:
        likeness = np.where(same_outlet, within_one_outlet(likeness, overlap), likeness)
    stories = window.stories[rows]
    links = _average_links(stories, likeness * related, apart)
    best = links.argmax()
    rival = links[stories != stories[best]].max(initial=0)
    if links[best] >= _THRESHOLD + _RIVALRY * min(rival, _STRONGEST_RIVAL):
        return Placement(window.placements[rows[best]].story, article_id)
    return new_story(article_id)


def _average_links(
    stories: NDArray[np.int64], likeness: Floats, apart: NDArray[np.float64]
) -> NDArray[np.float64]:
    """For each report, the mean likeness of its story's reports, faded by distance in time."""
    # A story goes by the place of its first report.
    groups = (stories[:, None] == stories).argmax(axis=1)
    sizes = np.bincount(groups)[groups]
    nearest, furthest = apart.copy(), apart.copy()
    np.minimum.at(nearest, groups, apart)
    np.maximum.at(furthest, groups, apart)
    # Many reports within hours are a burst of news, which passes quickly and would otherwise draw
    # in all that follows. A story with few reports, or one that runs on, is given longer.
    half_lives = np.maximum(2 * _SLOWEST / sizes, _PER_SPAN * (furthest - nearest)[groups])
    faded = likeness * np.exp2(-apart / half_lives.clip(_FASTEST, _SLOWEST))
    return np.asarray(np.bincount(groups, faded)[groups] / sizes)
