"""Readers with accounts and feeds, filled without a server to poll."""

from dataclasses import replace
from functools import cache

from argon2 import PasswordHasher

from mynews.domain.articles import Article
from mynews.domain.feeds import Entry, FeedDocument, Outline
from mynews.service.intake import subscribe
from mynews.service.intake.polls import Poll, store_poll
from mynews.service.people.users import events_page
from mynews.sources.fetch import Fetched
from mynews.store import accounts, articles
from tests.support.news import NOON, hours, newsroom

PASSWORD = "correct horse"


@cache
def _quick_hash():
    return PasswordHasher(time_cost=1, memory_cost=8, parallelism=1).hash(PASSWORD)


def sign_up(install, *users):
    with install.database.write() as db:
        for user in users:
            accounts.add(db, user, _quick_hash())


def post(title, at=NOON, **fields):
    """An article whose link is made from its title."""
    url = f"https://news.example/{'-'.join(title.lower().split())}"
    return Article("", title, **{"url": url, "published": at} | fields)


def stories(each=12, at=NOON):
    """The newsroom's articles, with too little in common for any two to be one story."""
    return [replace(a, title=a.title.rsplit(" ", 2)[0]) for a in newsroom(each, at)]


def follow(install, user, name, posts=None, *, folder="", at=NOON):
    """Subscribe an hour before `at`, and deliver any posts. Returns the feed's number."""
    url = name if "://" in name else f"https://{name}.example/feed"
    subscribe.subscribe(install, user, [Outline(url, folder=folder)], at - hours(1))
    feed = subscribe.subscription_at(install, user, url).number
    if posts is not None:
        deliver(install, user, feed, posts, at=at)
    return feed


def deliver(install, user, feed, posts, *, at=NOON):
    """Store and analyse a poll that brought these posts. Returns their ids, by title."""
    stored = subscribe.subscription(install, user, feed).feed
    linked = [replace(p, id="", url=p.url or f"https://news.example/{p.id}") for p in posts]
    entries = tuple(Entry(p.url, p.url, p) for p in linked)
    document = FeedDocument(stored.host, f"https://{stored.host}/", entries)
    with install.database.write() as db:
        poll = Poll(Fetched(body=b"", url=stored.url), None, document)
        store_poll(db, stored, poll, at.timestamp())
    install.analysis.analyse_pending()
    return ids_by_title(install)


def ids_by_title(install):
    with install.database.read() as db:
        return {article.title: article.id for article in articles.every(db)}


def titles_of(found):
    return [article.title for article in found]


def events_of(install, user, type):
    return [event for event in events_page(install, user, 0, 10_000)[0] if event.type == type]


def seen_positions(install, user):
    return [event.position for event in events_of(install, user, "shown") if event.weight]
