"""Listing, adding, editing and removing a reader's subscriptions."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from urllib.parse import urlsplit

from sqlalchemy import Connection

from mynews.domain.feeds import Outline
from mynews.errors import InputError, LimitError, NotFoundError
from mynews.limits import FEED_ADDRESS_CHARACTERS
from mynews.service.install import Install
from mynews.service.intake import folders
from mynews.sources.links import is_private, redact
from mynews.store import feeds, loading, subscriptions
from mynews.store.loading import Loading
from mynews.store.subscriptions import Subscription


def listing(install: Install, user: str) -> list[Subscription]:
    with install.database.read() as db:
        return subscriptions.of(db, user)


def subscription(install: Install, user: str, number: int) -> Subscription:
    with install.database.read() as db:
        return require(db, user, number)


def require(db: Connection, user: str, number: int) -> Subscription:
    if found := subscriptions.of(db, user, number):
        return found[0]
    raise NotFoundError("There is no such subscription.")


def subscription_at(install: Install, user: str, url: str) -> Subscription:
    with install.database.read() as db:
        url = url if url.startswith(feeds.NEWSLETTER) else normalise_url(url)
        found = subscriptions.by_url(db, user, url)
        return require(db, user, found.number if found else 0)


def loading_progress(install: Install, user: str) -> Loading:
    """How many of the reader's feeds have been polled, and of their articles analysed."""
    with install.database.read() as db:
        return loading.of(db, user)


def subscribe(install: Install, user: str, outlines: Iterable[Outline], at: datetime) -> int:
    """Subscribe without fetching anything, and count the subscriptions that are new."""
    checked = [replace(outline, url=normalise_url(outline.url)) for outline in outlines]
    with install.database.write() as db:
        return sum(add_subscription(db, user, outline, at) for outline in checked)


def add_subscription(db: Connection, user: str, outline: Outline, at: datetime) -> bool:
    """Subscribe, and return whether that is new. An existing subscription gains the folder."""
    sub = subscriptions.by_url(db, user, outline.url)
    if sub and sub.active:
        subscriptions.change(db, sub.id, folders=folders.paths([*sub.folders, outline.folder]))
        return False
    feed = sub.feed if sub else feeds.ensure(db, outline.url, is_private(outline.url))
    sub = subscriptions.add(db, user, feed.id, at)
    subscriptions.change(db, sub.id, title=outline.title, folders=folders.paths([outline.folder]))
    return True


def import_opml(install: Install, user: str, opml: bytes, at: datetime) -> tuple[int, list[str]]:
    """Subscribe to a file's feeds. Return how many were new, and what could not be used."""
    from mynews.sources.opml import parse_opml

    outlines = parse_opml(opml)
    usable, problems = check_addresses(outlines.feeds)
    with install.database.write() as db:
        added = sum(add_subscription(db, user, outline, at) for outline in usable)
    return added, [*outlines.problems, *problems]


def check_addresses(outlines: Iterable[Outline]) -> tuple[list[Outline], list[str]]:
    """The outlines with a usable address, normalised, and a message for each of the others."""
    usable, problems = [], []
    for outline in outlines:
        try:
            usable.append(replace(outline, url=normalise_url(outline.url)))
        except InputError as error:
            problems.append(str(error))
    return usable, problems


def export_opml(install: Install, user: str) -> bytes:
    from mynews.sources.opml import write_opml

    return write_opml(
        Outline(sub.feed.url, sub.title, folder, sub.feed.site_url)
        for sub in listing(install, user)
        if not sub.feed.is_newsletter  # no other reader could fetch it
        for folder in sub.folders or [""]
    )


def edit(
    install: Install,
    user: str,
    number: int,
    *,
    title: str | None = None,
    in_folders: Iterable[str] | None = None,
    never_miss: bool | None = None,
    full_text: bool | None = None,
) -> None:
    """Change those settings of a subscription that are given."""
    paths = None if in_folders is None else folders.paths(in_folders)
    given = {"title": title, "folders": paths, "never_miss": never_miss, "full_text": full_text}
    with install.database.write() as db:
        sub = require(db, user, number)
        if changes := {name: value for name, value in given.items() if value is not None}:
            subscriptions.change(db, sub.id, **changes)


def unsubscribe(install: Install, user: str, number: int, at: datetime) -> None:
    with install.database.write() as db:
        subscriptions.end(db, require(db, user, number), at)


def normalise_url(typed: str) -> str:
    """A typed or pasted address as an http or https URL.

    >>> normalise_url(" example.org/rss "), normalise_url("feed://example.org/rss#top")
    ('https://example.org/rss', 'http://example.org/rss')
    """
    url = typed.strip().partition("#")[0]
    if url.lower().startswith("feed:"):
        url = url[5:] if url[5:].lower().startswith("http") else f"http:{url[5:]}"
    if "://" not in url:
        url = f"https://{url}"
    if len(url) > FEED_ADDRESS_CHARACTERS:
        limit = f"the limit of {FEED_ADDRESS_CHARACTERS:,} characters"
        raise LimitError(f"{redact(url)[:60]!r}… is over {limit}.")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or " " in parts.netloc or not url.isprintable():
        raise InputError(f"{redact(typed)[:200]!r} is not an http or https address.")
    return url
