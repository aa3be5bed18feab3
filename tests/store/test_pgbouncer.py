"""Behind a pooler in transaction mode, each transaction may get a different session."""

from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from mynews.service import feedback
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import keys
from mynews.service.upkeep import backups
from mynews.settings import Settings
from tests.support.news import NOON, edition, newsroom, reads
from tests.support.pgbouncer import pooled
from tests.support.serving import serving


@pytest.fixture
def settings(postgresql_url, tmp_path):
    with pooled(postgresql_url) as url:
        yield Settings(home=tmp_path / "home", database_url=url, encoder="lexical")


def test_every_request_is_answered(install):
    ingest_articles(install, newsroom(), NOON)
    headers = {"Authorization": f"Bearer {keys.create(install, 'site')}"}
    with (
        serving(install) as address,
        httpx2.Client(base_url=f"{address}/api/v1", headers=headers, timeout=60) as api,
        ThreadPoolExecutor(8) as threads,
    ):
        answers = threads.map(api.get, [f"/users/{n}/recommendations" for n in range(60)])
        assert [answer.status_code for answer in answers] == [200] * 60


def test_replicas_write_at_once_and_agree(install):
    ingest_articles(install, newsroom(), NOON)

    def record(replica, subject):
        return sum(feedback.record(replica, [read]) for read in reads("ann", subject, 10))

    with Install(install.settings) as other, ThreadPoolExecutor() as threads:
        assert list(threads.map(record, [install, other], ["chess", "space"])) == [10, 10]
        assert edition(other, "ann") == edition(install, "ann") != []


def test_a_backup_is_made_and_restored(install, tmp_path):
    ingest_articles(install, newsroom(), NOON)
    before = list(every_article(install))
    backups.backup(install, tmp_path / "backup.db")
    ingest_articles(install, newsroom(each=13), NOON)
    backups.restore(install, tmp_path / "backup.db")
    assert list(every_article(install)) == before
