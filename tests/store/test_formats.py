"""`formats/` holds a small install as each released format saved it. Those files never change."""

import pytest

from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.people import accounts, keys, users
from mynews.service.reading import editions, search
from mynews.service.upkeep import backups
from mynews.settings import Settings
from mynews.store.database import FORMAT
from tests.support.formats import unpack
from tests.support.news import edition

RELEASED = range(1, FORMAT + 1)


def assert_whole(install):
    accounts.check_password(install, "ann", "correct horse")
    assert len(list(every_article(install))) == 21
    assert [s.folders for s in subscribe.listing(install, "ann")] == [("Local",)]
    assert [e["type"] for e in users.export(install, "ann")["events"]] == ["read", "read", "star"]
    assert [key.name for key in keys.listing(install)] == ["site"]
    assert len(editions.past(install, "ann")) == 1
    assert [a.title for a in search.by_words(install, "ann", "dockers")] == ["Dockers strike"]
    offered = dict(edition(install, "ann"))
    assert "chess-2" in offered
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
