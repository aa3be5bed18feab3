import httpx2
import pytest

from mynews.server import app
from mynews.service.install import Install
from mynews.service.people import keys
from tests.support.serving import serving


@pytest.mark.parametrize("body", [b" " * 2000, [b" " * 500] * 4], ids=["declared", "chunked"])
def test_a_body_past_the_limit_is_refused(install, monkeypatch, body):
    monkeypatch.setattr(app, "REQUEST_BYTES", 1000)
    headers = {"Authorization": f"Bearer {keys.create(install, 'test')}"}
    with serving(install) as address:
        refusal = httpx2.post(f"{address}/api/v1/events", content=body, headers=headers)
    assert refusal.status_code == 413


def test_requests_past_the_rate_are_told_when_to_retry(settings):
    slow = settings.model_copy(update={"request_rate": 0.3})
    with Install(slow) as install, serving(install) as address, httpx2.Client() as client:
        answers = [client.get(f"{address}/healthz") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 11
