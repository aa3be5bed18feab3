"""Finds the story that a new report belongs to: single-pass clustering by average link."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mynews.engine.documents import DAY, Floats, Seconds
from mynews.engine.stories.report import MOST_TERMS, Report, are_issues
from mynews.engine.stories.window import Entry, Overlap, Rows, Window

_THRESHOLD = 0.285
_RIVALRY = 0.3
"""The share of the runner-up's likeness that is added to the threshold. When all the news is on
one subject, everything is somewhat alike, and a story has to stand out from that."""
_HALF_LIFE: Seconds = 3 * DAY
_REACH: Seconds = 5 * DAY

_MEANING = 0.65
"""The sentence vectors' share of likeness. Words have the rest."""
_WORDS_ALONE = 1.5
"""Puts TF-IDF cosines on the same scale, for a report without a sentence vector."""
_HOUSE_STYLE = 0.05
"""What two reports have in common just by coming from one outlet."""
_BEYOND_HEADLINES = 0.15
"""The most that one outlet's leads can add to its headlines, since they may be boilerplate."""

_LONE_WORD = 0.5
_LENGTH_FACTORS = (np.arange(MOST_TERMS + 1).clip(6, 40) / 20) ** -0.1

_COPY = 0.8
"""The TF-IDF cosine above which a report with a similar headline is a near copy."""


@dataclass(frozen=True, slots=True)
class Meaning:
    vector: Floats
    unrelated: float
    """The cosine that the encoder gives to unrelated texts: near 0 for some, 0.7 for others."""

    def cosines(self, vectors: Floats) -> Floats:
        return (vectors @ self.vector - self.unrelated) / (1 - self.unrelated)


def first_report(article_id: str, report: Report) -> Entry:
    """The entry of a report that begins a story."""
    story = hashlib.blake2b(article_id.encode(errors="replace"), digest_size=8).hexdigest()
    return Entry(report.title, report.source, story, article_id)


def place(window: Window, article_id: str, report: Report, meaning: Meaning | None) -> Entry:
    """The entry of a report: as a near copy, in a known story, or beginning a new one."""
    rows = window.candidates(report, _REACH)
    if not len(rows):
        return first_report(article_id, report)
    entries = [window.entries[row] for row in rows.tolist()]
    overlap = window.overlap(report, rows)
    apart = np.abs(window.times[rows] - report.time)
    same_source = np.array([entry.source == report.source for entry in entries])

    related = np.ones(len(rows), bool)
    for i in (same_source & (overlap.headlines > 0.3)).nonzero()[0].tolist():
        related[i] = not are_issues(report.title, entries[i].title, apart[i])

    copies = overlap.words * (related & (overlap.headlines > 0.5))
    if copies.max() >= _COPY:
        copied = entries[copies.argmax()]
        return Entry(report.title, report.source, copied.story, copied.original)

    likeness = _likeness(window, rows, report, overlap, meaning)
    if report.source:
        capped = np.minimum(likeness - _HOUSE_STYLE, overlap.headlines + _BEYOND_HEADLINES)
        likeness = np.where(same_source, capped, likeness)
    if story := _clear_winner(entries, likeness * related * 0.5 ** (apart / _HALF_LIFE)):
        return Entry(report.title, report.source, story, article_id)
    return first_report(article_id, report)


def _likeness(
    window: Window, rows: Rows, report: Report, overlap: Overlap, meaning: Meaning | None
) -> Floats:
    # One word in common is a coincidence, however rare it is.
    words = overlap.words * np.where(overlap.shared > 1, 1, _LONE_WORD)
    if meaning is None:
        likeness = _WORDS_ALONE * words
    else:
        likeness = _MEANING * meaning.cosines(window.vectors[rows]) + (1 - _MEANING) * words
    # Two bare headlines of one story have less in common than two leads do.
    lengths = _LENGTH_FACTORS[window.lengths[rows]] * _LENGTH_FACTORS[len(report.counts)]
    return np.asarray(likeness * lengths, np.float32)


def _clear_winner(entries: Sequence[Entry], likeness: Floats) -> str | None:
    links = defaultdict(list)
    for entry, value in zip(entries, likeness.tolist(), strict=True):
        links[entry.story].append(value)
    means = {story: sum(values) / len(values) for story, values in links.items()}
    winner = max(means, key=means.__getitem__)
    lead = means.pop(winner) - _RIVALRY * max([0, *means.values()])
    return winner if lead >= _THRESHOLD else None
