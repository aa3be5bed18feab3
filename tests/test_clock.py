"""The machine's clock, and feeds' dates, are never trusted."""

import random
from datetime import timedelta

import pytest
import time_machine

from mynews.domain.feeds import Outline
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.server.periodic import periodic_tasks
from mynews.service.articles import every_article
from mynews.service.intake import subscribe
from mynews.service.intake.workers import BackgroundWorkers
from mynews.service.people import logins
from mynews.service.reading import browse, editions, impressions, marking
from mynews.service.upkeep.doctor import examine
from mynews.store import retention
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import hours
from tests.support.readers import sign_up, stories

DAY, YEAR = timedelta(days=1), timedelta(days=365)
TITLES = [article.title.rpartition(" ")[0] for article in stories()]
"""Each is a story of its own, since an edition never repeats one."""


class Household:
    """A server with one reader and one feed, whose periodic tasks run when they are told to."""

    def __init__(self, install, server):
        self.install, self.server, self.items = install, server, []
        sign_up(install, "ann")
        subscribe.subscribe(install, "ann", [Outline(server.url("/feed"))], now())

    def publish(self, dated):
        number = len(self.items)
        self.items.append(item(TITLES[number], guid=str(number), published=dated))
        self.server.serve("/feed", rss(*self.items))

    def run(self, at):
        with time_machine.travel(at), BackgroundWorkers(self.install) as workers:
            by_name = {
                task.name: task for task in periodic_tasks(self.install, workers, polling=True)
            }
            for task in (by_name.pop("Polling feeds"), *by_name.values()):
                task.work()
            edition = editions.current(self.install, "ann", now())
            impressions.log_impressions(self.install, "ann", edition, now())
            return edition

    def listed(self, at):
        with time_machine.travel(at):
            return browse.page(self.install, "ann", Selection(), size=1000).articles

    def clock_is_well(self, at):
        with time_machine.travel(at):
            return all(finding.ok for finding in examine(self.install.settings))


@pytest.fixture
def home(install, monkeypatch):
    monkeypatch.setattr(retention, "NEWEST_KEPT", 1)
    with FeedServer() as server:
        yield Household(install, server)


def test_a_clock_that_is_a_year_ahead_for_a_minute_does_no_harm(home):
    start = now()
    session = logins.start(home.install, "ann")
    for _ in range(5):
        home.publish(start)
    home.run(start)
    home.publish(None)
    wrong = home.run(start + YEAR)
    with time_machine.travel(start + YEAR):
        marking.opened(home.install, "ann", wrong.items[0].article.id, now())
        logins.start(home.install, "ann")
    assert len(list(every_article(home.install))) == 6

    home.publish(start)
    assert home.run(start + timedelta(minutes=2)).made < start + hours(1)
    assert len(home.listed(start + timedelta(minutes=3))) == 7
    assert logins.user_of(home.install, session) == "ann"


@pytest.mark.parametrize("error", [YEAR, -YEAR, -hours(8)])
def test_the_doctor_sees_a_wrong_clock(home, error):
    start = now()
    home.publish(start)
    home.run(start)
    assert not home.clock_is_well(start + error)
    assert home.clock_is_well(start + hours(1))


def test_time_that_has_really_passed_is_believed_after_a_day(home):
    start = now()
    for _ in range(5):
        home.publish(start)
    home.run(start)
    home.run(start + YEAR)
    assert len(home.listed(start + YEAR)) == 5
    home.run(start + YEAR + DAY + hours(1))
    assert len(home.listed(start + YEAR + 2 * DAY)) == 1


@pytest.mark.parametrize("seed", range(4))
def test_wrong_clocks_and_dates_lose_hide_and_stall_nothing(home, seed):
    rng, true = random.Random(seed), now()

    def error():
        return rng.choice([-1, 1]) * rng.choice([hours(3), hours(30), 20 * DAY, YEAR, 20 * YEAR])

    home.publish(true)
    home.run(true)
    for _ in range(8):
        for _ in range(rng.randrange(3)):
            home.publish(rng.choice([None, true, true + error()]))
        home.publish(true)
        wrong = home.run(true + error())
        is_fetched = len(list(every_article(home.install))) == len(home.items)
        assert wrong.items or not is_fetched
        # Longer than any feed's interval, and long enough for the next edition to be due.
        true += hours(rng.uniform(25, 40))
        home.publish(true)
        assert abs(home.run(true).made - true) < hours(1)
        assert len(home.listed(true + hours(1))) == len(home.items)
        assert home.clock_is_well(true + hours(1))


def test_a_clock_that_is_behind_changes_no_stated_date(home):
    start = now().replace(microsecond=0)
    dates = [start - hours(age) for age in (1, 2, 3)]
    for date in dates:
        home.publish(date)
    for error in (-5 * YEAR, hours(2), -hours(12), -YEAR, 2 * DAY, 4 * DAY):
        home.run(start + error)
    assert [article.published for article in home.listed(start + 4 * DAY)] == dates
