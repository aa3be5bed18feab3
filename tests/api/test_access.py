import re

import httpx2

from mynews.domain.scopes import Scope
from mynews.service.people import keys


def statuses(address, key=None):
    """The status of every route that the OpenAPI document lists."""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    with httpx2.Client(base_url=address, headers=headers) as client:
        return {
            path: client.request(method, re.sub(r"\{.*?\}", "x", path)).status_code
            for path, methods in client.get("/openapi.json").json()["paths"].items()
            for method in methods
        }


def test_only_the_health_check_needs_no_key(address):
    for key in (None, "wrong"):
        answered = statuses(address, key)
        assert answered.pop("/healthz") == 200
        assert set(answered.values()) == {401}


def test_a_narrowed_key_reaches_only_its_scope(address, install):
    answered = statuses(address, keys.create(install, "tracker", [Scope.EVENTS]))
    assert [path for path, status in answered.items() if status != 403] == [
        "/api/v1/events",
        "/healthz",
    ]


def test_a_revoked_key_fails_on_the_next_request(api, install):
    assert api.get("/trending").status_code == 200
    keys.revoke(install, "test")
    assert api.get("/trending").status_code == 401


def test_a_key_is_stored_only_as_a_hash(install, key):
    assert key not in repr(keys.listing(install))


def test_metrics_count_requests_without_naming_users(api, address):
    api.get("/users/zephyrine/recommendations")
    text = api.get(f"{address}/metrics").text
    assert 'mynews_request_seconds_count{route="recommendations",status="200"} 1.0' in text
    assert "zephyrine" not in text
