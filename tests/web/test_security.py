import pytest

from mynews.service.install import Install
from mynews.service.reading import marking
from mynews.web.cookies import csrf_token
from tests.support.feeds import item, rss
from tests.support.pages import PASSWORD, Visitor, headlines, notice, parsed, text


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:80", "news.localhost"])
def test_loopback_names_are_answered(install, host):
    assert Visitor(install).get("/login", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "[", ""])
def test_another_name_is_refused_and_told_the_setting(install, host):
    response = Visitor(install).get("/login", headers={"Host": host})
    assert response.status_code == 400
    assert "MYNEWS_HOSTS" in response.text


def test_a_name_in_the_settings_is_answered(settings):
    with Install(settings.model_copy(update={"hosts": ("News.Example",)})) as install:
        assert Visitor(install, address="http://news.example:81").get("/login").status_code == 200


def test_pages_run_nothing_inline_and_send_no_referrer(ann):
    for address in ["/", "/missing"]:
        response = ann.get(address)
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert "http" not in policy
        assert response.headers["Referrer-Policy"] == "no-referrer"
        assert not parsed(response).xpath("//style | //script[not(@src)] | //*[@style]")


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_session_cookie_is_hidden_from_scripts_and_other_sites(install, ann, scheme):
    visitor = Visitor(install, address=f"{scheme}://localhost")
    [token] = visitor.page("/login").xpath("//input[@name = 'csrf']/@value")
    before = dict(visitor.cookies)
    form = {"csrf": token, "name": "ann", "password": PASSWORD}
    cookie = visitor.post("/login", data=form, follow_redirects=False).headers.get_list(
        "Set-Cookie"
    )[0]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert ("Secure" in cookie) == cookie.startswith("__Host-") == (scheme == "https")
    assert dict(visitor.cookies) != before


def test_a_form_without_this_browsers_token_is_refused(install, ann, ids):
    for token in ["", "é", csrf_token(""), csrf_token("another browser's")]:
        response = ann.post("/feedback", data={"csrf": token, "id": ids["ferry"], "verb": "star"})
        assert response.status_code == 403
        assert not marking.marks(install, "ann", [ids["ferry"]])[ids["ferry"]].starred


def test_a_form_from_another_site_is_refused_even_with_the_token(ann):
    ann.headers["Sec-Fetch-Site"] = "same-site"
    assert ann.submit("/editions").status_code == 403


def test_another_sites_form_cannot_replace_the_session(install):
    assert "Set-Cookie" not in Visitor(install).post("/logout").headers


def test_redirects_stay_on_this_site(ann, ids):
    for back in [
        "//other.example",
        "https://other.example",
        "/\\other.example",
        "/\t/other.example",
    ]:
        answers = [
            ann.submit("/feedback", id=ids["ferry"], verb="star", back=back),
            ann.get("/login", params={"next": back}),
        ]
        assert [answer.history[0].headers["Location"] for answer in answers] == ["/", "/"]


def test_a_planted_notice_is_not_shown(ann):
    ann.cookies.set("mynews-notice", "eyJ0ZXh0IjoiSGVsbG8ifQ.0123", domain="localhost.local")
    assert notice(ann.page("/")) == ""


def test_only_the_readers_own_visit_is_a_read(install, ann, ids):
    for headers in [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "same-origin", "Sec-Purpose": "prefetch;prerender"},
        {"Sec-Fetch-Site": "same-origin", "X-Moz": "prefetch"},
        {"Sec-Fetch-Site": "same-origin", "Sec-Fetch-Dest": "image"},
        {},  # plain http, where only the missing strict cookie shows another site
    ]:
        ann.get("/article", params={"id": ids["ferry"]}, headers=headers)
        assert not marking.marks(install, "ann", [ids["ferry"]])[ids["ferry"]].read, headers


def test_a_visit_over_plain_http_is_a_read(install, ann, ids):
    visitor = Visitor(install)
    visitor.press(visitor.page("/login"), "Log in", name="ann", password=PASSWORD)
    visitor.get("/article", params={"id": ids["ferry"]})
    assert headlines(visitor.page("/history")) == ["Ferry crews strike over winter timetable"]


def test_images_stay_out_until_they_are_asked_for(ann, publisher):
    picture = item("Otters", guid="1", summary='<p>Seen.<img src="https://img.example/o.jpg"></p>')
    ann.submit("/feeds", address=publisher.serve("/otters", rss(picture)))
    page = ann.open(ann.page("/latest"), "Otters")
    assert "Seen." in text(page)
    assert not page.xpath("//main//img")
    [address] = page.xpath("//a[. = 'Load images']/@href")
    assert "img.example" not in ann.get(address, headers={"Sec-Fetch-Site": "cross-site"}).text
    asked = ann.get(address, headers={"Sec-Fetch-Site": "same-origin"})
    assert parsed(asked).xpath("//main//img/@src") == ["https://img.example/o.jpg"]
    assert asked.headers["Content-Security-Policy"].endswith("https: http:")


def test_a_strange_address_gets_a_page_and_breaks_nothing(ann):
    for address in [
        "/article?id=%00",
        "/article",
        f"/feeds/{10**30}",
        f"/editions/{2**63 - 1}",
        f"/latest?feed={2**63 - 1}",
        "/latest?after=nonsense",
        "/search?q=%22%28%2A+OR",
        "/static/0/..%2Fapp.py",
    ]:
        response = ann.get(address)
        assert response.status_code in (200, 404, 422), address
        assert parsed(response).xpath("//h1")
