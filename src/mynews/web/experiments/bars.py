"""Where to draw each variant's lift and its interval."""

from collections.abc import Sequence
from typing import NamedTuple

from mynews.service.experiments.analysis import VariantResult


class Bar(NamedTuple):
    """In percent of the width. No lift is at 50."""

    low: float
    value: float
    high: float


def of_lifts(rows: Sequence[VariantResult]) -> dict[str, Bar]:
    """By name, on one scale, for the variants that have an interval."""
    ends = {
        row.name: (row.lift_interval.low, row.lift, row.lift_interval.high)
        for row in rows
        if row.lift_interval and row.lift is not None
    }
    widest = max((abs(end) for each in ends.values() for end in each), default=1.0)
    return {
        name: Bar(*(round(50 + 47 * end / widest, 1) for end in each))
        for name, each in ends.items()
    }
