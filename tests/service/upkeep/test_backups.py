from threading import Thread

import pytest

from mynews.domain.feeds import Outline
from mynews.errors import InputError
from mynews.service import feedback
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import accounts
from mynews.service.upkeep import backups
from mynews.service.upkeep.doctor import examine
from mynews.settings import Settings
from tests.support.news import NOON, edition, export_of, newsroom, reads


@pytest.fixture
def install(install):
    accounts.create(install, "ann", "correct horse")
    subscribe.subscribe(install, "ann", [Outline("https://a.example/feed")], NOON)
    ingest_articles(install, newsroom(), NOON)
    feedback.record(install, reads("ann", "chess", 3))
    install.learner.checkpoint()
    feedback.record(install, reads("ann", "space", 3))
    return install


def contents(install):
    exported = export_of(install, "ann") | {"profile": None}
    return list(every_article(install)), exported, edition(install, "ann")


def test_a_backup_restores_into_a_new_install(install, tmp_path):
    backups.backup(install, tmp_path / "backup.db")
    with Install(Settings(home=tmp_path / "new", encoder="lexical")) as new:
        assert backups.restore(new, tmp_path / "backup.db") is None
        assert contents(new) == contents(install)


def test_a_running_process_follows_a_restore_and_what_it_replaced_is_kept(install, tmp_path):
    backups.backup(install, tmp_path / "backup.db")
    earlier = contents(install)
    feedback.record(install, reads("ann", "rugby", 8))
    later = contents(install)
    with Install(install.settings) as command:
        replaced = backups.restore(command, tmp_path / "backup.db")
        assert contents(install) == earlier
        backups.restore(command, replaced)
        assert contents(install) == later


def test_an_event_accepted_during_a_restore_is_not_lost(install, tmp_path, monkeypatch):
    backups.backup(install, tmp_path / "backup.db")
    writer = Thread(target=feedback.record, args=(install, reads("bob", "rugby", 1)))

    def backup_then_write(*arguments, publish=backups._finalise):
        publish(*arguments)
        writer.start()
        writer.join(timeout=0.3)

    monkeypatch.setattr(backups, "_finalise", backup_then_write)
    with Install(install.settings) as command:
        backups.restore(command, tmp_path / "backup.db")
    writer.join()
    assert len(export_of(install, "bob")["events"]) == 1


@pytest.mark.parametrize("content", [b"", b"my notes" * 100])
def test_restoring_what_is_no_backup_changes_nothing(install, tmp_path, content):
    before = contents(install)
    (tmp_path / "notes").write_bytes(content)
    with pytest.raises(InputError, match="notes"):
        backups.restore(install, tmp_path / "notes")
    assert contents(install) == before


def test_a_backup_never_replaces_a_file(install, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="exists"):
        backups.backup(install, tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_an_install_moves_to_postgresql_and_carries_on(install, postgresql_url):
    backups.move(install, postgresql_url)
    with Install(install.settings.model_copy(update={"database_url": postgresql_url})) as moved:
        assert contents(moved) == contents(install)
        assert ingest_articles(moved, newsroom(each=13), NOON).added == 5
        accounts.create(moved, "bob", "correct horse")
    with pytest.raises(InputError, match="in use"):
        backups.move(install, postgresql_url)


def test_a_rebuild_gives_the_same_edition(install):
    before = edition(install, "ann")
    install.learner.rebuild()
    assert edition(install, "ann") == before


def test_the_doctor_passes_a_sound_install_and_names_a_missing_encoder(install, tmp_path):
    assert all(finding.ok for finding in examine(install.settings))
    broken = install.settings.model_copy(update={"encoder": str(tmp_path)})
    assert [finding.part for finding in examine(broken) if not finding.ok] == ["encoder"]
