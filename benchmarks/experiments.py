"""Simulates experiments whose truth is known, and looks at each one's results every day.

Users are assigned and results are analysed by the code that serves them. `--timing` also passes a
million events through a real database, checks that the results are the same, and times them.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from mynews.service.experiments import results
from mynews.service.experiments.analysis import Results, Status, Verdict
from mynews.service.install import Install
from mynews.settings import Settings
from tests.support.audiences import Site, Trial, run_on

SITES = {
    "Two equal variants": Site(),
    "Equal, split 90 to 10": Site(shares=(0.9, 0.1)),
    "Five equal variants": Site(shares=(0.2,) * 5),
    "Equal, the same 2,000 users for 180 days": Site(users=2_000, days=180, arrival_days=1),
    "Equal, 4,000 users and 3 crawlers": Site(users=4_000, crawlers=3),
    "10% lift": Site(lift=0.1),
    "10% lift, 5,000 users": Site(lift=0.1, users=5_000),
    "10% lift in one of three": Site(lift=0.1, shares=(1 / 3,) * 3),
    "Equal, but one loses 10% of its users": Site(lost=0.1),
    "Equal, with verdicts on three placements too": Site(placements=3),
}
COLUMNS = (
    "Called different",
    "The right winner",
    "Its median day",
    "Lift ever outside its interval",
    "Mismatch flagged",
    "A plain test over impressions calls different",
)


def is_called_different(found: Results) -> bool:
    verdicts = {row.verdict for part in found.placements for row in part.variants}
    in_a_placement = not verdicts.isdisjoint([Verdict.BETTER, Verdict.WORSE])
    return in_a_placement or found.status in (Status.WINNER, Status.DIFFERENT)


def plain_test(found: Results) -> bool:
    """A two-proportion z-test at 5%, of the last variant against the control."""
    a, b = found.overall[0], found.overall[-1]
    if not (a.impressions and b.impressions):
        return False
    pooled = (a.clicks + b.clicks) / (a.impressions + b.impressions)
    variance = pooled * (1 - pooled) * (1 / a.impressions + 1 / b.impressions)
    return (a.clicks / a.impressions - b.clicks / b.impressions) ** 2 > 1.96**2 * variance


def row(site: Site, runs: int, seed: tuple[int, int]) -> list[str]:
    trials = (Trial(site, (*seed, run)) for run in range(runs))
    looks = [[trial.results() for _ in trial.days()] for trial in trials]

    def first_days(holds: Callable[[Results], bool]) -> list[int]:
        days = (next((d for d, r in enumerate(run, 1) if holds(r)), 0) for run in looks)
        return [day for day in days if day]

    def ever(holds: Callable[[Results], bool]) -> str:
        return f"{len(first_days(holds)) / runs:.2%}"

    def is_right(found: Results) -> bool:
        return found.winner == found.overall[-1].name

    def misses(found: Results) -> bool:
        interval = found.overall[-1].lift_interval
        return interval is not None and not interval.low <= site.lift <= interval.high

    # The median is over all runs, so it is unknown if half of them never found the winner.
    won = first_days(is_right)
    median = statistics.median_low(won + [np.inf] * (runs - len(won)))
    return [
        ever(is_called_different),
        ever(is_right) if site.lift else "",
        (str(median) if median < np.inf else f"after {site.days}") if site.lift else "",
        ever(misses),
        ever(lambda found: found.sample_ratio.mismatch),
        ever(plain_test),
    ]


def timing(site: Site, seed: int, database_url: str) -> None:
    with (
        TemporaryDirectory() as home,
        Install(Settings(home=Path(home), database_url=database_url, encoder="lexical")) as install,
    ):
        name = f"timing-{site.users}"
        trial = run_on(install, name, site, seed, ("home", "sidebar", "newsletter"))
        seconds = []
        for _ in range(7):
            start = time.perf_counter()
            _, served = results.of(install, name)
            seconds.append(time.perf_counter() - start)
    for stored, simulated in zip(served.overall, trial.results().overall, strict=True):
        assert (stored.users, stored.clicks) == (simulated.users, simulated.clicks)
        np.testing.assert_allclose(stored.lift_interval or 0, simulated.lift_interval or 0)
    events = trial.impressions.sum() + trial.clicks.sum()
    print(f"{events:,} events of {site.users:,} users: {statistics.median(seconds) * 1e3:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timing", action="store_true")
    parser.add_argument("--database-url", default="", help="an empty database, for --timing")
    options = parser.parse_args()
    if options.timing:
        for site in (Site(lift=0.1), Site(users=85_000, days=1, arrival_days=1)):
            timing(site, options.seed + site.users, options.database_url)
        return
    print("| Site |", " | ".join(COLUMNS), "|")
    print("|---" * (len(COLUMNS) + 1) + "|")
    for number, (name, site) in enumerate(SITES.items()):
        cells = row(site, options.runs, (options.seed, number))
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
