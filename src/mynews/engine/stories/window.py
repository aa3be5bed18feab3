"""The latest articles, with an inverted index to find those that are like one of them."""

from array import array
from collections import OrderedDict, defaultdict
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from mynews.domain.times import DAY, Seconds
from mynews.engine.documents import Analysis, Document, Floats, Mask, Rows, Terms
from mynews.engine.stories.groups import Assignment, Groups
from mynews.engine.stories.subjects import SectionMeans
from mynews.engine.stories.terms import MOST_TERMS, StoryTerms
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import TERM_SPACE


@dataclass(frozen=True, slots=True)
class WindowConfig:
    capacity: int = 10_000
    reach: Seconds = 7 * DAY
    """Articles further apart in time are never compared."""
    rarest_terms: int = 32
    postings: int = 500
    shortlist: int = 48
    """An article's rarest terms are looked up in their latest postings, to make a shortlist."""
    prior_documents: int = 1_000


class Report(NamedTuple):
    """An article as clustering sees it."""

    id: str
    terms: StoryTerms
    vector: Floats
    is_embedded: bool
    """Whether the vector is the encoder's, and not a sketch of the words."""
    has_format: bool
    url_section: str

    @classmethod
    def of(cls, document: Document, analysis: Analysis) -> Self:
        is_tagged = bool(analysis.subjects["weight"][0])  # only the encoder's vectors are
        terms = StoryTerms.of(document)
        has_format = bool(analysis.format)
        return cls(document.id, terms, analysis.vector, is_tagged, has_format, analysis.url_section)


class Overlap(NamedTuple):
    """The words that one article has in common with each of some others. Terms weigh √tf · idf."""

    words: Floats
    """The cosine of the whole texts."""
    headlines: Floats
    """The same of the headlines alone."""
    headlines_covered: Floats
    """The share of each one's headline that is anywhere in the other's text, averaged."""
    rarest: Floats
    """The greatest idf of a shared term."""
    shared: Rows
    """The number of terms in both, leaving out the article's kicker."""
    has_term: Mask
    """(others, the terms of the article's headline)."""


class Window:
    """The last `capacity` articles to arrive. Each has a row in the arrays.

    Every answer depends only on which articles are held and the order they came in, so a window
    refilled after a restart behaves as the old one did.
    """

    def __init__(self, config: WindowConfig, dimensions: int) -> None:
        self._config, capacity = config, config.capacity
        self.frequencies = Frequencies(config.prior_documents)
        self.groups = Groups(capacity)
        self.sections = SectionMeans()
        self._section_of: dict[int, tuple[str, str]] = {}
        self.rows: OrderedDict[str, int] = OrderedDict()
        self.ids: dict[int, str] = {}
        self.titles: dict[int, str] = {}
        self.sources = np.zeros(capacity, np.int64)
        """Held as hashes, so that whole arrays of them can be compared."""
        self.times = np.zeros(capacity)
        self.dated = np.zeros(capacity, np.bool_)
        self.vectors = np.zeros((capacity, dimensions), np.float32)
        self.embedded = np.zeros(capacity, np.bool_)
        self.has_format = np.zeros(capacity, np.bool_)
        self.lengths = np.zeros(capacity, np.intp)
        self.title_terms = np.zeros(capacity, np.intp)
        self.arrivals = np.zeros(capacity, np.int64)
        self._kicker_terms = np.zeros(capacity, np.intp)
        self._terms = np.zeros((capacity, MOST_TERMS), np.int32)
        self._counts = np.zeros((capacity, MOST_TERMS), np.uint16)
        self._clock = count()
        self._free = list(reversed(range(capacity)))
        self._postings: defaultdict[int, array[int]] = defaultdict(lambda: array("i"))
        # For each term, its place in the article being compared; all zero between comparisons.
        self._places = np.zeros(TERM_SPACE, np.uint8)

    def assignment(self, article_id: str) -> Assignment | None:
        return self.groups[self.rows[article_id]] if article_id in self.rows else None

    def add(self, report: Report, assignment: Assignment) -> int:
        """Returns its row."""
        self.remove(report.id)
        if not self._free:
            self.remove(next(iter(self.rows)))
        row = self.rows[report.id] = self._free.pop()
        terms = report.terms
        length = self.lengths[row] = len(terms.counts)
        self._terms[row, :length] = list(terms.counts)
        self._counts[row, :length] = list(terms.counts.values())
        self._counts[row, length:] = 0
        self.title_terms[row], self._kicker_terms[row] = terms.title_terms, terms.kicker_terms
        self.arrivals[row] = next(self._clock)
        self.times[row], self.dated[row] = terms.time, terms.dated
        self.vectors[row], self.embedded[row] = report.vector, report.is_embedded
        self.ids[row], self.titles[row] = report.id, terms.title
        self.sources[row], self.has_format[row] = hash(terms.source), report.has_format
        self.groups[row] = assignment
        if report.is_embedded:
            self._section_of[row] = terms.source, report.url_section
            self.sections.add(self._section_of[row], report.vector)
        self.frequencies.add(self.terms_of(row))
        for term in terms.counts:
            self._postings[term].append(row)
        return row

    def remove(self, article_id: str) -> None:
        if article_id not in self.rows:
            return
        row = self.rows.pop(article_id)
        self._free.append(row)
        del self.ids[row], self.titles[row], self.groups[row]
        if section := self._section_of.pop(row, None):
            self.sections.add(section, self.vectors[row], -1)
        self.frequencies.remove(self.terms_of(row))
        for term in self.terms_of(row).tolist():
            self._postings[term].remove(row)
            if not self._postings[term]:
                del self._postings[term]

    def shortlist(self, row: int) -> Rows:
        """The other rows that share most rare words with this one, oldest first."""
        config = self._config
        postings = [self._postings[term] for term in self.terms_of(row).tolist()]
        postings = sorted((p for p in postings if len(p) > 1), key=len)[: config.rarest_terms]
        sizes = np.array([len(posting) for posting in postings], np.intp)
        rarity = np.log(self.frequencies.documents / (sizes - 1)) ** 2
        listed = np.frombuffer(b"".join([p[-config.postings :] for p in postings]), np.intc)
        shared = np.bincount(listed, rarity.repeat(np.minimum(sizes, config.postings)), row + 1)
        shared[row] = 0
        rows = (shared > 0).nonzero()[0]
        rows = rows[np.abs(self.times[rows] - self.times[row]) <= config.reach]
        if len(rows) > config.shortlist:
            # Ties go to the latest arrival, since row numbers differ after a restart.
            overlap = shared[rows] / np.sqrt(self.lengths[rows]) + 1e-12 * self.arrivals[rows]
            rows = rows[overlap.argpartition(-config.shortlist)[-config.shortlist :]]
        return np.asarray(rows[self.arrivals[rows].argsort()])

    def overlap(self, row: int, others: Rows) -> Overlap:
        """By the frequencies as they are now."""
        ids, width = self.terms_of(row), self.lengths[others].max()
        # Place 0 stands for every term that the article lacks.
        own = np.zeros(len(ids) + 1, np.float32)
        own[1:] = np.sqrt(self._counts[row, : len(ids)]) * self.frequencies.idf(ids)
        own_title = own * (np.arange(len(own)) <= self.title_terms[row])

        terms = self._terms[others, :width].astype(np.intp)
        idf = self.frequencies.idf(terms)
        theirs = np.sqrt(self._counts[others, :width]) * idf
        their_titles = theirs * (np.arange(width) < self.title_terms[others, None])
        self._places[ids] = np.arange(1, len(own))
        places = self._places.take(terms) * (theirs > 0)
        self._places[ids] = 0

        is_shared, matched, matched_title = places > 0, own.take(places), own_title.take(places)
        own_size = own_title @ own_title + 1e-9
        their_sizes = np.vecdot(their_titles, their_titles) + 1e-9
        own_covered = np.vecdot(matched_title, matched_title) / own_size
        their_covered = np.vecdot(their_titles * is_shared, their_titles) / their_sizes
        has_term = np.zeros((len(others), len(own)), np.bool_)
        has_term[np.arange(len(others))[:, None], places] = True
        return Overlap(
            np.vecdot(theirs, matched) / np.sqrt(np.vecdot(theirs, theirs) * (own @ own)),
            np.vecdot(their_titles, matched_title) / np.sqrt(own_size * their_sizes),
            (own_covered + their_covered) / 2,
            (idf * is_shared).max(axis=1),
            (places > self._kicker_terms[row]).sum(axis=1),
            has_term[:, 1 : self.title_terms[row] + 1],
        )

    def terms_of(self, row: int) -> Terms:
        return self._terms[row, : self.lengths[row]]
