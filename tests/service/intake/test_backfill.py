"""Loading a file of past events."""

import json
import random
import tracemalloc
from dataclasses import replace

import pytest

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.errors import InputError
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.intake import backfill
from mynews.service.intake.backfill import BackfillResult
from mynews.service.intake.ingest import ingest_articles
from mynews.service.news import News
from mynews.service.people import visitors
from mynews.service.records import event_record
from mynews.settings import Settings
from mynews.sources import json_values
from mynews.sources.files import read_events, stream_events
from mynews.store import log, marks
from tests.support.commands import run, run_json
from tests.support.news import NOON, edition, hours, newsroom

USERS = list("abcdefg")
ARTICLES = newsroom(4, NOON - hours(3))


def visits():
    """Impressions, clicks and votes, in order of time."""
    rng, events = random.Random(1), []
    for step in range(40):
        at, user = NOON - hours(2 - step / 20), rng.choice(USERS)
        listed = [article.id for article in rng.sample(ARTICLES, 3)]
        shown = Event(user, "", at, EventType.SHOWN, str(step), placement="home")
        events += [
            replace(shown, article=id, position=place, at=at + hours(place / 1000))
            for place, id in enumerate(listed)
        ]
        events.append(Event(user, listed[1], at + hours(0.01), dwell=rng.choice([2, 30])))
        vote = rng.choice([EventType.LIKE, EventType.DISLIKE])
        events.append(Event(user, ARTICLES[0].id, at + hours(0.02), vote))
    return events


@pytest.fixture
def saved(tmp_path):
    def save(events):
        shuffled = random.Random(2).sample(events, len(events))
        file = tmp_path / "events.jsonl"
        file.write_text("\n".join(json.dumps(event_record(event)) for event in shuffled))
        return file

    return save


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(backfill, "BATCH", 32)


@pytest.fixture
def site(install):
    ingest_articles(install, ARTICLES, NOON)
    return install


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    """The state of an install that was sent the events as they happened."""
    with Install(Settings(home=tmp_path_factory.mktemp("live"), encoder="lexical")) as install:
        ingest_articles(install, ARTICLES, NOON)
        for event in visits():
            feedback.record(install, [event])
            install.learner.catch_up()
        return state_of(install)


def state_of(install):
    with install.database.read() as db:
        stored = log.events(db), [marks.of(db, user, [a.id for a in ARTICLES]) for user in USERS]
    return stored, [edition(install, user) for user in USERS]


def test_a_shuffled_file_ends_as_live_events_do_and_a_second_run_adds_nothing(site, saved, live):
    file = saved(visits())
    assert backfill.backfill(site, file) == BackfillResult(accepted=200)
    assert state_of(site) == live
    assert backfill.backfill(site, file) == BackfillResult(duplicates=200)
    assert state_of(site) == live


def test_so_does_a_file_that_is_older_than_events_already_recorded(site, settings, saved, live):
    events = visits()
    feedback.record(site, events[100:150:2] + events[150:])
    with Install(settings) as server:
        server.learner.checkpoint()
        file = saved(events[:160])
        assert backfill.backfill(site, file) == BackfillResult(125, 35, reordered=True)
        assert state_of(site) == state_of(server) == live
    assert not backfill.backfill(site, file).reordered


@pytest.mark.parametrize("last_step", [1, 4, 7, 9])
def test_a_run_that_was_cut_short_is_finished_by_the_next(site, saved, live, last_step):
    feedback.record(site, visits()[100:])
    file, steps = saved(visits()[:100]), []

    def interrupt(*step):
        site.learner.checkpoint()
        steps.append(step)
        if len(steps) == last_step:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        backfill.backfill(site, file, progress=interrupt)
    backfill.backfill(site, file)
    assert state_of(site) == live


def test_without_reordering_old_events_count_as_late_ones(site, saved):
    events = visits()
    feedback.record(site, events[100:])
    assert backfill.backfill(site, saved(events[:100]), reorder=False) == BackfillResult(100)
    assert state_of(site)[0][0] == events[100:] + events[:100]


def test_reordering_leaves_what_was_undone_or_merged_as_it_is(site, saved):
    feedback.record(site, [Event(user, "chess-0", NOON) for user in ("ann", "visitor", "cy")])
    feedback.act(site, [Action("ann", ActionType.UNREAD, "chess-0", NOON)])
    visitors.merge(site, "visitor", "bob")
    assert backfill.backfill(site, saved(visits()[:5])).reordered
    offered = [user for user in ("ann", "bob", "cy") if "chess-0" in dict(edition(site, user))]
    assert offered == ["ann"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"ann,chess-1,", "at is missing"),
        (b"ann,chess-1,03/04/2026", "at: '03/04/2026' is ambiguous"),
        (b"ann\xe9,chess-1,2026-03-02", "not UTF-8"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(site, tmp_path, row, cause):
    file = tmp_path / "events.csv"
    file.write_bytes(b"user,article,at\n" + b"ann,chess-0,2026-03-01\n" * 99 + row)
    with pytest.raises(InputError, match=f"events.csv, line 101: {cause}"):
        backfill.backfill(site, file)
    assert state_of(site)[0][0] == []


@pytest.mark.parametrize("wrapped", [False, True])
def test_json_is_read_alike_wherever_its_parts_end(tmp_path, monkeypatch, wrapped):
    events, file = visits()[:9], tmp_path / "events.json"
    records = list(map(event_record, events))
    text = json.dumps({"events": records} if wrapped else records, indent=1)
    for characters in (1, 70, 10**6):
        monkeypatch.setattr(json_values, "_PART_CHARACTERS", characters)
        file.write_text(text)
        assert list(stream_events(file)) == read_events(file) == events
        file.write_text(text.replace("null", "nil"))
        line = text[: text.index("null")].count("\n") + 1
        with pytest.raises(InputError, match=f"line {line}: not valid JSON"):
            list(stream_events(file))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("user,article,at,note\n", "a,b,1772452800,%s\n"),
        ("", '{"user":1,"article":2,"at":1772452800,"note":"%s"}\n'),
    ],
)
def test_the_file_is_never_held_in_memory(tmp_path, header, row):
    file = tmp_path / "events"
    file.write_text(header + row % ("x" * 20_000) * 1_000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in stream_events(file)) == 1_000
        assert tracemalloc.get_traced_memory()[1] < file.stat().st_size / 3
    finally:
        tracemalloc.stop()


def test_the_command_and_python_load_a_table(site, settings, tmp_path):
    file = tmp_path / "clicks.csv"
    file.write_text("User ID;Article ID;Timestamp\n7.0;chess-0;01/03/2026\n7.0;gone;28/02/2026\n")
    assert run_json(settings, "backfill", file)["without_article"] == 1
    assert run(settings, "backfill", file).stdout == "0 new events, 2 already recorded.\n"
    with News(settings.home, encoder="lexical", database_url=settings.database_url) as news:
        assert news.backfill(file).duplicates == 2
        assert [(e.user, e.at.day) for e in news.history()[1]] == [("7", 28), ("7", 1)]
