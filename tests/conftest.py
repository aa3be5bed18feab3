import os

import pytest

from mynews.service.install import Install
from mynews.settings import Settings
from tests.support.feeds import LOOPBACK


@pytest.fixture(autouse=True)
def _own_home(monkeypatch, tmp_path):
    """No test sees the developer's settings or touches their install."""
    for name in [name for name in os.environ if name.startswith("MYNEWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MYNEWS_HOME", str(tmp_path / "home"))


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home", encoder="lexical", fetch_allow=LOOPBACK)


@pytest.fixture
def install(settings):
    with Install(settings) as opened:
        yield opened
