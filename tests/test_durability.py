import resource

import pytest

from mynews.domain.articles import Article
from mynews.errors import StoreError
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.settings import Settings
from tests.support import kills
from tests.support.news import NOON, edition, newsroom


@pytest.mark.parametrize("kind", kills.WORK)
def test_a_kill_loses_nothing_that_was_acknowledged(tmp_path, kind):
    acknowledged = kills.survive(tmp_path, kind, kills=3)
    assert acknowledged >= 3 or kind == "migration"


def test_a_full_disk_refuses_the_write_and_the_install_carries_on(tmp_path):
    large = [Article("large", "Annual report", body="x " * 450_000)]
    with Install(Settings(home=tmp_path, encoder="lexical")) as install:
        ingest_articles(install, newsroom(each=1), NOON)
        before, unlimited = edition(install, "ann"), resource.getrlimit(resource.RLIMIT_FSIZE)
        full = max(file.stat().st_size for file in tmp_path.iterdir())
        resource.setrlimit(resource.RLIMIT_FSIZE, (full, unlimited[1]))
        try:
            with pytest.raises(StoreError, match="disk"):
                ingest_articles(install, large, NOON)
            assert edition(install, "ann") == before
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
        ingest_articles(install, large, NOON)
        assert len(list(every_article(install))) == 6
