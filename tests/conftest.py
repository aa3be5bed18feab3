import os
from contextlib import nullcontext

import pytest

from mynews.service.install import Install
from mynews.settings import Settings
from tests.support import postgresql
from tests.support.feeds import LOOPBACK


@pytest.fixture(autouse=True)
def _own_home(monkeypatch, tmp_path):
    """No test sees the developer's settings or touches their install."""
    for name in [name for name in os.environ if name.startswith("MYNEWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MYNEWS_HOME", str(tmp_path / "home"))


@pytest.fixture
def postgresql_url():
    with postgresql.empty_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"] if postgresql.SERVER else ["sqlite"])
def settings(request, tmp_path):
    """Every test that has an install runs on each database."""
    database = postgresql.empty_database() if request.param == "postgresql" else nullcontext("")
    with database as url:
        home = tmp_path / "home"
        yield Settings(home=home, database_url=url, encoder="lexical", fetch_allow=LOOPBACK)


@pytest.fixture
def install(settings):
    with Install(settings) as opened:
        yield opened
