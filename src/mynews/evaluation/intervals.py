"""How far a mean can be trusted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A mean with its 95% interval, which is NaN if there was only one group to resample."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        if np.isnan(self.low):
            return "–" if np.isnan(self.mean) else f"{self.mean:.3f}"
        return f"{self.mean:.3f} ({self.low:.3f} to {self.high:.3f})"

    def verdict(self, above: str = "better", below: str = "worse") -> str:
        """For a difference. An interval that includes 0 is evidence for neither side.

        >>> Estimate(0.2, -0.1, 0.5).verdict(), Estimate(-0.2, -0.3, -0.1).verdict()
        ('unclear', 'worse')
        """
        return above if self.low > 0 else below if self.high < 0 else "unclear"


def bootstrap(values: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """The mean of the values that are not NaN, with a percentile interval.

    One user's lists are not independent, so whole `groups` are resampled. For a paired
    comparison, pass the differences between two rankers on the same lists.
    """
    values = np.asarray(values, dtype=float)
    known = ~np.isnan(values)
    labels = np.arange(len(values)) if groups is None else np.asarray(groups)
    _, members = np.unique(labels[known], return_inverse=True)
    sums, counts = np.bincount(members, values[known]), np.bincount(members)
    if len(sums) < 2:
        return Estimate(mean(values), np.nan, np.nan)
    random = np.random.default_rng(0)
    draws = (random.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    means = [sums[draw].sum() / counts[draw].sum() for draw in draws]
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(float(values[known].mean()), float(low), float(high))


def bootstrap_statistic(
    statistic: Callable[[NDArray[np.intp]], float], groups: ArrayLike
) -> Estimate:
    """As `bootstrap`, for any statistic of the places of a resample. It may return NaN."""
    _, members = np.unique(groups, return_inverse=True)
    count, places, random = members.max() + 1, np.arange(len(members)), np.random.default_rng(0)
    draws = (np.bincount(random.integers(count, size=count), None, count) for _ in range(RESAMPLES))
    found = np.array([statistic(places.repeat(draw[members])) for draw in draws])
    known = found[~np.isnan(found)]
    low, high = np.percentile(known, [2.5, 97.5]) if len(known) and count > 1 else [np.nan] * 2
    return Estimate(float(statistic(places)), float(low), float(high))


def mean(values: NDArray[np.float64]) -> float:
    """Of those that are not NaN. It is NaN if there are none."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan
