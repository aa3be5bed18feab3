"""Results in words, for the page and the commands."""

from mynews.domain.experiments import Experiment
from mynews.service.experiments.analysis import DEFAULT_CONFIG, Results, Status
from mynews.service.experiments.statistics import Interval


def conclusion(experiment: Experiment, results: Results) -> tuple[str, str]:
    """A headline, and what follows from it."""
    users = sum(row.users for row in results.overall)
    match results.status:
        case Status.WINNER:
            return (
                f"“{results.winner}” wins",
                "Its click-through is higher than every other variant’s. "
                "That allows for any number of looks at these results.",
            )
        case Status.DIFFERENT:
            return "No single winner", "Some variants differ, but none beats all the others."
        case Status.MISMATCH:
            split = ", ".join(
                f"“{row.name}” has {row.users / users:.1%} instead of {variant.share:.1%}"
                for variant, row in zip(experiment.variants, results.overall, strict=True)
            )
            return (
                "Sample-ratio mismatch",
                f"Users are not split as planned: {split}. A variant’s lists or events are "
                "probably being lost, so no variant is compared. Fix that, and start again.",
            )
        case Status.TOO_FEW_USERS if not users:
            return (
                "No impressions",
                "Ask for lists without naming a ranker, and send each list’s request_id back "
                "with its “shown” and “read” events.",
            )
        case Status.TOO_FEW_USERS:
            return (
                "Too few users",
                f"A variant is compared once it has {DEFAULT_CONFIG.least_users} users.",
            )
        case Status.UNDECIDED:
            return (
                "No difference found" + ("" if experiment.stopped else " yet"),
                "The variants may still differ, by as much as the intervals allow.",
            )


def percent(value: float | None, signed: bool = False) -> str:
    """A rate, or if `signed` a lift.

    >>> percent(0.04123), percent(-0.1, signed=True), percent(None)
    ('4.12%', '−10.0%', '–')
    """
    if value is None:
        return "–"
    return f"{value:+,.1%}".replace("-", "−") if signed else f"{value:.2%}"


def span(interval: Interval | None, signed: bool = False) -> str:
    """
    >>> span(Interval(-0.02, 0.15), signed=True), span(None)
    ('−2.0% to +15.0%', '')
    """
    return " to ".join(percent(end, signed) for end in interval or ())
