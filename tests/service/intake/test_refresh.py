from datetime import timedelta
from subprocess import Popen
from threading import Event

import pytest

from mynews.domain.feeds import Outline
from mynews.domain.times import now
from mynews.errors import InputError, NotFoundError
from mynews.service import feedback
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.discover import add_feed
from mynews.service.intake.refresh import refresh
from mynews.service.people import erasing
from tests.support.commands import COMMAND, environment, run_json
from tests.support.feeds import FeedServer, Response, item, rss
from tests.support.news import NOON, hours, titles

STRIKE = item("Dockers strike", link="https://harbour.example/strike", guid="1")
COMET = item("Comet seen at dawn", link="https://harbour.example/comet", guid="2")


@pytest.fixture
def server():
    with FeedServer() as running:
        yield running


def follow(install, user, *urls):
    subscribe.subscribe(install, user, map(Outline, urls), NOON)


def poll(install, at=NOON):
    return refresh(install, at, every=True)


def feed(install, user="ann"):
    return subscribe.listing(install, user)[0].feed


def test_articles_can_be_read_before_they_are_analysed(install, server):
    follow(install, "ann", server.serve("/feed", rss(STRIKE, COMET)))
    assert poll(install).added == 2
    assert titles(install, "ann") == ["Comet seen at dawn", "Dockers strike"]


def test_a_feed_reaches_only_its_subscribers(install, server):
    follow(install, "ann", server.serve("/feed", rss(STRIKE)))
    poll(install)
    (article,) = every_article(install)
    assert titles(install, "bob") == []
    with pytest.raises(NotFoundError):
        feedback.react(install, "bob", [article.id], NOON)


def test_unsubscribing_takes_a_feed_out_of_the_edition(install, server):
    follow(install, "ann", server.serve("/feed", rss(STRIKE)))
    poll(install)
    subscribe.unsubscribe(install, "ann", 1, NOON)
    assert titles(install, "ann") == []


@pytest.mark.parametrize(
    "edited",
    [
        item("Dockers end strike", link="https://harbour.example/moved", guid="1"),
        item("Dockers end strike", link="https://harbour.example/strike?utm_source=x", guid="9"),
    ],
    ids=["same GUID", "same link"],
)
def test_an_edit_updates_in_place_and_stays_read(install, server, edited):
    follow(install, "ann", server.serve("/feed", rss(STRIKE)))
    poll(install)
    (before,) = every_article(install)
    feedback.react(install, "ann", [before.id], NOON)
    server.serve("/feed", rss(edited))
    intake = poll(install)
    assert (intake.added, intake.updated) == (0, 1)
    assert [(a.id, a.title) for a in every_article(install)] == [(before.id, "Dockers end strike")]
    assert titles(install, "ann") == []


def test_entries_without_id_or_date_are_added_once(install, server):
    bare = [item("First note"), item("Second note")]
    follow(install, "ann", server.serve("/feed", rss(*bare)))
    poll(install)
    server.serve("/feed", rss(item("Third note"), *bare))
    assert poll(install, NOON + hours(1)).added == 1


def test_one_link_in_two_feeds_is_one_article_for_both_audiences(install, server):
    copy = item("Strike!", link="https://harbour.example/strike?utm_medium=rss", guid="x")
    follow(install, "ann", server.serve("/one", rss(STRIKE)))
    poll(install)
    follow(install, "bob", server.serve("/two", rss(copy)))
    poll(install)
    assert len(list(every_article(install))) == 1
    assert (titles(install, "ann"), titles(install, "bob")) == (["Dockers strike"], ["Strike!"])


@pytest.mark.parametrize("order", [("links", "own"), ("own", "links")])
def test_the_publishers_own_text_wins_over_an_aggregators(install, server, order):
    link = server.url("/strike")
    with FeedServer() as aggregator:
        stub = item("Strike!", link=link, guid="9", summary="Comments")
        real = item("Dockers strike", link=link, guid="1", summary="Talks failed.")
        urls = {"links": aggregator.serve("/", rss(stub)), "own": server.serve("/", rss(real))}
        for reader in order:
            follow(install, reader, urls[reader])
            poll(install)
        aggregator.serve("/", rss(item("Strike! (12 comments)", link=link, guid="9")))
        poll(install)
    assert [article.summary for article in every_article(install)] == ["Talks failed."]
    assert titles(install, "own") == ["Dockers strike"]
    assert titles(install, "links") == ["Strike! (12 comments)"]


def test_the_publishers_teaser_does_not_displace_a_whole_text(install, server):
    link, whole = server.url("/strike"), "The boats stay in port. " * 50
    with FeedServer() as service:
        follow(install, "ann", service.serve("/", rss(item("Strike", link=link, summary=whole))))
        poll(install)
        follow(install, "bob", server.serve("/", rss(item("Strike", link=link, summary="The…"))))
        poll(install)
    assert [article.body for article in every_article(install)] == [whole.strip()]


def test_a_feed_cannot_take_over_an_article_by_moving_its_link_to_its_own_site(install, server):
    follow(install, "ann", server.serve("/one", rss(STRIKE)))
    poll(install)
    with FeedServer() as other:
        follow(install, "bob", other.serve("/", rss(STRIKE)))
        poll(install)
        other.serve("/", rss(item("Buy now", link=other.url("/shop"), guid="1")))
        poll(install)
    assert titles(install, "ann") == ["Dockers strike"]


def test_a_private_feed_lends_no_text_to_another(install, server):
    paid = item("Members only", link="https://harbour.example/strike", guid="1")
    follow(install, "ann", server.serve("/paid?token=s3cr3ts3cr3t", rss(paid)))
    poll(install)
    follow(install, "bob", server.serve("/free", rss(STRIKE)))
    poll(install)
    install.analysis.analyse_pending()
    assert titles(install, "ann") == ["Members only"]
    assert titles(install, "bob") == ["Dockers strike"]


def test_a_private_address_stays_out_of_reports(install, server):
    follow(install, "ann", server.serve("/paid?token=s3cr3ts3cr3t", status=500))
    (problem,) = poll(install).problems
    assert "500" in problem
    assert "s3cr3t" not in problem + feed(install).error


def test_a_future_date_is_pulled_back_and_an_edit_does_not_lift_it(install, server):
    def dated(days):
        return rss(item("Preview", guid="1", published=NOON + timedelta(days)))

    follow(install, "ann", server.serve("/feed", dated(30)))
    poll(install)
    server.serve("/feed", dated(31))
    poll(install, NOON + hours(5))
    assert [article.published for article in every_article(install)] == [NOON]


def test_validators_are_echoed_and_survive_a_304(install, server):
    validators = {"ETag": 'W/"1"', "Last-Modified": "Mon, 02 Mar 2026 09:00:00 GMT"}
    follow(install, "ann", server.serve("/feed", rss(STRIKE), headers=validators))
    for _ in range(3):
        poll(install)
    sent = server.requests[-1].headers
    assert [sent["If-None-Match"], sent["If-Modified-Since"]] == list(validators.values())


def test_an_error_page_is_reported_and_loses_nothing(install, server):
    follow(install, "ann", server.serve("/a", rss(STRIKE)), server.serve("/b", rss()))
    poll(install)
    server.serve("/a", b"<html><title>Down for repairs</title></html>", headers={"ETag": "x"})
    server.serve("/b", rss(COMET))
    (problem,) = poll(install).problems
    assert "Down for repairs" in problem
    assert titles(install, "ann") == ["Comet seen at dawn", "Dockers strike"]
    server.serve("/a", rss(STRIKE), headers={"ETag": "x"})
    assert poll(install).problems == []
    assert [s.feed.error for s in subscribe.listing(install, "ann")] == ["", ""]


def test_a_failing_feed_is_tried_ever_later_but_never_dropped(install, server):
    follow(install, "ann", server.serve("/feed", status=500))
    waits = []
    for _ in range(10):
        poll(install)
        waits.append(feed(install).due - NOON.timestamp())
    assert waits[:7] == sorted(waits[:7])
    assert waits[-1] < hours(27).total_seconds()


def test_a_feed_that_is_gone_is_left_alone(install, server):
    follow(install, "ann", server.serve("/feed", status=410))
    poll(install)
    poll(install, NOON + hours(1000))
    assert len(server.requests) == 1


def test_retry_after_pauses_every_feed_of_the_host(install, server):
    follow(install, "ann", server.serve("/a", status=429, headers={"Retry-After": "7200"}))
    poll(install)
    follow(install, "ann", server.url("/a"))
    poll(install, NOON + hours(1))
    assert len(server.requests) == 1
    poll(install, NOON + hours(3))
    assert len(server.requests) == 2


def test_only_feeds_that_are_due_are_polled_and_quiet_ones_less_often(install, server):
    follow(install, "ann", server.serve("/feed", rss(STRIKE)))
    for hour in range(24):
        refresh(install, NOON + hours(hour))
    assert 4 <= len(server.requests) <= 7


@pytest.mark.parametrize(("status", "kept"), [(301, "/new"), (308, "/new"), (302, "/old")])
def test_only_a_permanent_redirect_is_adopted(install, server, status, kept):
    old = server.redirect("/old", server.serve("/new", rss(STRIKE)), status)
    follow(install, "ann", old)
    poll(install)
    follow(install, "ann", old)
    assert [s.feed.url for s in subscribe.listing(install, "ann")] == [server.url(kept)]


def test_a_redirect_to_an_error_page_is_not_adopted(install, server):
    old = server.redirect("/old", server.serve("/parked", b"<html>For sale</html>"))
    follow(install, "ann", old)
    poll(install)
    assert feed(install).url == old


def test_a_site_address_leads_to_its_feed(install, server):
    url = server.serve("/feed", rss(STRIKE))
    page = b'<html><link rel="alternate" type="application/rss+xml" href="/feed"></html>'
    added, _ = add_feed(install, "ann", Outline(server.serve("/", page)), NOON)
    assert (added.feed.url, added.title) == (url, "Harbour Times")
    assert titles(install, "ann") == ["Dockers strike"]


def test_loopback_is_refused_unless_allowed(settings, server):
    url = server.serve("/feed", rss(STRIKE))
    with Install(settings.model_copy(update={"fetch_allow": ()})) as install:
        with pytest.raises(InputError, match="MYNEWS_FETCH_ALLOW"):
            add_feed(install, "ann", Outline(url), NOON)
        assert subscribe.listing(install, "ann") == []
    assert server.requests == []


def test_opml_round_trips_and_importing_twice_changes_nothing(install):
    outlines = [Outline("https://a.example/feed?x=1&y=2", "<A> & co", "News")]
    subscribe.subscribe(install, "ann", outlines, NOON)
    opml = subscribe.export_opml(install, "ann")
    assert [subscribe.import_opml(install, "bob", opml, NOON)[0] for _ in range(2)] == [1, 0]
    assert subscribe.export_opml(install, "bob") == opml


def test_a_folder_typed_in_a_command_is_tidied_as_on_the_pages(settings, server):
    url = server.url("/feed")
    [added] = run_json(settings, "feeds", "add", url, "--no-fetch", "--folder", " News / Local/")
    assert added["folder"] == "News/Local"


def test_a_poll_under_way_stores_nothing_for_a_reader_erased_meanwhile(install, server):
    def answer_after_erasing(_request):
        erasing.erase(install, "ann")
        return Response(rss(STRIKE))

    follow(install, "ann", server.route("/paid?token=s3cr3ts3cr3t", answer_after_erasing))
    assert poll(install).problems == []
    assert list(every_article(install)) == []


@pytest.mark.parametrize(
    ("feed_says", "headers"),
    [("<ttl>360</ttl>", {"ETag": "1"}), ("", {"Cache-Control": "max-age=21600"})],
    ids=["ttl", "max-age"],
)
def test_a_feed_is_left_for_as_long_as_its_publisher_asks(install, server, feed_says, headers):
    follow(install, "ann", server.serve("/feed", rss(feed_says, STRIKE), headers=headers))
    for hour in range(20):
        refresh(install, NOON + hours(hour))
    assert len(server.requests) == 3


def test_feeds_claimed_by_a_process_that_died_are_polled_at_once(install, server):
    asked, released = Event(), Event()

    def hang(_request):
        asked.set()
        released.wait(60)
        return Response(rss(STRIKE))

    follow(install, "ann", server.route("/feed", hang))
    with Popen([*COMMAND, "refresh"], env=environment(install.settings)) as other:
        assert asked.wait(60)
        server.serve("/feed", rss(STRIKE))
        assert refresh(install, now()).added == 0, "a running process keeps its claim"
        other.kill()
    released.set()
    assert refresh(install, now()).added == 1
