import time
from dataclasses import replace
from datetime import timedelta

import pytest
from lxml import etree, html

from mynews.domain.articles import Article
from mynews.domain.events import EventType
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.service import recommend
from mynews.service.intake import ingest
from mynews.service.people import logins
from mynews.service.reading import editions, marking, syncing
from mynews.store import editions as stored_editions
from tests.support import ferry
from tests.support.news import NOON, hours
from tests.support.phones import EDITION, READ, STARRED
from tests.support.readers import events_of, follow, post, seen_positions, stories
from tests.support.threads import DEAL, edition_of, strike

ATOM = {"": "http://www.w3.org/2005/Atom"}


@pytest.fixture
def wire(install):
    return f"feed/{follow(install, 'ann', 'wire', stories(at=now()), at=now())}"


@pytest.fixture
def feed_url(install, address):
    return f"{address}/reader/edition/{logins.new_feed_token(install, 'ann')}"


def ranked(install):
    return [item.article for item in editions.current(install, "ann", now()).items]


def entries_at(client, url):
    return etree.fromstring(client.get(url).raise_for_status().content).findall("entry", ATOM)


def links_in(body):
    return {link.text: link.get("href") for link in html.fromstring(body).iter("a")}


def test_sorting_by_date_gives_the_rank_order_and_no_date_is_in_the_future(install, phone, wire):
    items = phone.items(EDITION)
    for date in ("published", "crawlTimeMsec", "timestampUsec"):
        by_date = sorted(items, key=lambda item, date=date: int(item[date]))[::-1]
        assert [item["title"] for item in by_date] == [a.title for a in ranked(install)]
    assert items[0]["published"] <= time.time()
    first = editions.current(install, "ann", now()).items[0]
    text = html.fromstring(items[0]["summary"]["content"]).text_content()
    for fact in (first.reason, first.article.source, f"{first.article.published:%d %b %Y}"):
        assert fact in text


def test_an_edition_is_sent_when_its_text_is_fetched_and_only_once(install, phone, wire):
    phone.ids(EDITION)
    assert events_of(install, "ann", "shown") == []
    phone.items(EDITION)
    phone.items(EDITION)
    assert [event.position for event in events_of(install, "ann", "shown")] == list(range(20))
    assert seen_positions(install, "ann") == []


def test_one_mark_a_star_or_a_vote_shows_how_far_the_reader_came(install, phone, stranger, wire):
    items = phone.items(EDITION)
    phone.tell("edit-tag", i=items[2]["id"], a=READ)
    assert seen_positions(install, "ann") == list(range(3))
    phone.tell("edit-tag", i=[items[1]["id"], items[4]["id"]], a=STARRED)
    link = links_in(items[6]["summary"]["content"])["More like this"]
    stranger.get(link)
    assert seen_positions(install, "ann") == list(range(5))
    stranger.post(link)
    assert seen_positions(install, "ann") == list(range(7))


def test_marking_many_or_marking_in_another_feed_shows_nothing_seen(install, phone, wire):
    items = phone.items(EDITION)
    [own] = [item for item in phone.items(wire) if item["title"] == items[9]["title"]]
    phone.tell("edit-tag", i=own["id"], a=[READ, STARRED])
    phone.tell("edit-tag", i=[item["id"] for item in items[:5]], a=READ)
    phone.tell("mark-all-as-read", s=EDITION)
    assert seen_positions(install, "ann") == []


def test_marks_are_mirrored_both_ways_even_from_an_earlier_edition(install, phone, wire):
    items, edition = phone.items(EDITION), editions.current(install, "ann", now())
    marking.opened(install, "ann", edition.items[0].article.id, now())
    assert phone.titles(EDITION, it=READ) == [items[0]["title"]]
    editions.make(install, "ann", now())
    assert not {item["id"] for item in items} & {item["id"] for item in phone.items(EDITION)}
    phone.tell("edit-tag", i=items[1]["id"], a=[READ, STARRED])
    assert phone.titles(wire, it=[READ, STARRED]) == [items[1]["title"]]
    assert events_of(install, "ann", "read")[-1].request_id == edition.request_id


def test_marking_the_edition_read_spares_a_newer_one_that_was_not_fetched(install, phone, wire):
    seen = phone.titles(EDITION)
    follow(install, "ann", "late", [post("Volcano erupts", now())], at=now())
    editions.make(install, "ann", now())
    phone.tell("mark-all-as-read", s=EDITION)
    assert sorted(phone.titles(wire, it=READ)) == sorted(seen)
    assert "Volcano erupts" in phone.titles(EDITION, xt=READ)


def read_on_the_phone(install, wanted, gap):
    """Mark the wanted entries of an edition, `gap` seconds apart, and give the next's subjects."""
    ingest.ingest_articles(install, stories(each=20), NOON)
    places = syncing.places(install, "ann", Selection(feed=syncing.EDITION_FEED), None, 20, NOON)
    entries = syncing.entries(install, "ann", [place.number for place in places], NOON)
    for turn, entry in enumerate(filter(wanted, entries)):
        at = NOON + timedelta(seconds=gap * turn)
        syncing.set_mark(install, "ann", [entry.number], EventType.READ, True, at)
    return [item.article.category for item in editions.make(install, "ann", NOON + hours(1)).items]


def test_a_phone_only_readers_edition_adapts(install, address):
    following = read_on_the_phone(install, lambda entry: "space" in entry.article.id, gap=90)
    unmoved = [
        item.article.category for item in editions.make(install, "bob", NOON + hours(1)).items
    ]
    assert following[0] == "science/space"
    assert following.count("science/space") > unmoved.count("science/space")


@pytest.mark.parametrize("gap", [0, 2, 30], ids=["in one sync", "quickly", "slowly"])
def test_scrolling_past_everything_teaches_nothing(install, address, gap):
    read_on_the_phone(install, lambda _entry: True, gap)
    assert recommend.profile(install, "ann", NOON + hours(1)).energy == 0


def test_the_private_feeds_links_record_the_read_but_a_prefetch_does_not(
    install, stranger, wire, feed_url
):
    entries, articles = entries_at(stranger, feed_url), ranked(install)
    assert [entry.findtext("title", None, ATOM) for entry in entries] == [a.title for a in articles]
    link = entries[2].find("link", ATOM).get("href")
    assert feed_url.rpartition("/")[2] not in link
    stranger.head(link)
    stranger.get(link, headers={"Sec-Purpose": "prefetch"})
    assert events_of(install, "ann", "read") == seen_positions(install, "ann") == []
    answer = stranger.get(link)
    assert seen_positions(install, "ann") == [0, 1, 2]
    assert answer.headers["location"] == articles[2].url
    assert answer.headers["referrer-policy"] == "no-referrer"
    [read] = events_of(install, "ann", "read")
    assert (read.article, read.weight, bool(read.request_id)) == (articles[2].id, 1, True)


def test_a_feedback_link_asks_first_and_can_be_undone(install, phone, stranger, wire):
    link = links_in(phone.items(EDITION)[0]["summary"]["content"])["Less like this"]
    id = ranked(install)[0].id
    assert "<form" in stranger.get(link).text
    assert marking.marks(install, "ann", [id])[id].rating == 0
    assert "Undo" in stranger.post(link).text
    assert marking.marks(install, "ann", [id])[id].rating == -1
    stranger.post(link, data={"undo": "yes"})
    assert marking.marks(install, "ann", [id])[id].rating == 0


def test_a_link_does_one_thing_and_dies_with_its_feed(install, stranger, wire, feed_url):
    link = entries_at(stranger, feed_url)[0].find("link", ATOM).get("href")
    first, second = (article.id for article in ranked(install)[:2])
    assert stranger.get(link.replace(first, second)).status_code == 404
    assert stranger.post(link.replace("/read?", "/like?")).status_code == 404
    logins.new_feed_token(install, "ann")
    assert stranger.get(feed_url).status_code == stranger.get(link).status_code == 404


def test_markup_in_an_article_stays_text(install, phone, stranger, feed_url):
    markup = '<script>go("]]>")</script> &amp;'
    article = Article('a&b="c"', f"{markup}\x1b", markup, url="javascript:go()", source=markup)
    ingest.ingest_articles(install, [article, replace(article, id="copy")], now())
    [entry] = entries_at(stranger, feed_url)
    assert entry.findtext("title", None, ATOM) == markup
    [item] = phone.items(EDITION)
    vote = stranger.get(links_in(item["summary"]["content"])["More like this"]).text
    for body in (entry.findtext("content", None, ATOM), item["summary"]["content"], vote):
        assert markup in html.fromstring(body).text_content()
        assert "<script" not in body
        assert "javascript:" not in body
    redirect = stranger.get(entry.find("link", ATOM).get("href"))
    assert redirect.headers["location"].startswith(f"{phone.address}/article?id=")


def test_an_entry_has_its_section_and_a_brief_that_links_to_each_report(install, phone, feed_url):
    ingest.ingest_articles(install, [replace(r, published=None) for r in ferry.REPORTS], now())
    (item,) = editions.make(install, "ann", now()).stored.items
    with install.database.write() as db:
        stored_editions.add(db, "ann", [item._replace(section="Boats & <b>")], {}, time.time())
    (synced,), (entry,) = phone.items(EDITION), entries_at(phone, feed_url)
    assert entry.find("category", ATOM).get("term") == "Boats & <b>"
    for body in (synced["summary"]["content"], entry.findtext("content", None, ATOM)):
        page = html.fromstring(body)
        assert "Boats & <b>" in page.text_content()
        for report in ferry.REPORTS:
            (line,) = page.xpath("//li[contains(., $text)]", text=report.summary)
            assert report.id in line.find("a").get("href")


def test_a_story_that_was_read_through_another_report_is_not_counted_as_unread(install, phone):
    ids = strike(install)
    edition_of(install, ids.values())
    marking.opened(install, "ann", ids[DEAL][1], now())
    counts = phone.get("unread-count", params={"output": "json"}).json()["unreadcounts"]
    assert [each["count"] for each in counts if each["id"] == EDITION] == [2]
