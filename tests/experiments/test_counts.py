import random
from collections import Counter
from dataclasses import replace

import pytest

from mynews import limits
from mynews.domain.events import Event, EventType
from mynews.domain.experiments import PlannedVariant
from mynews.papers.rankers import RANKERS
from mynews.service import feedback
from mynews.service.experiments import lifecycle, results
from mynews.service.experiments.assignment import assign
from mynews.service.install import Install
from mynews.service.people import erasing, visitors
from mynews.service.upkeep import backups, doctor
from tests.support.audiences import Site, run_on
from tests.support.news import NOON, hours

SHOWN, READ = EventType.SHOWN, EventType.READ
PLAN = [PlannedVariant("default"), PlannedVariant("popular")]


@pytest.fixture
def experiment(install):
    return lifecycle.start(install, "front", PLAN)


def by_placement(install):
    return {
        part.placement: tuple(
            sum(getattr(row, name) for row in part.variants)
            for name in ("users", "impressions", "clicks")
        )
        for part in results.of(install, "front")[1].placements
    }


def recounted(events):
    """The slow and obvious way."""
    impressions, clicks, seen = Counter(), Counter(), set()
    for user, id, article in {(e.user, e.request_id, e.article) for e in events}:
        own = [e for e in events if (e.user, e.request_id, e.article) == (user, id, article)]
        named = [e for e in own if e.placement]
        named = [e for e in named if e.type == SHOWN] or named
        placement = min((e.placement for e in named), default="")
        impressions[placement] += 1
        clicks[placement] += any(e.type == READ for e in own)
        seen.add((placement, user))
    return {p: (sum(p == at for at, _ in seen), impressions[p], clicks[p]) for p in impressions}


@pytest.mark.parametrize("seed", range(3))
def test_counts_are_the_same_however_events_are_ordered_batched_or_repeated(
    install, experiment, seed
):
    rng = random.Random(seed)
    lists = [(user, experiment.new_request_id(user)) for user in "aabbcde"]
    events = [
        Event(
            user,
            rng.choice("123456"),
            NOON + hours(rng.randrange(2)),
            rng.choice([SHOWN, SHOWN, READ]),
            id,
            placement=rng.choice(["", "", "home", "sidebar"]),
        )
        for user, id in rng.choices(lists, k=90)
    ]
    sent = rng.sample(events, 90) + rng.sample(events, 30)
    while sent:
        feedback.record(install, [sent.pop() for _ in range(min(rng.randrange(1, 15), len(sent)))])
    assert by_placement(install) == recounted(events)


def test_a_click_counts_once_and_only_for_the_user_who_was_served(install, experiment):
    shown = Event("u1", "a", NOON, SHOWN, experiment.new_request_id("u1"), placement="home")
    read = replace(shown, type=READ, placement="")
    uncounted = [
        replace(read, user="a friend with the link"),
        replace(read, request_id=""),
        replace(read, request_id=shown.request_id[:-1]),
        replace(read, request_id="x-mine"),
        replace(read, type=EventType.STAR),
        replace(shown, article="only sent", weight=0),
    ]
    feedback.record(install, [shown, *uncounted])
    assert by_placement(install) == {"home": (1, 1, 0)}
    feedback.record(install, [read, replace(read, dwell=30)])
    assert by_placement(install) == {"home": (1, 1, 1)}


def test_stored_events_give_the_results_of_the_simulation(install):
    trial = run_on(install, "front", Site(users=300, days=2, arrival_days=2), 0, ("a", "b"))
    stored = results.of(install, "front")[1].overall
    for row, expected in zip(stored, trial.results().overall, strict=True):
        assert (row.users, row.impressions) == (expected.users, expected.impressions)
        assert row.click_through_interval == pytest.approx(expected.click_through_interval)


def test_only_the_commonest_placements_are_listed_but_all_count(install, experiment):
    id, many = experiment.new_request_id("u1"), range(limits.PLACEMENTS_IN_RESULTS + 5)
    events = [Event("u1", str(n), NOON, SHOWN, id, placement=str(n)) for n in many]
    events.append(Event("u2", "a", NOON, SHOWN, experiment.new_request_id("u2"), placement="9"))
    feedback.record(install, events)
    found = results.of(install, "front")[1]
    assert len(found.placements) == limits.PLACEMENTS_IN_RESULTS
    assert found.placements[0].placement == "9"
    assert sum(row.impressions for row in found.overall) == len(events)


def test_a_restored_backup_has_the_same_split_and_results(install, experiment, tmp_path):
    feedback.record(install, [Event("u1", "a", NOON, READ, experiment.new_request_id("u1"))])
    before = results.of(install, "front")
    backups.backup(install, tmp_path / "backup.db")
    lifecycle.stop(install, "front")
    lifecycle.delete(install, "front")
    backups.restore(install, tmp_path / "backup.db")
    assert results.of(install, "front") == before


def test_a_ranker_that_is_gone_leaves_its_users_a_list_and_the_doctor_says_so(settings):
    with Install(settings, {"mine": RANKERS["newest"]}) as install:
        plan = [PlannedVariant("popular"), PlannedVariant("mine")]
        lifecycle.start(install, "front", plan)
    with Install(settings) as install:
        given = [assign(install, str(user), None) for user in range(60)]
    assert {(a.ranker, a.variant) for a in given} == {("popular", "popular"), ("default", None)}
    [finding] = [each for each in doctor.examine(settings) if each.part == "experiment"]
    assert not finding.ok
    assert "'mine'" in finding.detail


def click(install, experiment, user):
    feedback.record(install, [Event(user, "a", NOON, READ, experiment.new_request_id(user))])


def test_a_merged_visitor_stays_in_their_variant_until_the_user_is_erased(install, experiment):
    other = 1 - experiment.variant_of("member")
    visitor = next(str(n) for n in range(99) if experiment.variant_of(str(n)) == other)
    for user in ("member", visitor):
        click(install, experiment, user)
    visitors.merge(install, visitor, "member")
    assert [row.users for row in results.of(install, "front")[1].overall] == [1, 1]
    erasing.erase(install, "member")
    assert by_placement(install) == {}


def test_an_id_that_is_used_again_after_a_merge_is_one_user_and_can_be_erased(install, experiment):
    click(install, experiment, "visitor")
    visitors.merge(install, "visitor", "member")
    click(install, experiment, "visitor")
    assert by_placement(install) == {"": (1, 2, 2)}
    erasing.erase(install, "visitor")
    assert by_placement(install) == {}
