"""What every filtering method is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mynews.domain.articles import Article
from mynews.domain.times import Seconds
from mynews.engine.documents import Floats
from mynews.engine.interests.context.corpus import Context, Rows
from mynews.engine.interests.context.factors import InterestFactors

TEXT_CHARACTERS = 20_000
"""How much of an article is read."""


@dataclass(frozen=True, slots=True, eq=False)
class Job:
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
class Choice:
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
class Outcome:
    choices: list[Choice]
    units: Floats
    """The map that chose them, shape (units, words)."""
    factors: InterestFactors
    """With these choices counted as covered."""


def text_of(article: Article) -> str:
    # A feed's summary is often just the opening of the body.
    summary = "" if article.body.startswith(article.summary[:80]) else article.summary
    return f"{article.title}\n{summary}\n{article.body[:TEXT_CHARACTERS]}"
