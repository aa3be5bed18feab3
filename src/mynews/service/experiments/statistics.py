"""Estimates with users as the unit, and tests that stay valid however often they are repeated."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, lgamma, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Histogram = NDArray[np.int64]
"""Shape (rows, 3): impressions, clicks, and how many users had just those two counts."""


@dataclass(frozen=True, slots=True)
class StatisticsConfig:
    alpha: float = 0.05
    """The chance of ever calling any two equal variants different."""
    expected_lift: float = 0.1
    """The standard deviation of the mixture. Lifts of about this size are found soonest."""
    impression_cap: int = 50
    """No user weighs more than this many impressions, so that a crawler cannot decide a result."""
    least_users: int = 100
    """In a variant, before the normal approximation is trusted."""
    mismatch_alpha: float = 0.001
    mismatch_concentration: float = 100.0
    """Of the Dirichlet prior on the true shares."""


class Interval(NamedTuple):
    low: float
    high: float


class Rate(NamedTuple):
    value: float
    variance: float


def rates(samples: Sequence[Histogram], cap: int) -> list[Rate | None]:
    """Each sample's click-through, or None if it is empty.

    A small sample that has had few clicks by chance understates its own variance. So none is
    given less than it would have as a random part of all the samples together.
    """
    everyone = np.concatenate(samples)
    if not len(everyone):
        return [None] * len(samples)
    per_user = _rate(everyone, cap).variance * users_in(everyone)

    def floored(sample: Histogram) -> Rate:
        value, variance = _rate(sample, cap)
        return Rate(value, max(variance, per_user / users_in(sample)))

    return [floored(sample) if len(sample) else None for sample in samples]


def users_in(sample: Histogram) -> int:
    return int(sample[:, 2].sum())


def _rate(sample: Histogram, cap: int) -> Rate:
    """The weighted mean of users' own rates, and its variance by the delta method."""
    impressions, clicks, users = sample.T.astype(float)
    weights, own = np.minimum(impressions, cap), clicks / impressions
    total = users @ weights
    value = users @ (weights * own) / total
    variance = users @ (weights * (own - value)) ** 2 / total**2
    # Users with one and the same rate must give exactly 0, or rounding errors would decide.
    return Rate(float(value), round(float(variance), 24))


def critical_value(variance: float, deviation: float, alpha: float) -> float:
    """How many standard errors an estimate must be from 0 for the mSPRT to reject 0.

    The mixture sequential probability ratio test, with the normal mixture N(0, deviation²),
    rejects when its likelihood ratio reaches 1 / alpha. A test that is made once needs 1.96.

    >>> round(critical_value(0.03**2, 0.1, 0.05), 2)
    3.04
    """
    spread = variance + deviation**2
    return sqrt(spread / deviation**2 * (log(spread / variance) - 2 * log(alpha)))


def rate_interval(rate: Rate, typical: float, expected_lift: float, alpha: float) -> Interval:
    """A confidence sequence for a rate. `typical` is a positive rate that sets the scale."""
    margin = critical_value(rate.variance, expected_lift * typical, alpha) * sqrt(rate.variance)
    return Interval(max(rate.value - margin, 0.0), min(rate.value + margin, 1.0))


def compare(
    rate: Rate, base: Rate, typical: float, expected_lift: float, alpha: float
) -> tuple[bool, Interval | None]:
    """Whether two rates differ, and a confidence sequence for the lift, `rate / base - 1`.

    The interval is Fieller's, so it excludes 0 exactly when they differ. It is None while the
    base may be 0, since the lift then has no upper bound.
    """
    variance = rate.variance + base.variance
    z2 = critical_value(variance, expected_lift * typical, alpha) ** 2
    differ = (rate.value - base.value) ** 2 > z2 * variance
    # The ratios r for which (rate - r * base)² <= z² (rate.variance + r² base.variance).
    a = base.value**2 - z2 * base.variance
    b = rate.value * base.value
    if a <= 0:
        return differ, None
    # The discriminant, in a form that rounding cannot make negative.
    root = sqrt(z2 * (base.variance * rate.value**2 + rate.variance * a))
    return differ, Interval(max((b - root) / a, 0.0) - 1, (b + root) / a - 1)


def mismatch_p_value(users: Sequence[int], shares: Sequence[float], concentration: float) -> float:
    """An always-valid p-value for users having been split by these shares.

    It is the inverse of the Bayes factor of a Dirichlet-multinomial against the multinomial.

    >>> [mismatch_p_value(n, [0.5, 0.5], 100) < 0.001 for n in ([5_050, 4_950], [5_300, 4_700])]
    [False, True]
    """
    log_factor = lgamma(concentration) - lgamma(concentration + sum(users))
    for count, share in zip(users, shares, strict=True):
        prior = concentration * share
        log_factor += lgamma(prior + count) - lgamma(prior) - count * log(share)
    return exp(-max(log_factor, 0.0))
