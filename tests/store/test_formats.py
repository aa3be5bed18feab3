"""`formats/` holds a small install as each released format saved it. Those files never change."""

import pytest

from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.people import accounts, keys
from mynews.service.reading import editions, search
from mynews.service.upkeep import backups
from mynews.settings import Settings
from mynews.store import states
from mynews.store.database import FORMAT
from tests.support.formats import unpack
from tests.support.news import NOON, edition, export_of

RELEASED = range(1, FORMAT + 1)


def assert_whole(install):
    accounts.check_password(install, "ann", "correct horse")
    assert len(list(every_article(install))) == 21
    assert [s.folders for s in subscribe.listing(install, "ann")] == [("Local",)]
    assert [e["type"] for e in export_of(install, "ann")["events"]] == ["read", "read", "star"]
    assert [key.name for key in keys.listing(install)] == ["site"]
    assert len(editions.past(install, "ann")) == 1
    assert [a.title for a in search.by_words(install, "ann", "dockers")] == ["Dockers strike"]
    subjects = {id.partition("-")[0] for id, _ in edition(install, "ann")}
    assert {"markets", "medicine"} <= subjects
    assert not {"chess", "space", "rugby"} & subjects  # each is one story: read, starred, ruled out
    offered = dict(edition(install, "ann", repeats=True))
    assert {"chess-2", "chess-3"} & offered.keys()
    assert not {"chess-0", "rugby-0"} & offered.keys()


@pytest.mark.parametrize("format", RELEASED)
def test_a_database_of_each_released_format_opens_whole(format, tmp_path):
    unpack(format, tmp_path / "mynews.db")
    with Install(Settings(home=tmp_path, encoder="lexical")) as install:
        assert_whole(install)


@pytest.mark.parametrize("format", RELEASED)
def test_a_backup_of_each_released_format_restores_whole(format, tmp_path, install):
    backups.restore(install, unpack(format, tmp_path / "backup.db"))
    assert_whole(install)


@pytest.mark.parametrize("format", RELEASED)
def test_an_upgrade_stays_whole_and_ends_as_if_learned_afresh(format, tmp_path):
    unpack(format, tmp_path / "mynews.db")
    with Install(Settings(home=tmp_path, encoder="lexical")) as install:
        stories = [article.story for article in every_article(install)]
        assert_whole(install)
        install.learner.checkpoint()
        assert install.analysis.analyse_pending() == (21 if format < 3 else 0)
        with install.database.read() as db:
            assert (states.earliest_position(db) == 0) == (format < 3)
        assert_whole(install)
        assert [article.story for article in every_article(install)] == stories
        upgraded = edition(install, "ann")
        install.learner.rebuild()
        assert edition(install, "ann") == upgraded


@pytest.mark.parametrize("format", RELEASED)
def test_a_stored_edition_says_why_not_if_its_format_kept_that(format, tmp_path):
    unpack(format, tmp_path / "mynews.db")
    with Install(Settings(home=tmp_path, encoder="lexical")) as install:
        answer = editions.why_not(install, "ann", "rugby-0", NOON)
    assert ("before MyNews kept" if format < 3 else "never to see “rugby”") in answer
