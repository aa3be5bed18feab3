import pytest

from mynews.settings import Settings
from tests.support.feeds import LOOPBACK


@pytest.fixture
def settings(tmp_path):
    """SQLite alone: processes are slow to start, and the commands hold no SQL."""
    return Settings(home=tmp_path / "home", encoder="lexical", fetch_allow=LOOPBACK)
