"""Authors, comments and media, from the poll to each reader."""

from sqlalchemy import update

from mynews.domain.articles import Media
from mynews.service import articles
from mynews.service.articles import every_article
from mynews.service.intake.polls import Poll, store_poll
from mynews.service.intake.subscribe import subscription
from mynews.service.reading import marking
from mynews.service.records import article_record
from mynews.sources.feeds import parse_feed
from mynews.sources.fetch import Fetched
from mynews.store import tables
from tests.support.feeds import item, rss
from tests.support.news import NOON
from tests.support.readers import follow, sign_up

LINK, TALK = "https://mill.example/wheel", "https://board.example/talk/4"
EPISODE = Media("https://mill.example/wheel.mp3", "audio/mpeg")
CARRIED = f'<author>Bo</author><enclosure url="{EPISODE.url}"/><comments>{TALK}</comments>'


def poll(install, *items, user="ann", name="mill"):
    feed = subscription(install, user, follow(install, user, name)).feed
    document = parse_feed(rss(*items, title=name))
    with install.database.write() as db:
        return store_poll(db, feed, Poll(Fetched(b"", feed.url), None, document), NOON.timestamp())


def test_an_article_that_was_stored_without_them_gains_them_and_stays_read(install):
    sign_up(install, "ann")
    episode = item("The wheel turns", link=LINK, published=NOON, raw=CARRIED)
    [id] = poll(install, episode).ids
    marking.opened(install, "ann", id, NOON, 0)
    with install.database.write() as db:  # as an earlier version left it
        db.execute(update(tables.articles).values(author="", comments="", media=()))
        db.execute(update(tables.entries).values(digest=1))
    merged = poll(install, episode)
    [article] = every_article(install)
    assert (merged.new, merged.changed) == ([], [id])
    assert (article.author, article.comments, article.media) == ("Bo", TALK, (EPISODE,))
    assert article_record(article)["media"] == [
        {"url": EPISODE.url, "type": "audio/mpeg", "description": ""}
    ]
    assert marking.marks(install, "ann", [id])[id].read
    assert poll(install, episode).changed == []


def test_a_boards_comments_reach_only_its_own_readers(install):
    for name in ("ann", "bob"):
        sign_up(install, name)
    post = item("The wheel turns", link=LINK, summary="It has been mended.")
    [id] = poll(install, post).ids
    poll(install, post, user="bob")
    poll(install, item("The wheel turns", link=LINK, raw=CARRIED), name="board")
    [version] = articles.article(install, "ann", id).versions
    assert (version.comments, version.media) == (TALK, (EPISODE,))
    assert "board" not in str(articles.article(install, "bob", id))


def test_an_item_is_not_edited_when_its_neighbours_change(install):
    sign_up(install, "ann")
    standing = "Brightwater kettles boil faster than any other."
    items = [
        item(name, link=f"{LINK}/{name}", summary=f"All about the {name} today.\n\n{standing}")
        for name in ("axle", "sluice", "millstone")
    ]
    poll(install, *items)
    assert poll(install, items[0]).changed == []
    assert not any(standing in article.summary for article in every_article(install))
