"""How far a mean can be trusted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A mean with its 95% interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.3f} ({self.low:.3f} to {self.high:.3f})"


def bootstrap(values: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """The mean of the values that are not NaN, with a percentile interval.

    One user's lists are not independent, so whole `groups` are resampled. For a paired
    comparison, pass the differences between two rankers on the same lists.
    """
    values = np.asarray(values, dtype=float)
    known = ~np.isnan(values)
    if not known.any():
        return Estimate(np.nan, np.nan, np.nan)
    labels = np.arange(len(values)) if groups is None else np.asarray(groups)
    _, members = np.unique(labels[known], return_inverse=True)
    sums, counts = np.bincount(members, values[known]), np.bincount(members)
    random = np.random.default_rng(0)
    draws = (random.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    means = [sums[draw].sum() / counts[draw].sum() for draw in draws]
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(float(values[known].mean()), float(low), float(high))
