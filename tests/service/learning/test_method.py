"""Processes of one install that are given different encoders or taxonomies."""

import pytest

from mynews.errors import SetupError
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.store import documents
from tests.support.commands import run, started
from tests.support.news import NOON, newsroom

TAXONOMY = '[{0}]\nexamples = ["All about {0}"]\n'


@pytest.fixture
def other(settings, tmp_path):
    """The same install, with another taxonomy."""
    (file := tmp_path / "taxonomy.toml").write_text(TAXONOMY.format("boats"))
    return settings.model_copy(update={"taxonomy": file})


def pending(install):
    with install.database.read() as db:
        return documents.count_pending(db)


def test_a_command_cannot_change_the_method_under_a_running_server(install, other, monkeypatch):
    ingest_articles(install, newsroom(each=1), NOON)
    with started(install.settings, "serve", "--no-refresh"):
        with Install(other) as command, pytest.raises(SetupError, match="A running server"):
            command.analysis.analyse_pending()
        monkeypatch.setenv("MYNEWS_TAXONOMY", str(other.taxonomy))
        assert "A running server" in run(other, "serve", "--port", "0", timeout=60).stderr
        assert ingest_articles(install, newsroom(each=2), NOON).added == 5
        assert pending(install) == 0
    with Install(other) as command:
        assert command.analysis.analyse_pending() == 10


def test_a_server_goes_on_after_its_taxonomy_file_is_edited(other):
    with Install(other) as server, server.analysis.method.held():
        ingest_articles(server, newsroom(each=1), NOON)
        other.taxonomy.write_text(TAXONOMY.format("bees"))
        with Install(other) as command:
            command.analysis.analyse_pending()
        ingest_articles(server, newsroom(each=2), NOON)
        assert pending(server) == 0
