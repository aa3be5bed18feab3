"""Content sniffing: detecting formats from bytes, since names and media types are often wrong."""

import re

_START = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*"
_XML = re.compile(_START + rb"<")
_JSON = re.compile(_START + rb"(?:\{|\[\s*[\[{\]])")
_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_RSS_IN_JSON = re.compile(rb'[^{]*\{\s*"rss"\s*:\s*\{')


def looks_like_xml(data: bytes) -> bool:
    return _XML.match(data) is not None


def looks_like_json(data: bytes) -> bool:
    return _JSON.match(data) is not None


def looks_like_json_feed(data: bytes) -> bool:
    """Whether JSON is a feed, rather than article records."""
    return bool(_RSS_IN_JSON.match(data) or (b'"items"' in data and _JSON_FEED.search(data)))
