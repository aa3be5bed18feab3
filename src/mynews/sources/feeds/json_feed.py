"""JSON Feed 1.0 and 1.1, and RSS written as JSON."""

from mynews.domain.articles import Media
from mynews.errors import InputError
from mynews.limits import ARTICLE_MEDIA
from mynews.sources.feeds.cleanup import clean_title
from mynews.sources.feeds.items import RawFeed, RawItem, within_limit
from mynews.sources.json_values import list_at, text_at, value_at
from mynews.sources.links import web_link
from mynews.sources.markup import text_as_html
from mynews.sources.media_types import media_type
from mynews.sources.times import time_or_none


def read_json_feed(feed: object, base: str) -> RawFeed:
    if channel := value_at(feed, "rss", "channel"):
        return _rss_channel(channel, base)
    if not isinstance(feed, dict) or not isinstance(feed.get("items"), list):
        raise InputError('JSON, but not a JSON Feed: it has no list of "items"')
    site_url = web_link(text_at(feed, "home_page_url"), base)
    authors = _authors(feed)
    items = [_raw_item(item, base or site_url, authors) for item in within_limit(feed["items"])]
    return RawFeed(clean_title(text_at(feed, "title")), site_url, items)


def _raw_item(item: object, base: str, feed_authors: list[str]) -> RawItem:
    guid = text_at(item, "id")
    url = web_link(text_at(item, "url"), base) or web_link(text_at(item, "external_url"), base)
    media = files_at(item, "attachments", base)
    return RawItem(
        guid=guid,
        title=clean_title(text_at(item, "title")),
        url=url or web_link(guid) or next((file.url for file in media), ""),
        summary=text_as_html(text_at(item, "summary")),
        content=text_at(item, "content_html") or text_as_html(text_at(item, "content_text")),
        base=web_link(text_at(item, "url"), base) or base or url,
        published=time_or_none(text_at(item, "date_published") or text_at(item, "date_modified")),
        image=web_link(text_at(item, "image") or text_at(item, "banner_image"), base),
        tags=[tag for tag in list_at(item, "tags") if isinstance(tag, str)],
        authors=_authors(item) or feed_authors,
        media=media,
    )


def files_at(item: object, key: str, base: str) -> list[Media]:
    """The files in a list of JSON objects, as JSON Feed and other readers' exports write them."""
    files = []
    for file in list_at(item, key)[:ARTICLE_MEDIA]:
        if url := web_link(text_at(file, "url") or text_at(file, "href"), base):
            type = media_type(url, text_at(file, "mime_type") or text_at(file, "type"))
            files.append(Media(url, type, clean_title(text_at(file, "title"))))
    return files


def _authors(parent: object) -> list[str]:
    people = list_at(parent, "authors") or [value_at(parent, "author")]
    return [name for person in people if (name := text_at(person, "name") or text_at(person))]


def _rss_channel(channel: object, base: str) -> RawFeed:
    items = [
        RawItem(
            guid=text_at(item, "guid") or text_at(item, "guid", "#value"),
            title=clean_title(text_at(item, "title")),
            url=web_link(text_at(item, "link"), base),
            summary=text_at(item, "description"),
            base=web_link(text_at(item, "link"), base) or base,
            authors=[text_at(item, "author")],
            comments=web_link(text_at(item, "comments"), base),
            media=files_at(item, "enclosure", base),
            published=time_or_none(text_at(item, "pubDate")),
        )
        for item in within_limit(list_at(channel, "item"))
    ]
    return RawFeed(
        clean_title(text_at(channel, "title")), web_link(text_at(channel, "link")), items
    )
