"""Installs under base paths of one host, behind a real nginx."""

import re
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path
from urllib.parse import urldefrag, urljoin

import httpx2
import pytest
from fastapi.routing import iter_route_contexts
from lxml import etree

from mynews.domain.articles import Article
from mynews.domain.experiments import PlannedVariant
from mynews.domain.times import now
from mynews.errors import SetupError
from mynews.service.experiments import lifecycle
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import accounts, keys
from mynews.settings import Settings, load_settings
from mynews.web.app import Access, create_app
from mynews.web.base_path import BasePathExtension
from tests.support.feeds import LOOPBACK, FeedServer
from tests.support.nginx import Nginx
from tests.support.pages import PASSWORD, harbour_feed, notice, parsed
from tests.support.phones import EDITION, Phone
from tests.support.serving import serving

# It begins as the paths /feeds and /feedback do, which must not be taken for it.
BASE = "/feed"
PATHS = (BASE, "/two/deep", "")
WEB = Path(str(files("mynews.web")))
NOT_ADDRESSES = {"value", "data-key"}
"""Forms send `back` and `next` from the site's root, and "/" is the key for Search."""


@pytest.fixture(scope="module")
def installs(tmp_path_factory):
    with ExitStack() as stack:
        opened = {}
        for path in PATHS:
            home = tmp_path_factory.mktemp("home")
            chosen = Settings(home=home, encoder="lexical", fetch_allow=LOOPBACK, base_path=path)
            opened[path] = stack.enter_context(Install(chosen))
            accounts.create(opened[path], "ann", PASSWORD)
        yield opened


@pytest.fixture(scope="module")
def nginx(installs, tmp_path_factory):
    with ExitStack() as stack:
        upstreams = {path: stack.enter_context(serving(each)) for path, each in installs.items()}
        yield stack.enter_context(Nginx(tmp_path_factory.mktemp("nginx"), upstreams).running())


class Browser(httpx2.Client):
    def __init__(self, nginx):
        super().__init__(
            base_url=nginx.address, verify=nginx.trust, follow_redirects=True, timeout=30
        )

    def submit(self, page, action, **typed):
        """Send the form of a page, with what the page put in it."""
        form = parsed(page).xpath("//form[@action = $action]", action=action)[0]
        return self.post(form.action, data=dict(form.form_values()) | typed)

    def log_in(self, path, page="/"):
        return self.submit(self.get(path + page), f"{path}/login", name="ann", password=PASSWORD)


@pytest.fixture(scope="module")
def ann(installs, nginx):
    with Browser(nginx) as browser, FeedServer() as publisher:
        feeds = browser.log_in(BASE, "/feeds")
        address = publisher.serve("/harbour", harbour_feed())
        browser.submit(feeds, f"{BASE}/feeds", address=address, folder="Local")
        installs[BASE].analysis.analyse_pending()
        browser.get(f"{BASE}/")
        yield browser


def addresses_in(page):
    """Each attribute that is an address on this host, and whether a browser would GET it."""
    for element in parsed(page).iter(etree.Element):
        for name, value in element.items():
            if name not in NOT_ADDRESSES and value.startswith(("/", str(page.url.join("/")))):
                yield urldefrag(urljoin(str(page.url), value)).url, name in ("href", "src")


def test_no_page_has_an_address_that_leaves_the_base_path(installs, nginx, ann):
    site = f"{nginx.address}{BASE}/"
    routes = iter_route_contexts(create_app(installs[BASE], Access()).routes)
    plain = [route.path for route in routes if "GET" in route.methods and "{" not in route.path]
    queue, visited = [site + path[1:] for path in (*plain, "/search?q=ferry")], set()
    starts = set(queue)
    while queue:
        if (address := queue.pop()) in visited:
            continue
        visited.add(address)
        page = ann.get(address)
        assert str(page.url).startswith(site), address
        assert page.status_code == 200 or address in starts, address
        if "text/html" in page.headers["content-type"]:
            found = list(addresses_in(page))
            assert [each for each, _ in found if not each.startswith(site)] == [], address
            queue += [each for each, is_link in found if is_link]
    for expected in ("article?id=", "thread?id=", "feeds/1", "editions/1", "static/"):
        assert any(address.startswith(site + expected) for address in visited)


def test_the_results_of_experiments_stay_under_the_base_path(installs, nginx):
    key = keys.create(installs[BASE], "editor")
    lifecycle.start(installs[BASE], "front", [PlannedVariant("default"), PlannedVariant("tree")])
    with Browser(nginx) as editor:
        form = editor.get(f"{BASE}/experiments/front")
        page = editor.submit(form, f"{BASE}/experiments", key=key)
    assert (page.status_code, page.url.path) == (200, f"{BASE}/experiments/front")
    assert all(each.startswith(f"{nginx.address}{BASE}/") for each, _ in addresses_in(page))


@pytest.mark.parametrize("file", sorted(WEB.rglob("*.html")), ids=lambda file: file.name)
def test_no_template_has_an_address_that_the_base_path_misses(file):
    """A crawl does not reach every state of every page."""
    compiled = BasePathExtension.preprocess(None, file.read_text(), file.name)
    missed = re.findall(r"""\s([\w-]+)=(?:["']?/|"\{\{ (?:link\(|assets\[|here\b))""", compiled)
    assert set(missed) <= NOT_ADDRESSES
    assert not re.search(r"""\s(href|src|action)=("\{%|')""", compiled)


@pytest.mark.parametrize("file", sorted(WEB.glob("static/*")), ids=lambda file: file.name)
def test_no_static_file_has_an_address_from_the_hosts_root(file):
    assert not re.search(r"""(["'`]|url\()/[a-z]""", file.read_text())


def test_the_manifest_starts_at_the_base_path(nginx, ann):
    address = nginx.address + parsed(ann.get(f"{BASE}/")).xpath("//*[@rel='manifest']/@href")[0]
    manifest = ann.get(address).json()
    assert {urljoin(address, manifest[name]) for name in ("start_url", "scope")} == {
        f"{nginx.address}{BASE}/"
    }
    assert ann.get(urljoin(address, manifest["icons"][0]["src"])).status_code == 200


def test_a_login_and_a_form_and_its_undo_return_to_their_page(nginx):
    with Browser(nginx) as browser:
        page = browser.log_in("/two/deep", "/interests?a=b")
        assert page.url.raw_path == b"/two/deep/interests?a=b"
        rules = "/two/deep/interests/rules"
        page = browser.submit(page, rules, kind="word-rule", text="golf", effect="never")
        assert notice(parsed(page)).startswith("Rule saved.")
        [undo] = parsed(page).xpath("//*[@id='notices']//form")
        assert browser.post(undo.action, data=dict(undo.fields)).url.path == "/two/deep/interests"
        assert browser.get("/two/deep").url.path == "/two/deep/welcome"


def test_text_that_looks_like_an_address_is_left_alone(installs, ann):
    title = 'Write <a href="/latest"> or src="/a.png"'
    html = '<p><code> href="/latest"</code> <a href="https://a.example/latest">a</a></p>'
    ingest_articles(installs[BASE], [Article("markup", title, html=html)], now())
    page = parsed(ann.get(f"{BASE}/article?id=markup"))
    assert page.findtext(".//h1") == title
    assert page.findtext(".//code") == ' href="/latest"'
    assert page.xpath("//*[@class='prose']//@href") == ["https://a.example/latest"]


def test_installs_on_one_host_do_not_share_logins(nginx):
    def logged_in():
        return [path for path in PATHS if "login" not in browser.get(f"{path}/feeds").url.path]

    with Browser(nginx) as browser:
        for count, path in enumerate(PATHS, 1):
            browser.log_in(path)
            assert logged_in() == list(PATHS[:count])
        assert ".feed" not in browser.get("/two/deep/").request.headers["cookie"]
        browser.submit(browser.get(f"{BASE}/settings"), f"{BASE}/logout")
        assert logged_in() == list(PATHS[1:])


def test_the_api_is_where_its_document_says(installs, ann):
    document = ann.get(f"{BASE}/openapi.json").json()
    assert document["servers"] == [{"url": BASE}]
    key = {"Authorization": f"Bearer {keys.create(installs[BASE], 'site')}"}
    article = {"id": "a/b", "title": "An id with a slash"}
    assert ann.post(f"{BASE}/api/v1/articles", json=[article], headers=key).is_success
    assert ann.get(f"{BASE}/api/v1/articles/a%2Fb/related", headers=key).is_success
    assert ann.get(f"{BASE}/healthz").json() == {"status": "ready"}


@pytest.mark.parametrize("preset", ["", "/api/greader.php"])
def test_an_app_syncs_and_its_links_come_back(nginx, ann, preset):
    with Phone(f"{nginx.address}{BASE}{preset}") as phone:
        phone.log_in("ann")
        body = phone.items(EDITION)[0]["summary"]["content"]
    vote = re.search(r'href="([^"]+/link/like[^"]+)"', body)[1].replace("&amp;", "&")
    assert vote.startswith(f"{nginx.address}{BASE}/reader/")
    assert "noted" in ann.post(vote).text


@pytest.mark.parametrize("form", ["/settings/atom", "/settings/stars"])
def test_a_private_feed_is_where_settings_says(nginx, ann, form):
    ann.submit(ann.get(f"{BASE}/latest?all=1"), f"{BASE}/feedback", verb="star")
    page = ann.submit(ann.get(f"{BASE}/settings"), BASE + form)
    [address] = parsed(page).xpath("//input[@readonly]/@value")
    feed = ann.get(address).text
    assert "<entry>" in feed
    assert set(re.findall(rf"{nginx.address}(/\w*)", address + feed)) == {BASE}


def test_a_proxy_that_strips_the_path_is_told_so(installs):
    with serving(installs[BASE]) as address:
        answer = httpx2.get(f"{address}/feeds")
    assert answer.status_code == 404
    assert f"MyNews is at {BASE}/" in answer.text


@pytest.mark.parametrize(("given", "meant"), [("/", ""), ("news/", "/news"), ("/a/b.c", "/a/b.c")])
def test_slashes_around_the_setting_do_not_matter(given, meant):
    assert load_settings(base_path=given).base_path == meant


@pytest.mark.parametrize(
    "given", ["https://a.example/news", "/a b", "/..", "/a//b", "/é", "a" * 100]
)
def test_a_setting_that_is_not_a_plain_path_is_refused(given):
    with pytest.raises(SetupError, match=r"base_path.*such as /news"):
        load_settings(base_path=given)
