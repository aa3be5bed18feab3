"""What apps had been given, and had reported, before format 3."""

import sqlite3
from contextlib import closing

import pytest

from mynews.domain.selections import Selection
from mynews.service.install import Install
from mynews.service.reading import editions, syncing
from mynews.settings import Settings
from tests.support.formats import unpack
from tests.support.news import NOON, hours
from tests.support.readers import events_of

LOG = """
    INSERT INTO log (number, kind, type, user, target, at, weight, request_id, position)
    SELECT max(number) + 1, 'event', ?, 'ann', ?, ?, ?, 'list', ? FROM log
"""


def upgraded(home, *statements):
    with closing(sqlite3.connect(unpack(2, home / "mynews.db"))) as db, db:
        for statement in statements:
            db.execute(*statement)
    return Install(Settings(home=home, encoder="lexical"))


@pytest.mark.parametrize(
    ("positions", "gap", "weight"),
    [
        (range(0, 26, 2), 2, 0),
        (range(3, 11), 60, 0),
        (range(0, 26, 2), 60, 0.3),
        (range(7), 2, 0.3),
    ],
    ids=["quick", "down a list", "scattered", "few"],
)
def test_reads_that_were_scrolling_still_teach_nothing(tmp_path, positions, gap, weight):
    at = NOON.timestamp()
    shown = [(LOG, ("shown", f"old-{n}", at, 0, n)) for n in range(26)]
    reads = [(LOG, ("read", f"old-{n}", at + gap * n, 0.3, None)) for n in positions]
    with upgraded(tmp_path, *shown, *reads) as install:
        kept = [read for read in events_of(install, "ann", "read") if read.request_id == "list"]
    assert [read.weight for read in kept] == [weight] * len(positions)


def test_an_edition_that_an_app_holds_is_listed_as_read_under_the_same_numbers(tmp_path):
    app = ("INSERT INTO tokens VALUES ('digest', 'client', 'ann', 'App', '[]', 0, NULL)",)
    with upgraded(tmp_path, app, ("UPDATE editions SET shown = made",)) as install:
        made = editions.past(install, "ann")[0].made
        held = syncing.current_numbers(install, "ann", made)
        editions.make(install, "ann", made + hours(1))
        read = Selection(feed=syncing.EDITION_FEED, read=True)
        places = syncing.places(install, "ann", read, None, 99, made + hours(1))
    assert [place.number for place in places] == held != []
