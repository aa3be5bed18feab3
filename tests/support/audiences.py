"""A simulated site's users, who differ widely in how often they come and how often they click."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from mynews.domain.events import Event, EventType
from mynews.domain.experiments import Experiment, Variant
from mynews.domain.times import now
from mynews.service import feedback
from mynews.service.experiments.analysis import analyse
from mynews.store import experiments
from tests.support.news import NOON

LIST_SIZE = 10


@dataclass(frozen=True)
class Site:
    users: int = 20_000
    days: int = 28
    shares: tuple[float, ...] = (0.5, 0.5)
    lift: float = 0.0
    """Of the last variant."""
    lost: float = 0.0
    """The part of the last variant's users whose events never arrive."""
    click_rate: float = 0.04
    crawlers: int = 0
    """Users who take 5,000 lists a day, and click nothing."""
    arrival_days: int = 28
    """Users first come on any of this many days."""
    placements: int = 0
    """If any, `Trial.results` has them too. A user's lists of one day share a placement."""


class Trial:
    """One experiment on a site, a day at a time."""

    def __init__(self, site, seed, experiment=None):
        self.site, self.rng = site, np.random.default_rng(seed)
        rng, count = self.rng, site.users
        self.places = np.random.default_rng(0)
        variants = tuple(Variant("default", share, f"v{i}") for i, share in enumerate(site.shares))
        self.experiment = experiment or Experiment("trial", rng.bytes(4).hex(), variants, NOON)
        self.names = [f"u{number}" for number in range(count)]
        self.variants = np.array(list(map(self.experiment.variant_of, self.names)))
        is_last = self.variants == len(site.shares) - 1
        # Lists a day follow a Pareto law whose variance is infinite.
        self.activity = 0.1 * rng.pareto(1.3, count)
        # Own rates have a deviation about as large as their mean, and regulars click more.
        own = rng.gamma(1.2, 1 / 1.2, count) * (0.7 + 0.9 * self.activity / (self.activity + 0.2))
        self.rates = site.click_rate * own * np.where(is_last, 1 + site.lift, 1)
        self.activity[: site.crawlers], self.rates[: site.crawlers] = 5_000, 0
        self.arrivals = rng.integers(site.arrival_days, size=count)
        self.arrivals[is_last & (rng.random(count) < site.lost)] = site.days
        self.impressions, self.clicks = np.zeros((2, count), np.int64)
        self.placed = np.zeros((site.placements, 2, count), np.int64)

    def days(self):
        """Yield each day's impressions and clicks by user, after adding them to the totals."""
        for day in range(self.site.days):
            visits = self.rng.poisson(self.activity * (self.arrivals <= day))
            impressions = LIST_SIZE * (visits + (self.arrivals == day))
            news_of_the_day = self.rng.lognormal(0, 0.15)
            clicks = self.rng.binomial(impressions, np.minimum(self.rates * news_of_the_day, 1))
            self.impressions += impressions
            self.clicks += clicks
            if self.site.placements:
                chosen = self.places.integers(self.site.placements, size=self.site.users)
                self.placed[chosen, :, np.arange(self.site.users)] += np.c_[impressions, clicks]
            yield impressions, clicks

    def samples(self, placement=None):
        totals = self.impressions, self.clicks
        impressions, clicks = totals if placement is None else self.placed[placement]
        rows, seen = np.column_stack([impressions, clicks, np.ones_like(clicks)]), impressions > 0
        return [rows[seen & (self.variants == index)] for index in range(len(self.site.shares))]

    def results(self):
        placements = {str(each): self.samples(each) for each in range(self.site.placements)}
        return analyse(self.experiment.variants, self.samples(), placements)

    def events(self, placements=("home",)):
        """Yield each day's events, as the site would report them."""
        for day, (impressions, clicks) in enumerate(self.days()):
            at, events = NOON + timedelta(days=day), []
            for user in np.flatnonzero(impressions):
                name = self.names[user]
                clicked = self.places.permutation(impressions[user]) < clicks[user]
                for page in clicked.reshape(-1, LIST_SIZE).tolist():
                    id = self.experiment.new_request_id(name)
                    placement = placements[self.places.integers(len(placements))]
                    for position, is_read in enumerate(page):
                        seen = name, f"a{day}-{position}", at
                        events.append(Event(*seen, EventType.SHOWN, id, placement=placement))
                        if is_read:
                            events.append(Event(*seen, EventType.READ, id))
            yield events


def run_on(install, name, site, seed, placements=("home",)):
    """Start an experiment on a real install, and record a simulated site's events in it."""
    variants = [Variant("default", share, f"v{i}") for i, share in enumerate(site.shares)]
    trial = Trial(site, seed, start_with_key(install, name, f"{seed:08x}", variants))
    for events in trial.events(placements):
        feedback.record(install, events)
    return trial


def start_with_key(install, name, key, variants):
    """With a given key, so that users are split the same way in every run."""
    experiment = Experiment(name, key, tuple(variants), now())
    with install.database.write() as db:
        experiments.add(db, experiment)
    return experiment
