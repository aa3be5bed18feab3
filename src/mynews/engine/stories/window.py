"""The latest reports, held so that those like a new one are found quickly."""

from array import array
from collections import OrderedDict, defaultdict
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import Seconds
from mynews.engine.documents import Floats, Terms
from mynews.engine.stories.report import MOST_TERMS, Report
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import TERM_SPACE

Rows = NDArray[np.intp]

_SHORTLIST = 48
_RAREST_TERMS = 32
_LATEST_ROWS = 500
"""How far back a common term is followed."""
_MEMBERS = 12
"""A story is judged by its latest reports, so that it can develop."""
_PRIOR_DOCUMENTS = 1000


@dataclass(frozen=True, slots=True)
class Placement:
    story: str
    original: str
    """The id of the first article of which this is a near copy, or else its own id."""


@dataclass(frozen=True, slots=True)
class Overlap:
    """What one report has in common with some rows of the window."""

    words: Floats
    """The TF-IDF cosine of the whole texts."""
    headlines: Floats
    """The same of the headlines alone."""
    shared: NDArray[np.intp]
    """The number of terms in both, leaving out the report's kicker."""
    has_kicker: bool
    length: int
    their_lengths: NDArray[np.intp]


class Window:
    """The last `capacity` reports to arrive. Each has a row in the arrays.

    Every answer depends only on which reports are held and the order they came in, so a window
    refilled after a restart behaves as the old one did.
    """

    def __init__(self, capacity: int, dimensions: int) -> None:
        self.frequencies = Frequencies(_PRIOR_DOCUMENTS)
        self.titles: dict[int, str] = {}
        self.placements: dict[int, Placement] = {}
        # Names are held as their hashes, so that whole arrays of them can be compared.
        self.stories = np.zeros(capacity, np.int64)
        self.outlets = np.zeros(capacity, np.int64)
        self.times = np.zeros(capacity)
        self.vectors = np.zeros((capacity, dimensions), np.float32)
        self._lengths = np.zeros(capacity, np.intp)
        self._terms = np.zeros((capacity, MOST_TERMS), np.int32)
        self._counts = np.zeros((capacity, MOST_TERMS), np.uint16)
        self._title_terms = np.zeros(capacity, np.intp)
        self._arrivals = np.zeros(capacity, np.int64)
        self._clock = count()
        self._rows: OrderedDict[str, int] = OrderedDict()
        self._free = list(reversed(range(capacity)))
        self._postings: defaultdict[int, array[int]] = defaultdict(lambda: array("i"))
        self._members: defaultdict[int, dict[int, None]] = defaultdict(dict)
        # For each term, its place in the report being compared; all zero between comparisons.
        self._places = np.zeros(TERM_SPACE, np.uint8)

    def placement(self, article_id: str) -> Placement | None:
        row = self._rows.get(article_id)
        return None if row is None else self.placements[row]

    def add(self, article_id: str, report: Report, vector: Floats, placement: Placement) -> None:
        self.remove(article_id)
        if not self._free:
            self.remove(next(iter(self._rows)))
        row = self._rows[article_id] = self._free.pop()
        length = self._lengths[row] = len(report.counts)
        self._terms[row, :length] = list(report.counts)
        self._counts[row, :length] = list(report.counts.values())
        self._counts[row, length:] = 0
        self._title_terms[row] = report.title_terms
        self._arrivals[row] = next(self._clock)
        self.times[row] = report.time
        self.vectors[row] = vector
        self.titles[row] = report.title
        self.placements[row] = placement
        self.stories[row] = hash(placement.story)
        self.outlets[row] = hash(report.outlet)
        self.frequencies.add(self._terms_of(row))
        self._members[hash(placement.story)][row] = None
        for term in report.counts:
            self._postings[term].append(row)

    def remove(self, article_id: str) -> None:
        if article_id not in self._rows:
            return
        row = self._rows.pop(article_id)
        self._free.append(row)
        del self.titles[row]
        story = hash(self.placements.pop(row).story)
        del self._members[story][row]
        if not self._members[story]:
            del self._members[story]
        self.frequencies.remove(self._terms_of(row))
        for term in self._terms_of(row).tolist():
            self._postings[term].remove(row)
            if not self._postings[term]:
                del self._postings[term]

    def candidates(self, report: Report, reach: Seconds) -> Rows:
        """The rows that share most rare words, and others of their stories; oldest first."""
        postings = [self._postings[term] for term in report.counts if term in self._postings]
        postings = sorted(postings, key=len)[:_RAREST_TERMS]
        sizes = np.array([len(posting) for posting in postings], np.intp)
        rarity = np.log(self.frequencies.documents / sizes) ** 2
        listed = np.frombuffer(b"".join([p[-_LATEST_ROWS:] for p in postings]), np.intc)
        shared = np.bincount(listed, rarity.repeat(np.minimum(sizes, _LATEST_ROWS)))
        rows = (shared > 0).nonzero()[0]
        rows = rows[np.abs(self.times[rows] - report.time) <= reach]
        if len(rows) > _SHORTLIST:
            # Ties go to the latest arrival, and not to whoever has which row.
            overlap = shared[rows] / np.sqrt(self._lengths[rows]) + 1e-12 * self._arrivals[rows]
            rows = rows[overlap.argpartition(-_SHORTLIST)[-_SHORTLIST:]]
        found = set(rows.tolist())
        for story in set(self.stories[rows].tolist()):
            found.update(islice(reversed(self._members[story]), _MEMBERS))
        rows = np.fromiter(found, np.intp, len(found))
        rows = rows[np.abs(self.times[rows] - report.time) <= reach]
        return rows[self._arrivals[rows].argsort()]

    def overlap(self, report: Report, rows: Rows) -> Overlap:
        """Terms weigh √tf · idf, by the frequencies as they are now."""
        ids = np.fromiter(report.counts, np.intp)
        counts = np.fromiter(report.counts.values(), np.float32)
        # Place 0 stands for every term that the report lacks.
        own = np.zeros(len(ids) + 1, np.float32)
        own[1:] = np.sqrt(counts) * self.frequencies.idf(ids)

        width = self._lengths[rows].max()
        terms = self._terms[rows, :width].astype(np.intp)
        theirs = np.sqrt(self._counts[rows, :width]) * self.frequencies.idf(terms)
        self._places[ids] = np.arange(1, len(own))
        places = self._places.take(terms) * (theirs > 0)
        self._places[ids] = 0

        words = _cosines(own, theirs, places)
        own[report.title_terms + 1 :] = 0
        theirs *= np.arange(width) < self._title_terms[rows, None]
        headlines = _cosines(own, theirs, places)
        shared = (places > report.kicker_terms).sum(axis=1)
        has_kicker = report.kicker_terms > 0
        return Overlap(words, headlines, shared, has_kicker, len(ids), self._lengths[rows])

    def _terms_of(self, row: int) -> Terms:
        return self._terms[row, : self._lengths[row]]


def _cosines(own: Floats, theirs: Floats, places: NDArray[np.uint8]) -> Floats:
    lengths = np.sqrt(np.vecdot(theirs, theirs) * (own @ own))
    return np.asarray(np.vecdot(theirs, own.take(places)) / (lengths + 1e-9), np.float32)
