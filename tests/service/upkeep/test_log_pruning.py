from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine
from sqlalchemy import func, select

from mynews.domain.events import Event, EventType
from mynews.domain.experiments import PlannedVariant
from mynews.domain.feeds import Outline
from mynews.domain.selections import Selection
from mynews.service import feedback, recommend
from mynews.service.articles import every_article
from mynews.service.experiments import lifecycle, results
from mynews.service.experiments.assignment import assign
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.ingest import ingest_articles, remove_article
from mynews.service.intake.refresh import refresh
from mynews.service.people import erasing, visitors
from mynews.service.reading import browse, editions, impressions, marking
from mynews.service.upkeep import backups
from mynews.service.upkeep.retention import prune
from mynews.store import entries, log, log_pruning, retention, tables
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import NOON, SUBJECTS, edition, export_of, hours, newsroom, reads

SHOWN = EventType.SHOWN
NEXT_YEAR = NOON + timedelta(days=365)


def count(install, table):
    with install.database.read() as db:
        return db.scalar(select(func.count()).select_from(table))


def head(install):
    with install.database.read() as db:
        return log.head(db)


def events(install, user):
    return [(event["type"], event["article"]) for event in export_of(install, user)["events"]]


class Household:
    """Each month brings five posts. Ann is sent an edition, and marks everything as read."""

    def __init__(self, install, server):
        self.install, self.server, self.months = install, server, 0
        subscribe.subscribe(install, "ann", [Outline(server.url("/feed"))], NOON)

    @property
    def now(self):
        return NOON + timedelta(days=30 * self.months)

    def posts(self, month):
        at = NOON + timedelta(days=30 * month)
        return [
            item(f"{words} m{month}x{n}", guid=f"{month} {n}", published=at - hours(n))
            for n, words in enumerate(SUBJECTS.values())
        ]

    def poll(self, posts):
        self.server.serve("/feed", rss(*posts))
        added = refresh(self.install, self.now, every=True).added
        self.install.analysis.analyse_pending()
        return added

    def live(self, months, opens=False):
        for _ in range(months):
            self.months += 1
            install, at = self.install, self.now
            self.poll(self.posts(self.months))
            made = editions.make(install, "ann", at)
            impressions.log_impressions(install, "ann", made, at)
            if opens:
                marking.opened(install, "ann", made.items[-1].article.id, at, made.number)
            marking.mark_all_read(install, "ann", Selection(), at, at)
            prune(install, at)


@pytest.fixture
def household(install, monkeypatch):
    monkeypatch.setattr(retention, "NEWEST_KEPT", 1)
    monkeypatch.setattr(entries, "TOMBSTONES_KEPT", 10)
    with FeedServer() as server, time_machine.travel(NOON + timedelta(days=1_000)):
        yield Household(install, server)


def test_the_articles_that_pass_through_leave_nothing_behind(install, household):
    def rows():
        return [count(install, table) for table in (tables.log, tables.entries, tables.marks)]

    household.live(9)
    level = rows()
    household.live(3)
    assert rows() == level


def test_a_rebuild_learns_the_same_without_the_entries_of_pruned_articles(
    install, household, monkeypatch
):
    def relearned():
        install.learner.rebuild()
        at = household.now
        return edition(install, "ann", at), recommend.profile(install, "ann", at)

    with monkeypatch.context() as patched:
        patched.setattr(log_pruning, "leftovers", lambda *_: log_pruning.Leftovers([], []))
        household.live(7, opens=True)
    household.poll(household.posts(7) + household.posts(6.9))
    whole, size, opened = relearned(), count(install, tables.log), export_of(install, "ann")
    assert prune(install, household.now) == 0
    assert count(install, tables.log) < size - 30
    assert whole[0]
    assert relearned() == whole
    assert export_of(install, "ann")["articles"] == opened["articles"]


def test_a_process_that_missed_the_removals_still_drops_their_articles(
    install, settings, household
):
    household.poll(household.posts(0))
    with Install(settings) as idle:
        assert len(edition(idle, "ann")) == browse.unread_counts(idle, "ann").total == 5
        assert prune(install, NEXT_YEAR) == 4
        subscribe.subscribe(install, "bob", [Outline(household.server.url("/other"))], NOON)
        before = head(install)
        prune(install, NEXT_YEAR)
        with install.database.read() as db:
            assert (log.head(db), log.targets_after(db, 0, log.Kind.REMOVAL)) == (before, [])
        assert idle.learner.ask(lambda engine: engine.live) == 1
        assert browse.unread_counts(idle, "ann").total == 1


def test_the_reads_of_an_article_that_was_taken_down_keep_its_entries(install):
    ingest_articles(install, newsroom(each=1), NOON)
    feedback.record(install, reads("ann", "chess", 1))
    remove_article(install, "chess-0")
    feedback.record(install, reads("ann", "rugby", 1))
    size = count(install, tables.log)
    prune(install, NEXT_YEAR)
    assert count(install, tables.log) == size


def test_pruned_items_stay_away_when_a_feed_is_cut_short_for_a_while(install, household):
    archive = [post for month in range(-12, -6) for post in household.posts(month)]
    household.poll(archive)
    assert prune(install, NEXT_YEAR) == 29
    assert household.poll(archive[:1]) == 0
    assert household.poll(archive + household.posts(0)) == 5
    assert len(list(every_article(install))) == 6


@pytest.fixture
def site(settings):
    with Install(settings.model_copy(update={"keep_impression_days": 30})) as install:
        ingest_articles(install, newsroom(each=3), NOON)
        yield install


def shown(user, at=NOON, request_id="list"):
    return [Event(user, f"chess-{n}", at, SHOWN, request_id, n) for n in range(3)]


def test_impressions_are_kept_unless_the_setting_is_given(install):
    feedback.record(install, [*shown("ann"), *reads("ann", "chess", 1)])
    prune(install, NEXT_YEAR)
    assert len(events(install, "ann")) == 4


def test_old_impressions_go_and_what_they_taught_stays(site):
    recent = shown("ann", NEXT_YEAR - hours(24), "later")
    feedback.record(site, [*reads("ann", "rugby", 1), *shown("ann"), *recent])
    learned = edition(site, "ann", NEXT_YEAR)
    prune(site, NEXT_YEAR, days=0)
    assert events(site, "ann") == [("read", "rugby-0"), *(("shown", e.article) for e in recent)]
    with Install(site.settings) as restarted:
        assert edition(restarted, "ann", NEXT_YEAR) == learned


def test_the_last_entry_stays_so_that_its_number_is_not_given_out_again(site):
    feedback.record(site, shown("ann"))
    last = head(site)
    prune(site, NEXT_YEAR)
    assert (head(site), len(events(site, "ann"))) == (last, 2)
    feedback.record(site, reads("ann", "rugby", 1))
    assert "rugby-0" not in dict(edition(site, "ann", repeats=True))


def test_a_user_who_was_only_shown_things_can_still_be_merged_and_erased(site):
    feedback.record(site, [*shown("one"), *shown("two"), *shown("three"), *shown("ann")])
    visitors.merge(site, "one", "ann")
    prune(site, NEXT_YEAR)
    assert visitors.merge(site, "two", "ann") == 1
    assert len(events(site, "ann")) == 3  # the first under each id
    for user in ("ann", "three"):
        erasing.erase(site, user)
    assert count(site, tables.states) == 1


def test_a_pruned_log_is_backed_up_and_rebuilt_alike(site, tmp_path):
    feedback.record(site, [*shown("ann"), *reads("ann", "chess", 1), *reads("bob", "rugby", 1)])
    prune(site, NEXT_YEAR)
    backups.backup(site, tmp_path / "backup.db")
    site.learner.rebuild()
    rebuilt = edition(site, "ann")
    backups.restore(site, tmp_path / "backup.db")
    site.learner.rebuild()
    assert rebuilt
    assert edition(site, "ann") == rebuilt


def test_a_restore_during_pruning_loses_none_of_its_entries(site, tmp_path, monkeypatch):
    feedback.record(site, reads("ann", "rugby", 3))
    backups.backup(site, tmp_path / "backup.db")
    numbers = list(range(1, head(site)))

    def restore_meanwhile(*_):
        backups.restore(site, tmp_path / "backup.db")
        return numbers

    monkeypatch.setattr(log_pruning, "impressions", restore_meanwhile)
    prune(site, NEXT_YEAR, days=0)
    assert len(events(site, "ann")) == 3


def test_an_experiment_counts_late_clicks_until_its_impressions_go(site):
    def totals():
        variants = results.of(site, "front")[1].overall
        return sum(row.impressions for row in variants), sum(row.clicks for row in variants)

    with time_machine.travel(NOON):
        lifecycle.start(site, "front", [PlannedVariant("default"), PlannedVariant("popular")])
    listed = shown("ann", request_id=assign(site, "ann", None).request_id)
    feedback.record(site, [*listed, *reads("bob", "rugby", 1)])
    prune(site, NEXT_YEAR)
    feedback.record(site, [replace(listed[1], type=EventType.READ)])
    assert totals() == (3, 1)

    with time_machine.travel(NOON + hours(1)):
        lifecycle.stop(site, "front")
    prune(site, NEXT_YEAR)
    assert [type for type, _ in events(site, "ann")] == ["shown", "read"]
    feedback.record(site, [*listed, replace(listed[2], type=EventType.READ)])
    assert totals() == (3, 1)
