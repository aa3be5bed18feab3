"""The evidence that an article belongs in each of the stories, or threads, that are near it."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from mynews.domain.times import HOUR, Seconds
from mynews.engine.documents import Doubles, Floats, Mask, Rows
from mynews.engine.stories.groups import Level
from mynews.engine.stories.terms import are_column_issues, count_different_things, has_figure
from mynews.engine.stories.window import Window

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class EvidenceConfig:
    same_arrival: Seconds = HOUR
    """An undated article's time is its arrival, so a shorter gap than this counts as none."""
    time_scale: Seconds = 4 * HOUR
    headline_overlap: float = 0.5
    """Headlines with this TF-IDF cosine may be copies, or issues of one column."""
    rival_cosine: float = 0.15
    """Only headlines this near are checked for counting different things."""
    greatest_idf: float = 7.0
    """Without a cap, a word's rarity would go on growing as the window fills."""
    background_sharpness: float = 6.0
    background_prior: float = 20.0
    """A group weighs exp(sharpness · cosine) in the background, and a zero vector the prior."""


class Evidence(NamedTuple, Generic[Value]):
    """The features of a logistic model of whether an article is in a group, or their weights.

    A group is represented by its reports among the article's neighbours.
    """

    bias: Value
    cosine: Value
    """With the group's mean vector."""
    distinct_cosine: Value
    """The same once the other groups nearby are subtracted from both. When all the news is on one
    subject, this is what tells its events apart. A group counts once, however many report it."""
    headlines: Value
    """The greatest `Overlap.headlines_covered`."""
    distinct_words: Value
    """The log of the headline's terms that the group has, each shared out among all that do."""
    rarest_word: Value
    one_word: Value
    """Whether at most one term is shared, which may be a coincidence."""
    time_apart: Value
    """On a log scale."""
    least_time_apart: Value
    same_source_words: Value
    """What two items of one source share is often its boilerplate."""
    both_formatted: Value
    """Whether neither is an ordinary article, as with two live pages or two puzzles."""
    lengths: Value
    """The log of both numbers of terms. Two headlines have less in common than two leads do."""
    reports: Value
    """The log of their number."""


class Candidates(NamedTuple):
    """The groups near an article. Each array has an entry for every group."""

    rows: Rows
    """One of its reports."""
    evidence: Evidence[Floats]
    apart: Doubles
    """The mean time between the article and its reports."""
    cosines: Floats
    """(groups, groups): between their mean vectors."""
    is_column: Mask
    """Whether it is made of other issues of the article's column."""
    is_doubtful: Mask
    """Whether its headlines count something else, or it shares only the article's kicker."""

    def log_odds(self, weights: Evidence[float]) -> Doubles:
        return np.where(self.is_column, -np.inf, np.dot(weights, self.evidence))


class Neighbours:
    """One row of a window, compared with each of some others."""

    def __init__(
        self, window: Window, row: int, others: Rows, unrelated: float, config: EvidenceConfig
    ) -> None:
        """`unrelated` is the cosine that the vectors of unrelated texts have."""
        self.rows, self._groups, self._config = others, window.groups, config
        vectors = window.vectors[others]
        self.cosines: Floats = (vectors @ window.vectors[row] - unrelated) / (1 - unrelated)
        self._mutual = (vectors @ vectors.T - unrelated) / (1 - unrelated)
        self._overlap = overlap = window.overlap(row, others)

        apart = np.abs(window.times[others] - window.times[row])
        if not window.dated[row]:
            apart[apart < config.same_arrival] = 0
        self._apart, self._log_apart = apart, np.log1p(apart / config.time_scale, dtype=np.float32)

        same_source = window.sources[others] == window.sources[row]
        similar = overlap.headlines > config.headline_overlap
        is_issue, title = np.zeros(len(others), np.bool_), window.titles[row]
        # A column's name, such as "Morning briefing", may have only format words and so no terms.
        for i in (same_source & (similar | (window.title_terms[row] == 0))).nonzero()[0].tolist():
            is_issue[i] = are_column_issues(title, window.titles[others[i]], apart[i])
        self.copy_overlaps: Floats = overlap.words * (similar & ~is_issue)
        """The TF-IDF cosine, or 0 for those that cannot be near copies."""

        is_rival = _count_other_things(window, row, others, self.cosines > config.rival_cosine)
        averaged = (
            self.cosines,
            is_issue,
            is_rival | (overlap.shared == 0),
            np.minimum(overlap.rarest, config.greatest_idf),
            overlap.shared < 2,
            self._log_apart,
            same_source * overlap.words,
            window.has_format[others] & window.has_format[row],
            np.log(window.lengths[others] * window.lengths[row]),
        )
        self._averaged = np.array(averaged, np.float32)

    def grouped(self, level: Level) -> Candidates:
        codes = self._groups.codes[level][self.rows]
        together = codes[:, None] == codes
        # Groups go in order of their first report, since hashes differ between processes.
        firsts = (together.argmax(axis=1) == np.arange(len(codes))).nonzero()[0]
        members = together[firsts]
        sizes = members.sum(axis=1, dtype=np.float32)
        means = members / sizes[:, None]

        products, issues, doubts, rarest, one_word, apart, *rest = self._averaged @ means.T
        same_source_words, both_formatted, lengths = rest
        mutual = means @ self._mutual @ means.T
        norms = np.sqrt(mutual.diagonal())
        has_term = means @ self._overlap.has_term
        shares = has_term / (1 + has_term.sum(axis=0) - has_term)
        evidence = Evidence(
            bias=np.ones_like(sizes),
            cosine=products / norms,
            distinct_cosine=_distinct_cosines(products, mutual, self._config),
            headlines=(members * self._overlap.headlines_covered).max(axis=1),
            distinct_words=np.log(0.1 + shares.sum(axis=1)),
            rarest_word=rarest,
            one_word=one_word,
            time_apart=apart,
            least_time_apart=np.where(members, self._log_apart, np.inf).min(axis=1),
            same_source_words=same_source_words,
            both_formatted=both_formatted,
            lengths=lengths,
            reports=np.log(sizes),
        )
        cosines = mutual / (norms * norms[:, None])
        return Candidates(
            self.rows[firsts], evidence, means @ self._apart, cosines, issues >= 0.5, doubts > 0.5
        )


def _count_other_things(window: Window, row: int, others: Rows, is_near: Mask) -> Mask:
    found, title = np.zeros(len(others), np.bool_), window.titles[row]
    if has_figure(title):
        text = set(window.terms_of(row).tolist())
        for i in is_near.nonzero()[0].tolist():
            if has_figure(other := window.titles[others[i]]):
                other_text = set(window.terms_of(others[i]).tolist())
                found[i] = count_different_things(title, text, other, other_text)
    return found


def _distinct_cosines(products: Floats, mutual: Floats, config: EvidenceConfig) -> Floats:
    """For each group g, cos(a - b, g - b), where b is a weighted mean of the other groups.

    `products` holds each a · g for the article's unit vector a, and `mutual` those of the groups.
    """
    weights = np.exp(config.background_sharpness * products)
    background = weights / (weights.sum() - weights + config.background_prior)[:, None]
    np.fill_diagonal(background, 0)
    with_groups = background @ mutual
    ab, gb, bb = background @ products, with_groups.diagonal(), np.vecdot(with_groups, background)
    squares = (1 - 2 * ab + bb) * (mutual.diagonal() - 2 * gb + bb)
    return np.asarray((products - ab - gb + bb) / np.sqrt(np.maximum(squares, 1e-9)))
