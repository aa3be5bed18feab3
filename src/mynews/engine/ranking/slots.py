"""One place in a list, while the list is being made."""

from typing import NamedTuple

from mynews.domain.reasons import Fact


class Slot(NamedTuple):
    row: int
    score: float
    why: Fact | str
    section: str
