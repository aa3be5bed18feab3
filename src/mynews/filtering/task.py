"""What every filtering method is given, and what it gives back."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from fnmatch import fnmatchcase

import numpy as np

from mynews.domain.articles import Article
from mynews.domain.times import Seconds
from mynews.engine.documents import Doubles, Floats, Rows
from mynews.engine.interests.context_map import InterestFactors
from mynews.errors import InputError
from mynews.filtering.covered import Covered, text_of
from mynews.papers.word_space import Context, Corpus
from mynews.sources.strings import quoted

LONG_DOCUMENT = 6_000
PASSAGE = 2_000
"""A document longer than a news report may have several subjects, so it is cut into passages."""
WEIGHTS = (1e-6, 1e6)


@dataclass(frozen=True, slots=True, eq=False)
class FilterTask:
    articles: Sequence[Article]
    """One for each row of the context's corpus, but for those covered."""
    context: Context
    stream: Rows
    now: Seconds = 0.0
    covered: dict[int, Seconds] = field(default_factory=dict)
    """The rows of articles that earlier runs gave, and when, oldest first."""

    @property
    def covered_rows(self) -> Rows:
        return np.array(list(self.covered), np.intp)


@dataclass(frozen=True, slots=True)
class Match:
    row: int
    article: Article
    score: float
    unit: int
    """The unit that gave it its score."""
    nearest: int
    """The row of the context document that it is most like."""
    also: tuple[Article, ...] = ()
    loose: bool = False
    """Whether an unrelated article could have scored as much."""


@dataclass(frozen=True, slots=True, eq=False)
class Matches:
    matches: list[Match]
    units: Floats
    """The map that chose them, shape (units, words)."""
    factors: InterestFactors
    """With these matches counted as covered."""


def build_task(
    stream: Sequence[Article],
    documents: Sequence[Article],
    weights: Mapping[str, float],
    covered: Covered,
    moment: datetime,
) -> FilterTask:
    passages = [passage for document in documents for passage in _passages(document)]
    given = covered.recent(moment)
    # Ids such as "1" recur from file to file, so the title has to agree too.
    known = {(each.id, each.title) for each in documents} | {(g.id, g.title) for g in given}
    fresh = [article for article in stream if (article.id, article.title) not in known]
    earlier = [each for each in given if each.text]
    articles = [*passages, *fresh]
    corpus = Corpus([*map(text_of, articles), *(each.text for each in earlier)])

    passage_weights = _weights([passage.id for passage in passages], weights)
    has_words = np.diff(corpus.counts.indptr)[: len(passages)] > 0
    rows = np.flatnonzero(has_words & (passage_weights > 0))
    if not len(rows):
        raise InputError("the context has no words to go by")
    return FilterTask(
        articles,
        Context(corpus, rows, passage_weights[rows] / passage_weights[rows].max()),
        stream=np.arange(len(passages), len(articles)),
        now=moment.timestamp(),
        covered={row: each.at.timestamp() for row, each in enumerate(earlier, len(articles))},
    )


def _passages(document: Article) -> Iterator[Article]:
    if len(document.body) <= LONG_DOCUMENT:
        yield document
        return
    for text in textwrap.wrap(document.body, PASSAGE, break_on_hyphens=False):
        yield replace(document, summary="", body=text)


def _weights(ids: list[str], patterns: Mapping[str, float]) -> Doubles:
    """A later pattern overrides an earlier one."""
    weights = np.ones(len(ids))
    for pattern, weight in patterns.items():
        if weight != 0 and not WEIGHTS[0] <= weight <= WEIGHTS[1]:
            raise InputError(f"the weight of {quoted(pattern)} must be from 0 to a million")
        matches = [name == pattern or fnmatchcase(name, pattern) for name in ids]
        if not any(matches):
            example = f", whose ids look like {quoted(ids[0])}" if ids else ""
            raise InputError(f"{quoted(pattern)} matches none of the context's documents{example}")
        weights[matches] = weight
    return weights
