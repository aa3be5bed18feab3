"""Every enclosure, author, date and link that feedparser finds, and whether MyNews does too."""

import io
import re
from calendar import timegm
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from html import unescape
from pathlib import Path
from typing import Any

import feedparser

from mynews.domain.articles import Article
from mynews.errors import InputError
from mynews.sources.feeds import parse_feed
from mynews.sources.links import base_of, clean_link, host_of, web_link
from mynews.sources.strings import printable

SAME, UNEXPLAINED = "the same", "UNEXPLAINED"

_GROUP = re.compile(r"<media:group>.*?</media:group>", re.DOTALL)
_URL = re.compile(r'url="([^"]*)"')

Finding = tuple[str, str, object, object]
"""A field, the verdict, feedparser's value and ours."""


def report(files: Sequence[Path]) -> None:
    counts = defaultdict[str, Counter[str]](Counter)
    for file in files:
        for field, verdict, theirs, ours in _findings(file.read_bytes()):
            counts[field][verdict] += 1
            if verdict == UNEXPLAINED:
                print(f"{file}: {field}: feedparser has {theirs!r}, MyNews {ours!r}")
    for field, verdicts in sorted(counts.items()):
        print(f"{field}: {verdicts.total():,} found by feedparser")
        for verdict, count in verdicts.most_common():
            print(f"{count:8,}  {verdict}")


def _findings(feed: bytes) -> Iterator[Finding]:
    theirs = feedparser.parse(io.BytesIO(feed)).entries
    try:
        entries = parse_feed(feed).entries
    except InputError:
        entries = ()
    ours = [entry.article for entry in entries]
    by_key = {key: entry.article for entry in entries for key in (entry.link, entry.key) if key}
    # feedparser does not say which files are in one <media:group>.
    found = _GROUP.findall(feed.decode(errors="replace"))
    groups = [set(map(unescape, _URL.findall(group))) for group in found]
    for index, entry in enumerate(theirs):
        # MyNews drops empty and repeated items, and then their places no longer agree.
        keys = (clean_link(entry.get(name, "")) for name in ("id", "link"))
        known = next((by_key[key] for key in keys if key in by_key), None)
        article = ours[index] if len(ours) == len(theirs) else known
        yield from _compared(entry, article or Article("", ""), groups)


def _compared(entry: Any, article: Article, groups: list[set[str]]) -> Iterator[Finding]:
    for field, ours in (("link", article.url), ("comments", article.comments)):
        if link := entry.get(field):
            yield field, _link(link, [ours], entry), link, ours
    files = [file.url for file in article.media]
    for enclosure in entry.get("enclosures", ()):
        if link := enclosure.get("href"):
            yield "enclosure", _link(link, files, entry), link, files
    for content in entry.get("media_content", ()):
        if link := content.get("url"):
            yield "Media RSS file", _media(content, article, groups), link, files
    names = [each.get("name") or each.get("email") for each in entry.get("authors", ())]
    for name in filter(None, names or [entry.get("author")]):
        yield "author", _author(name, article.author), name, article.author
    for name in ("published", "updated", "created"):
        if name in entry and (parts := entry[f"{name}_parsed"]):
            time = datetime.fromtimestamp(timegm(parts), UTC)
            yield (
                "date",
                _date(entry[name], time, article),
                entry[name],
                article.published,
            )
            break


def _link(theirs: str, ours: list[str], entry: Any) -> str:
    theirs = theirs.strip()
    if theirs in ours:
        return SAME
    if clean_link(theirs) in ours:
        return "the same, less its tracking parameters"
    if printable(theirs) in ours:
        return "the same, less a control character"
    if "://" not in theirs and any(web_link(theirs, each) == each for each in ours):
        return "the same, made absolute"
    if clean_link(entry.get("feedburner_origlink", "")) in ours:
        return "feedparser has FeedBurner's redirect, and MyNews the address that it leads to"
    return UNEXPLAINED


def _media(content: Any, article: Article, groups: list[set[str]]) -> str:
    url, files = content["url"], [file.url for file in article.media]
    if (verdict := _link(url, files, {})) != UNEXPLAINED:
        return verdict
    if "flash" in content.get("type", ""):
        return "Flash, which nothing plays"
    if host_of(url).endswith("gravatar.com"):
        return "the author's avatar"
    is_rendition = any(url in group and not group.isdisjoint(files) for group in groups)
    if is_rendition or base_of(url) in map(base_of, files):
        return "another size or crop of a picture that MyNews has"
    return UNEXPLAINED


def _author(theirs: str, ours: str) -> str:
    """MyNews joins the names of several."""
    return SAME if " ".join(unescape(theirs).split()) in ours else UNEXPLAINED


def _date(text: str, theirs: datetime, article: Article) -> str:
    ours = article.published
    if ours and ours.replace(microsecond=0) == theirs:
        return SAME
    if not article.title:
        return "the item is otherwise empty, so MyNews leaves it out"
    if ours and text.startswith(f"{ours.year}/{ours.month}/{ours.day} "):
        return "feedparser misreads year/month/day"
    return UNEXPLAINED
