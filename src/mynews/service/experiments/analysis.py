"""From each variant's counts to intervals and verdicts. It does no I/O."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import permutations
from math import comb

from mynews.domain.experiments import Variant
from mynews.service.experiments import statistics
from mynews.service.experiments.statistics import Histogram, Interval, Rate, StatisticsConfig

DEFAULT_CONFIG = StatisticsConfig()


class Verdict(StrEnum):
    CONTROL = "control"
    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "undecided"


class Status(StrEnum):
    TOO_FEW_USERS = "too-few-users"
    UNDECIDED = "undecided"
    DIFFERENT = "different"  # some variants differ, but none is better than all the others
    WINNER = "winner"
    MISMATCH = "sample-ratio-mismatch"


@dataclass(frozen=True, slots=True)
class VariantResult:
    name: str
    users: int
    impressions: int
    clicks: int
    click_through: float | None = None
    click_through_interval: Interval | None = None
    lift: float | None = None
    """Over the control: 0.1 is 10% more."""
    lift_interval: Interval | None = None
    verdict: Verdict = Verdict.UNDECIDED
    """Against the control."""


@dataclass(frozen=True, slots=True)
class PlacementResult:
    placement: str
    variants: list[VariantResult]


@dataclass(frozen=True, slots=True)
class SampleRatio:
    mismatch: bool
    p_value: float


@dataclass(frozen=True, slots=True)
class Results:
    status: Status
    winner: str | None
    sample_ratio: SampleRatio
    overall: list[VariantResult]
    placements: list[PlacementResult]


def analyse(
    variants: Sequence[Variant],
    overall: Sequence[Histogram],
    placements: Mapping[str, Sequence[Histogram]],
    config: StatisticsConfig = DEFAULT_CONFIG,
) -> Results:
    """Each sequence has a histogram for each variant. Only `overall` decides the winner."""
    names, users = [v.name for v in variants], list(map(statistics.users_in, overall))
    shares = [variant.share for variant in variants]
    p_value = statistics.mismatch_p_value(users, shares, config.mismatch_concentration)
    ratio = SampleRatio(p_value < config.mismatch_alpha, p_value)

    rows, wins = _compared(names, overall, config, may_decide=not ratio.mismatch)
    beats_all = (name for name in names if sum(a == name for a, _ in wins) == len(names) - 1)
    winner = next(beats_all, None)
    if ratio.mismatch:
        status = Status.MISMATCH
    elif wins:
        status = Status.WINNER if winner else Status.DIFFERENT
    else:
        status = Status.TOO_FEW_USERS if min(users) < config.least_users else Status.UNDECIDED

    # The placements are a second family of tests, and share an alpha of their own.
    each = replace(config, alpha=config.alpha / max(len(placements), 1))
    by_placement = [
        PlacementResult(name, _compared(names, samples, each, may_decide=not ratio.mismatch)[0])
        for name, samples in placements.items()
    ]
    return Results(status, winner, ratio, rows, by_placement)


def _compared(
    names: Sequence[str], samples: Sequence[Histogram], config: StatisticsConfig, may_decide: bool
) -> tuple[list[VariantResult], set[tuple[str, str]]]:
    """A row for each variant, and each pair in which the first is better than the second."""
    rates = statistics.rates(samples, config.impression_cap)
    rows = {
        name: _counted(name, sample, rate, rates[0] if index and may_decide else None)
        for index, (name, sample, rate) in enumerate(zip(names, samples, rates, strict=True))
    }
    control, wins = names[0], set[tuple[str, str]]()
    rows[control] = replace(rows[control], verdict=Verdict.CONTROL)
    testable = {
        name: rate
        for name, rate in zip(names, rates, strict=True)
        if rate and rate.variance and rows[name].users >= config.least_users
    }
    typical = max((rate.value for rate in testable.values()), default=0.0)
    if not typical:
        return list(rows.values()), wins

    for name, rate in testable.items():
        alpha = config.alpha / len(names)
        interval = statistics.rate_interval(rate, typical, config.expected_lift, alpha)
        rows[name] = replace(rows[name], click_through_interval=interval)
    alpha = config.alpha / comb(len(names), 2)  # Bonferroni's correction, over all pairs
    for (name, rate), (other, base) in permutations(testable.items() if may_decide else (), 2):
        differ, lifts = statistics.compare(rate, base, typical, config.expected_lift, alpha)
        if differ and rate.value > base.value:
            wins.add((name, other))
        if other == control:
            direction = Verdict.BETTER if rate.value > base.value else Verdict.WORSE
            verdict = direction if differ else Verdict.UNDECIDED
            rows[name] = replace(rows[name], lift_interval=lifts, verdict=verdict)
    return list(rows.values()), wins


def _counted(name: str, sample: Histogram, rate: Rate | None, base: Rate | None) -> VariantResult:
    impressions, clicks = (sample[:, 2] @ sample[:, :2]).tolist()
    return VariantResult(
        name,
        statistics.users_in(sample),
        impressions,
        clicks,
        click_through=rate.value if rate else None,
        lift=rate.value / base.value - 1 if rate and base and base.value else None,
    )
