import pytest

from mynews.domain.times import now
from mynews.service.intake.ingest import ingest_articles
from tests.api.conftest import address, api, key
from tests.support.news import newsroom

__all__ = ["address", "api", "key"]


@pytest.fixture
def stocked(install):
    ingest_articles(install, newsroom(each=3, at=now()), now())
    install.analysis.analyse_pending()
