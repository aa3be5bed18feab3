"""Google Reader's stream of items, which FreshRSS, Inoreader and Feedly still export."""

import re
from dataclasses import replace

from mynews.sources.exports.history import Export, ExportedArticle, exported_article
from mynews.sources.feeds.cleanup import clean_title
from mynews.sources.feeds.items import RawItem
from mynews.sources.feeds.json_feed import files_at
from mynews.sources.json_values import list_at, text_at, value_at
from mynews.sources.links import web_link
from mynews.sources.times import time_or_none

_READ = ("/state/com.google/read", "/tag/global.read")
_STARRED = ("/state/com.google/starred", "/tag/global.saved")
_STARRED_OR_LABELLED = "/state/org.freshrss/starred"
_LABEL = re.compile(r"user/[^/]+/(?:label/|tag/(?!global\.))(.+)")
_DATES = ("published", "updated", "crawled", "crawlTimeMsec", "timestampUsec")


def read_items(items: list[object], stream_id: str = "") -> Export:
    """The items, but no feeds: an old starred item's feed may no longer be subscribed to."""
    export = Export()
    for number, item in enumerate(items, start=1):
        raw = _raw_item(item)
        if raw.is_empty():
            export.problems.append(f"item {number} has no title, link or text")
        else:
            export.entries.append(_with_marks(item, raw, stream_id))
    return export


def _raw_item(item: object) -> RawItem:
    links = [
        text_at(link, "href") for key in ("canonical", "alternate") for link in list_at(item, key)
    ]
    links += [text_at(item, key) for key in ("canonical", "canonicalUrl", "originId")]
    url = next(filter(None, map(web_link, links)), "")
    return RawItem(
        title=clean_title(text_at(item, "title")),
        url=url,
        summary=text_at(item, "summary", "content"),
        content=text_at(item, "content", "content"),
        base=url,
        published=next(filter(None, (time_or_none(text_at(item, key)) for key in _DATES)), None),
        image=web_link(text_at(item, "visual", "url")),
        authors=[text_at(item, "author")],
        media=files_at(item, "enclosure", url),
    )


def _with_marks(item: object, raw: RawItem, stream_id: str) -> ExportedArticle:
    tags = (*list_at(item, "categories"), *list_at(item, "tags"))
    # Feedly's tags are objects. A board's id is random, and its name is in "label".
    names = {text_at(tag) or text_at(tag, "id"): text_at(tag, "label") for tag in tags}
    names.setdefault(stream_id, "")
    labels = tuple(name or found[1] for id, name in names.items() if (found := _LABEL.match(id)))
    read = value_at(item, "unread") is False or any(id.endswith(_READ) for id in names)
    starred = any(id.endswith(_STARRED) for id in names)
    # FreshRSS puts starred and labelled items in one file. Its early versions wrote only starred
    # items there, with no states.
    has_states = any(id.startswith("user/") for id in names if id != stream_id)
    starred |= stream_id.endswith(_STARRED_OR_LABELLED) and not has_states
    return replace(
        exported_article(raw, text_at(item, "origin", "title"), read, starred), labels=labels
    )
