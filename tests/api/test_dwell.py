"""Events carry a placement and a dwell time, and a bounce teaches nothing."""

from dataclasses import replace

import pytest

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.marks import Mark
from mynews.errors import InputError
from mynews.service import feedback, recommend
from mynews.service.intake.ingest import ingest_articles
from mynews.service.news import News
from mynews.sources.files import read_events
from mynews.store import marks
from tests.support.news import NOON, edition, newsroom

CLICK = Event("ann", "chess-0", NOON)


def test_a_placement_and_a_dwell_are_returned_and_exported(api):
    click = {"user": "ann", "article": "1", "at": "2026-03-02", "placement": "home"}
    sent = [click, click | {"dwell": 12.5}, click | {"placement": "sidebar"}]
    assert api.post("/events", json=sent * 2).json() == {"accepted": 3, "duplicates": 3}
    listed = api.get("/users/ann/events").json()["items"]
    assert [(e["placement"], e["dwell"]) for e in listed] == [
        ("home", None),
        ("home", 12.5),
        ("sidebar", None),
    ]
    assert api.get("/users/ann/export").json()["events"] == listed


@pytest.mark.parametrize(
    ("field", "value", "status"),
    [
        ("dwell", -1, 422),
        ("dwell", "soon", 422),
        ("dwell", "1,234", 422),
        ("dwell", True, 422),
        ("dwell", "1e999", 413),
        ("dwell", 604_801, 413),
        ("placement", "x" * 65, 413),
        ("placement", ["home"], 422),
    ],
)
def test_a_bad_value_is_refused_by_name(api, field, value, status):
    refusal = api.post("/events", json=[{"user": "ann", "article": "1", field: value}])
    assert refusal.status_code == status
    assert field in refusal.json()["detail"]


def test_python_and_files_take_them_too(tmp_path):
    file = tmp_path / "events.csv"
    file.write_text("user;article;Placement;Dwell time\nann;1;home;2,5\nann;2;;NA\nann;3;;0\n")
    events = read_events(file, NOON)
    assert [(e.placement, e.dwell) for e in events] == [("home", 2.5), ("", None), ("", 0)]
    with News(encoder="lexical") as news:
        news.record(events)
        assert news.history()[1] == events
        with pytest.raises(InputError, match="dwell"):
            news.record([replace(CLICK, dwell=float("nan"))])


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize(
    ("dwells", "teaches"),
    [([2], False), ([None, 2], False), ([2, None], False), ([60, 2], True), ([None, 2, 5], True)],
)
def test_only_the_longest_dwell_decides_a_bounce(install, dwells, teaches, at_once):
    ingest_articles(install, newsroom(2), NOON)
    events = [replace(CLICK, dwell=dwell) for dwell in dwells]
    for batch in [events] if at_once else [[event] for event in events]:
        feedback.record(install, batch)
    assert bool(recommend.profile(install, "ann", NOON).children) == teaches
    assert "chess-0" not in dict(edition(install, "ann"))
    with install.database.read() as db:
        assert marks.of(db, "ann", ["chess-0"])["chess-0"].dwell == max(filter(None, dwells))


def test_a_star_outweighs_a_bounce_and_marking_unread_forgets_it(install):
    ingest_articles(install, newsroom(2), NOON)
    feedback.record(install, [replace(CLICK, dwell=1), replace(CLICK, type=EventType.STAR)])
    assert recommend.profile(install, "ann", NOON).children
    feedback.act(install, [Action("ann", ActionType.UNREAD, "chess-0", NOON)])
    with install.database.read() as db:
        assert marks.of(db, "ann", ["chess-0"])["chess-0"] == Mark(starred=True)
