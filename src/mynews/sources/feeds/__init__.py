"""RSS 0.9x to 2.0, Atom and JSON Feed, read into plain articles."""

from w3lib.encoding import html_to_unicode

from mynews.domain.feeds import FeedDocument
from mynews.sources.feeds.items import document_from
from mynews.sources.feeds.json_feed import read_json_feed
from mynews.sources.feeds.rss_atom import read_xml_feed
from mynews.sources.json_values import load_json
from mynews.sources.links import base_of
from mynews.sources.sniffing import looks_like_json
from mynews.sources.strings import check_size
from mynews.sources.xml import parse_xml


def parse_feed(data: bytes, url: str = "", content_type: str = "") -> FeedDocument:
    """The feed in these bytes. `url` is where they came from, after any redirects."""
    check_size(len(data))
    base = base_of(url)
    if looks_like_json(data):
        # JSON has no declaration of its own, and is UTF-8 unless the server names a charset first.
        _, text = html_to_unicode(f"{content_type}; charset=utf-8", data)
        return document_from(read_json_feed(load_json(text.encode()), base), base)
    return document_from(read_xml_feed(parse_xml(data, content_type), base), base)
