"""A reader's list of feeds."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from urllib.parse import urlsplit

from mynews.domain.feeds import Outline
from mynews.errors import InputError, LimitError, NotFoundError
from mynews.limits import FEED_ADDRESS_CHARACTERS
from mynews.service.install import Install
from mynews.sources.links import is_private, redact
from mynews.store import feeds, subscriptions
from mynews.store.subscriptions import Subscription


def listing(install: Install, user: str) -> list[Subscription]:
    with install.database.read() as db:
        return subscriptions.of(db, user)


def subscription(install: Install, user: str, feed: int) -> Subscription:
    with install.database.read() as db:
        found = subscriptions.of(db, user, feed)
    if not found:
        raise NotFoundError("There is no such subscription.")
    return found[0]


def subscription_at(install: Install, user: str, url: str) -> Subscription:
    with install.database.read() as db:
        feed = feeds.find(db, address(url))
    return subscription(install, user, feed.number if feed else 0)


def subscribe(install: Install, user: str, outlines: Iterable[Outline], at: datetime) -> int:
    """Subscribe without fetching anything, and count the subscriptions that are new."""
    checked = [replace(outline, url=address(outline.url)) for outline in outlines]
    added = 0
    with install.database.write() as db:
        for outline in checked:
            feed = feeds.ensure(db, outline.url, is_private(outline.url))
            added += subscriptions.add(db, user, feed.number, outline, at)
    return added


def import_opml(install: Install, user: str, opml: bytes, at: datetime) -> tuple[int, list[str]]:
    """Subscribe to a file's feeds. Return how many were new, and what could not be used."""
    from mynews.sources.opml import parse_opml

    outlines = parse_opml(opml)
    added, problems = subscribe_usable(install, user, outlines.feeds, at)
    return added, [*outlines.problems, *problems]


def subscribe_usable(
    install: Install, user: str, outlines: Iterable[Outline], at: datetime
) -> tuple[int, list[str]]:
    """As `subscribe`, but a bad address is reported and stops no other."""
    usable, problems = [], []
    for outline in outlines:
        try:
            address(outline.url)
            usable.append(outline)
        except InputError as error:
            problems.append(str(error))
    return subscribe(install, user, usable, at), problems


def export_opml(install: Install, user: str) -> bytes:
    from mynews.sources.opml import write_opml

    return write_opml(
        [Outline(s.feed.url, s.title, s.folder, s.feed.site_url) for s in listing(install, user)]
    )


def edit(
    install: Install,
    user: str,
    feed: int,
    *,
    title: str | None = None,
    folder: str | None = None,
    never_miss: bool | None = None,
    full_text: bool | None = None,
) -> None:
    """Change those settings of a subscription that are given."""
    subscription(install, user, feed)
    given = {"title": title, "folder": folder, "never_miss": never_miss, "full_text": full_text}
    if changes := {name: value for name, value in given.items() if value is not None}:
        with install.database.write() as db:
            subscriptions.change(db, user, feed, **changes)


def unsubscribe(install: Install, user: str, feed: int, at: datetime) -> None:
    with install.database.write() as db:
        if not subscriptions.remove(db, user, feed, at):
            raise NotFoundError("There is no such subscription.")


def address(typed: str) -> str:
    """The address that someone means by what they typed or pasted.

    >>> address(" example.org/rss "), address("feed://example.org/rss#top")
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
