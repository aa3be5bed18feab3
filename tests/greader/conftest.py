import pytest

from tests.support.phones import Phone
from tests.support.readers import sign_up
from tests.support.serving import serving


@pytest.fixture
def address(install):
    sign_up(install, "ann", "bob")
    with serving(install) as running:
        yield running


@pytest.fixture
def phone(address):
    with Phone(address) as client:
        client.log_in("ann")
        yield client


@pytest.fixture
def stranger(address):
    with Phone(address) as client:
        yield client
