import pytest

from mynews.settings import Settings
from tests.support import mail_servers
from tests.support.mail_servers import SmtpServer, trust_the_servers


@pytest.fixture(autouse=True)
def _trust(monkeypatch, tmp_path):
    trust_the_servers(monkeypatch, tmp_path)


@pytest.fixture
def smtp():
    with SmtpServer() as server:
        yield server


@pytest.fixture
def settings(settings, smtp):
    return Settings(**settings.model_dump() | smtp.settings)


@pytest.fixture(scope="session")
def new_inbox():
    with mail_servers.dovecot() as make:
        yield make


@pytest.fixture
def inbox(new_inbox):
    return new_inbox()
