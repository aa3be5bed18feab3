"""What a caller may ask of a filter, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum

from mynews.domain.articles import Item
from mynews.domain.interests import MapUnit


class Method(StrEnum):
    DEFAULT = "default"
    FILTERING = "filtering"
    NOVELTY = "novelty"
    EXTENDED = "extended"


@dataclass(frozen=True, slots=True)
class FilterQuery:
    size: int = 20
    method: Method = Method.DEFAULT
    paper: bool = False
    """Read the paper literally. It has no default method, so that then means Novelty."""
    threshold: float | None = None
    """The cosine to the best unit that an article must pass."""
    depth: int | None = None
    """The length of the Filtering list, from which the paper's other two are made."""


@dataclass(frozen=True, slots=True)
class Filtered:
    items: list[Item]
    units: list[MapUnit]
    """The context map, row by row, with these items counted as covered."""
