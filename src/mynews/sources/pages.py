"""Web pages: the feeds that one points to, and the article that one holds."""

import re
import warnings

from lxml import html
from lxml.etree import ParserError
from w3lib.encoding import html_to_unicode

from mynews.errors import InputError, LimitError
from mynews.limits import ARTICLE_CHARACTERS, MEGABYTE
from mynews.sources.links import base_of, host_of, web_link
from mynews.sources.markup import check_markup, paragraphs, sanitise
from mynews.sources.strings import check_size, printable
from mynews.sources.xml import check_depth

_MOST_FEEDS = 10
_START_OF_PAGE = 2 * MEGABYTE
_FEED_TYPE = re.compile(r"\s*application/(?:(?:rss|atom|rdf)\+xml|feed\+json)", re.IGNORECASE)
_FEED_ADDRESS = re.compile(
    r"(?:[/.](?:rss2?|atom)|/feeds?|/(?:rss|atom|feed|index)\.xml|/feed\.json|[?&]feed=\w+)/?$",
    re.IGNORECASE,
)


def discover_feeds(page: bytes, url: str) -> list[str]:
    """The feeds that a page declares, or else links to on its own site, the likeliest first."""
    root = _parse(page[:_START_OF_PAGE])
    base = _base(root, url)
    declared = [
        web_link(link.get("href", ""), base) for link in root.iter("link") if _is_feed(link)
    ]
    if not any(declared):
        links = (web_link(anchor.get("href", ""), base) for anchor in root.iter("a"))
        declared = [link for link in links if _FEED_ADDRESS.search(link) and _same_site(link, url)]
    feeds = dict.fromkeys(filter(None, declared))
    return sorted(feeds, key=lambda feed: "comments" in feed.lower())[:_MOST_FEEDS]


def extract_article(page: bytes, url: str, content_type: str = "") -> str:
    """The page's article as sanitised HTML, without its headline, menus or comments."""
    root = _parse(page, content_type)
    check_depth(root)
    base = _base(root, url)
    with warnings.catch_warnings(action="ignore"):  # about proxies, which we never let it use
        import trafilatura
    extracted = trafilatura.extract(
        root,
        url=base or None,
        output_format="html",
        include_comments=False,
        include_formatting=True,
        include_images=True,
        include_links=True,
    )
    article = re.sub(r"^<h1>.*?</h1>\s*", "", sanitise(extracted or "", base), flags=re.DOTALL)
    length = sum(map(len, paragraphs(article)))
    if not length:
        raise InputError("no article was found in the page")
    if length > ARTICLE_CHARACTERS:
        raise LimitError(f"the article is over the limit of {ARTICLE_CHARACTERS:,} characters")
    return article


def _parse(page: bytes, content_type: str = "") -> html.HtmlElement:
    check_size(len(page))
    text = printable(html_to_unicode(content_type, page)[1])
    check_markup(text)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        return html.document_fromstring(text.encode(), parser)
    except ParserError:  # nothing but white space or comments
        return html.Element("html")


def _base(root: html.HtmlElement, url: str) -> str:
    declared = root.find(".//base[@href]")
    own = "" if declared is None else web_link(declared.get("href", ""), base_of(url))
    return own or base_of(url)


def _is_feed(link: html.HtmlElement) -> bool:
    relations = link.get("rel", "").lower().split()
    typed = _FEED_TYPE.match(link.get("type", "")) or _FEED_ADDRESS.search(link.get("href", ""))
    return "feed" in relations or ("alternate" in relations and typed is not None)


def _same_site(link: str, url: str) -> bool:
    return f".{host_of(link)}".endswith(f".{host_of(url)}")
