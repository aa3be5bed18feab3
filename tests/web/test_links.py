"""Every link that a page draws opens."""

import json
from datetime import timedelta
from urllib.parse import urldefrag, urljoin

import pytest

from mynews.domain.articles import Article
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.service import recommend
from mynews.service.intake import imports, subscribe
from mynews.service.intake.ingest import ingest_articles
from mynews.service.reading import browse
from mynews.service.upkeep.retention import prune
from mynews.store import retention
from tests.support.feeds import item, rss
from tests.support.pages import HEADLINES, Visitor, parsed
from tests.support.readers import ids_by_title

OWN_VISIT = {"Sec-Fetch-Site": "same-origin"}


def reports(outlet):
    """Another outlet's report of the ferry strike, and two stories of its own."""
    summary = f"{HEADLINES['ferry']}, it was learned today."
    titles = (f"{HEADLINES['ferry']} again", f"{outlet} allotment prize", f"{outlet} choir tours")
    return rss(
        *(
            item(title, link=f"https://{outlet}.example/{n}", summary="" if n else summary)
            for n, title in enumerate(titles)
        ),
        title=outlet,
    )


@pytest.fixture
def readers(install, ann, publisher, monkeypatch):
    """Two readers with imported stars, a dropped feed, typed interests, and missing articles."""
    bob = Visitor(install).signed_up("bob")
    bob.submit("/feeds", address=publisher.url("/harbour"))
    for name, reader in (("ann", ann), ("bob", bob)):
        for feed in (f"{name}post", f"{name}mail"):
            reader.submit(
                "/feeds", address=publisher.serve(f"/{feed}", reports(feed)), folder="A/B"
            )
        star = {"title": f"Old star of {name}", "url": "https://old.example/1", "starred": True}
        imports.import_file(install, name, json.dumps({"entries": [star]}).encode(), now())
        reader.submit("/interests/describe", sentence="Wooden boats")
        reader.submit("/interests/documents", {"documents": ("a.txt", "Bees")}, name="Honey")
        install.analysis.analyse_pending()
        reader.get("/")
        ids = ids_by_title(install)
        reader.submit("/feedback", id=ids[f"{name}mail choir tours"], verb="star")
        reader.submit("/feedback", id=ids[f"{name}mail allotment prize"], verb="open")
        kept, dropped = (
            subscribe.subscription_at(install, name, publisher.url(f"/{name}{kind}")).number
            for kind in ("post", "mail")
        )
        strike = browse.page(install, name, Selection(feed=kept)).articles[-1]
        for verb in ("star", "separate"):
            reader.submit("/feedback", id=strike.id, verb=verb)
        reader.submit(f"/feeds/{dropped}/remove")
        reader.submit("/editions")
    monkeypatch.setattr(retention, "NEWEST_KEPT", 2)
    assert prune(install, now() + timedelta(days=100))
    return ann, bob


def crawl(reader):
    """The status of every address on this site that a page links to."""
    queue = ["/", "/search?q=ferry", "/search?q=old+star&by=meaning", "/welcome"]
    statuses = {}
    while queue:
        if (address := queue.pop()) in statuses:
            continue
        answer = reader.get(address, headers=OWN_VISIT)
        statuses[address] = answer.status_code
        if "text/html" in answer.headers["content-type"]:
            links = parsed(answer).xpath("//a/@href | //link/@href | //script/@src")
            whole = (urldefrag(urljoin(address, link)).url for link in links)
            queue += [link for link in whole if link.startswith("/")]
    return statuses


def test_every_link_opens_for_both_readers(readers):
    for reader in readers:
        statuses = crawl(reader)
        assert {address for address, status in statuses.items() if status != 200} == set()
        paths = {address.partition("?")[0] for address in statuses}
        assert paths >= {"/article", "/why", "/thread", "/starred", "/interests", "/feeds/1"}
        assert any("id=interest-" in address for address in statuses)


def test_a_visit_that_fails_is_not_a_read(install, ann, ids, monkeypatch):
    monkeypatch.setattr(recommend, "related", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ann.get(f"/article?id={ids['comet']}", headers=OWN_VISIT)
    assert browse.page(install, "ann", Selection(read=True)).articles == []


def test_no_page_shows_an_article_before_it_is_out(install, ann):
    ingest_articles(
        install,
        [
            Article("out", "Rovers win the cup final", published=now()),
            Article("later", "Rovers win the cup final: embargoed", published=now() + timedelta(1)),
        ],
        now(),
    )
    assert "embargoed" not in ann.get("/story?id=out").text
    assert ann.get("/article?id=later").status_code == 404
