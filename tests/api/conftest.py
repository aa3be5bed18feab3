import httpx2
import pytest

from mynews.service.people import keys
from tests.support.serving import serving


@pytest.fixture
def address(install):
    with serving(install) as running:
        yield running


@pytest.fixture
def key(install):
    return keys.create(install, "test")


@pytest.fixture
def api(address, key):
    headers = {"Authorization": f"Bearer {key}"}
    with httpx2.Client(base_url=f"{address}/api/v1", headers=headers, timeout=30) as client:
        yield client
