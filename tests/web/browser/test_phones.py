"""The pages on a small phone."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from mynews.domain.articles import Article, Item, Sentence
from mynews.domain.times import now
from mynews.service import articles
from mynews.service.intake import ingest
from mynews.service.people import logins
from mynews.service.reading import preferences
from tests.support.browsers import button
from tests.support.feeds import item, rss
from tests.support.pages import Visitor
from tests.support.readers import sign_up
from tests.support.serving import serving
from tests.support.threads import front_page, regroup

PHONE = {"width": 375, "height": 667}
HEADLINE = (
    "Dockers at Valmere walk out over the port’s plan for twelve driverless cranes, "
    "as talks break down"
)
SENTENCES = [
    f"Some {n},400 dockers stopped work on Monday at all four gates of the port." for n in "123"
]


def log_in(page, address, secret):
    page.context.add_cookies([{"name": "mynews", "value": secret, "url": address}])


@pytest.fixture
def items(install):
    """Five stories in two sections, with three-line headlines and three-sentence briefs."""
    sign_up(install, "ann")
    text = " ".join(SENTENCES)
    posted = [
        Article(f"a{n}", HEADLINE, text, source="The Bugle", published=now()) for n in range(5)
    ]
    ingest.ingest_articles(install, posted, now())
    reason = "You read six reports on “Dockers at the port of Valmere” this week."
    return [
        Item(
            articles.article(install, "ann", article.id),
            1.0,
            reason,
            update=True,
            section="Top stories" if article.id < "a2" else "Following",
            brief=tuple(Sentence(sentence, article.id, new=True) for sentence in SENTENCES),
        )
        for article in posted
    ]


def test_three_stories_fit_the_first_screen_and_each_opens_in_full(install, items, page):
    front_page(install, items)
    page.set_viewport_size(PHONE)
    with serving(install) as address:
        log_in(page, address, logins.start(install, "ann"))
        page.goto(address)
        third, menu = page.locator(".card").nth(2), page.locator(".sections")
        box = third.bounding_box()
        assert box["y"] + box["height"] <= menu.bounding_box()["y"]
        third.locator("summary").click()
        assert third.locator(".brief").evaluate("p => p.scrollHeight === p.clientHeight")
        expect(button(third, "Less like this")).to_be_visible()


@pytest.mark.parametrize("script", [True, False], ids=["with the script", "without"])
def test_a_picture_that_fails_leaves_no_hole(install, items, browser, publisher, script):
    broken = replace(items[1].article, image=publisher.url("/missing.png"))
    ingest.ingest_articles(install, [broken], now())
    front_page(install, items)
    preferences.change(install, "ann", images=True)
    context = browser.new_context(viewport=PHONE, java_script_enabled=script)
    with serving(install) as address, context:
        log_in(page := context.new_page(), address, logins.start(install, "ann"))
        page.goto(address, wait_until="networkidle")
        plain, pictured = (page.locator(".headline").nth(n).bounding_box() for n in (2, 1))
    assert "/missing.png" in [request.path for request in publisher.requests]
    assert pictured["width"] >= plain["width"] - 12


def test_long_names_do_not_overflow(install, page, publisher):
    name = "Donaudampfschifffahrtsgesellschaftskapitaenswitwenrente"
    reader = Visitor(install).signed_up(name[:40])
    entries = [
        item(f"{name} {n}", link=f"https://{name}.example/{n}", summary=name * 2, published=now())
        for n in range(2)
    ]
    feed = publisher.serve(f"/{name}", rss(*entries, title=name * 2))
    reader.submit("/feeds", address=feed, folder=name)
    reader.submit("/interests/describe", sentence=name)
    reader.submit("/interests/rules", kind="word-rule", text=name, effect="always")
    logins.start(install, name[:40], logins.TokenKind.CLIENT, name)
    install.analysis.analyse_pending()
    lead, other = [a for a in articles.every_article(install) if a.url]
    regroup(install, [lead.id, other.id], story=lead.id, thread=lead.id)
    brief = (Sentence(other.summary, other.id),)
    front_page(install, [Item(lead, 1.0, name, (other,), section=name, brief=brief)], name[:40])
    reader.submit("/following", id=lead.id, stance="follow")
    page.set_viewport_size({"width": 320, "height": 667})
    overflowing = """() => {
        document.querySelectorAll("details").forEach(details => details.open = true);
        const clips = (e) =>
            e && (getComputedStyle(e).overflowX != "visible" || clips(e.parentElement));
        return [...document.querySelectorAll("main *")]
            .filter(e => e.getBoundingClientRect().right > innerWidth && !clips(e.parentElement))
            .map(e => e.outerHTML.slice(0, 60)).slice(0, 3)
            .concat(document.documentElement.scrollWidth > innerWidth ? ["the page"] : []);
    }"""
    with serving(install) as address:
        log_in(page, address, reader.cookies["mynews"])
        found = {}
        for path in (
            *(f"/{view}?id={lead.id}" for view in ("article", "thread", "why")),
            *("/", "/editions", "/following", "/history", f"/search?q={name}", "/settings"),
            *("/latest?feed=1&all=1", f"/latest?folder={name}", "/feeds", "/feeds/1", "/welcome"),
            *("/interests", f"/interests?text={name}", f"/interests?kind=source-rule&text={name}"),
        ):
            assert page.goto(address + path).ok
            found[path] = page.evaluate(overflowing)
    assert not any(found.values()), str(found)
