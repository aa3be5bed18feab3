import html
import re

from fastapi.testclient import TestClient

from examples.publisher_site import create_site


def test_the_example_site_reports_impressions_and_clicks_and_keeps_its_key(api, address, key):
    api.post("/articles", json=[{"id": "a/1", "title": "<b>Ferry</b> strike"}])
    browser = TestClient(create_site(address, key))
    front = browser.get("/").text
    assert "&lt;b&gt;Ferry&lt;/b&gt; strike" in front
    assert key not in front
    browser.get(html.unescape(re.search(r'href="(/open.*?)"', front)[1])).raise_for_status()
    shown, read = api.get(f"/users/{browser.cookies['visitor']}/events").json()["items"]
    assert (shown["type"], read["type"]) == ("shown", "read")
    assert shown["request_id"] == read["request_id"]
    assert "Ferry" not in browser.get("/").text
