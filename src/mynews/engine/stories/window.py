"""The latest articles, with an inverted index to find those that are like a new one."""

from array import array
from collections import OrderedDict, defaultdict
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import DAY, Seconds
from mynews.engine.documents import Floats, Rows, Terms
from mynews.engine.stories.terms import MOST_TERMS, StoryTerms
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import TERM_SPACE


@dataclass(frozen=True, slots=True)
class WindowConfig:
    capacity: int = 10_000
    reach: Seconds = 5 * DAY
    """Articles further apart in time are never compared."""
    rarest_terms: int = 32
    postings: int = 500
    shortlist: int = 48
    """A new article's rarest terms are looked up in their latest postings, to make a shortlist."""
    members: int = 12
    """A story is represented by its latest articles, so that it can develop."""
    prior_documents: int = 1_000


@dataclass(frozen=True, slots=True)
class Assignment:
    story: str
    original: str
    """The id of the first article of which this is a near copy, or else its own id."""


@dataclass(frozen=True, slots=True)
class Overlap:
    """What one article has in common with some rows of the window."""

    words: Floats
    """The TF-IDF cosine of the whole texts."""
    headlines: Floats
    """The same of the headlines alone."""
    shared: Rows
    """The number of terms in both, leaving out the article's kicker."""
    has_kicker: bool
    length: int
    their_lengths: Rows


class Window:
    """The last `capacity` articles to arrive. Each has a row in the arrays.

    Every answer depends only on which articles are held and the order they came in, so a window
    refilled after a restart behaves as the old one did.
    """

    def __init__(self, config: WindowConfig, dimensions: int) -> None:
        self._config, capacity = config, config.capacity
        self.frequencies = Frequencies(config.prior_documents)
        self.titles: dict[int, str] = {}
        self.assignments: dict[int, Assignment] = {}
        # Names are held as their hashes, so that whole arrays of them can be compared.
        self.stories = np.zeros(capacity, np.int64)
        self.sources = np.zeros(capacity, np.int64)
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
        # For each term, its place in the article being compared; all zero between comparisons.
        self._places = np.zeros(TERM_SPACE, np.uint8)

    def assignment(self, article_id: str) -> Assignment | None:
        row = self._rows.get(article_id)
        return None if row is None else self.assignments[row]

    def add(
        self, article_id: str, article: StoryTerms, vector: Floats, assignment: Assignment
    ) -> None:
        self.remove(article_id)
        if not self._free:
            self.remove(next(iter(self._rows)))
        row = self._rows[article_id] = self._free.pop()
        length = self._lengths[row] = len(article.counts)
        self._terms[row, :length] = list(article.counts)
        self._counts[row, :length] = list(article.counts.values())
        self._counts[row, length:] = 0
        self._title_terms[row] = article.title_terms
        self._arrivals[row] = next(self._clock)
        self.times[row] = article.time
        self.vectors[row] = vector
        self.titles[row] = article.title
        self.assignments[row] = assignment
        self.stories[row] = hash(assignment.story)
        self.sources[row] = hash(article.source)
        self.frequencies.add(self._terms_of(row))
        self._members[hash(assignment.story)][row] = None
        for term in article.counts:
            self._postings[term].append(row)

    def remove(self, article_id: str) -> None:
        if article_id not in self._rows:
            return
        row = self._rows.pop(article_id)
        self._free.append(row)
        del self.titles[row]
        story = hash(self.assignments.pop(row).story)
        del self._members[story][row]
        if not self._members[story]:
            del self._members[story]
        self.frequencies.remove(self._terms_of(row))
        for term in self._terms_of(row).tolist():
            self._postings[term].remove(row)
            if not self._postings[term]:
                del self._postings[term]

    def candidates(self, article: StoryTerms) -> Rows:
        """The rows that share most rare words, and others of their stories; oldest first."""
        config = self._config
        postings = [self._postings[term] for term in article.counts if term in self._postings]
        postings = sorted(postings, key=len)[: config.rarest_terms]
        sizes = np.array([len(posting) for posting in postings], np.intp)
        rarity = np.log(self.frequencies.documents / sizes) ** 2
        listed = np.frombuffer(b"".join([p[-config.postings :] for p in postings]), np.intc)
        shared = np.bincount(listed, rarity.repeat(np.minimum(sizes, config.postings)))
        rows = (shared > 0).nonzero()[0]
        rows = rows[np.abs(self.times[rows] - article.time) <= config.reach]
        if len(rows) > config.shortlist:
            # Ties go to the latest arrival, since row numbers differ after a restart.
            overlap = shared[rows] / np.sqrt(self._lengths[rows]) + 1e-12 * self._arrivals[rows]
            rows = rows[overlap.argpartition(-config.shortlist)[-config.shortlist :]]
        found = set(rows.tolist())
        for story in set(self.stories[rows].tolist()):
            found.update(islice(reversed(self._members[story]), config.members))
        rows = np.fromiter(found, np.intp, len(found))
        rows = rows[np.abs(self.times[rows] - article.time) <= config.reach]
        return rows[self._arrivals[rows].argsort()]

    def overlap(self, article: StoryTerms, rows: Rows) -> Overlap:
        """Terms weigh √tf · idf, by the frequencies as they are now."""
        ids = np.fromiter(article.counts, np.intp)
        counts = np.fromiter(article.counts.values(), np.float32)
        # Place 0 stands for every term that the article lacks.
        own = np.zeros(len(ids) + 1, np.float32)
        own[1:] = np.sqrt(counts) * self.frequencies.idf(ids)

        width = self._lengths[rows].max()
        terms = self._terms[rows, :width].astype(np.intp)
        theirs = np.sqrt(self._counts[rows, :width]) * self.frequencies.idf(terms)
        self._places[ids] = np.arange(1, len(own))
        places = self._places.take(terms) * (theirs > 0)
        self._places[ids] = 0

        words = _cosines(own, theirs, places)
        own[article.title_terms + 1 :] = 0
        theirs *= np.arange(width) < self._title_terms[rows, None]
        headlines = _cosines(own, theirs, places)
        shared = (places > article.kicker_terms).sum(axis=1)
        has_kicker = article.kicker_terms > 0
        return Overlap(words, headlines, shared, has_kicker, len(ids), self._lengths[rows])

    def _terms_of(self, row: int) -> Terms:
        return self._terms[row, : self._lengths[row]]


def _cosines(own: Floats, theirs: Floats, places: NDArray[np.uint8]) -> Floats:
    lengths = np.sqrt(np.vecdot(theirs, theirs) * (own @ own))
    return np.asarray(np.vecdot(theirs, own.take(places)) / (lengths + 1e-9), np.float32)
