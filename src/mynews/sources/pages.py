"""Web pages: feed autodiscovery, and extracting the article's text."""

import re
import warnings
from copy import deepcopy

from lxml import html
from lxml.etree import ParserError
from w3lib.encoding import html_to_unicode

from mynews.errors import InputError, LimitError
from mynews.limits import ARTICLE_CHARACTERS, MEGABYTE
from mynews.sources.interstitials import LONGEST_INTERSTITIAL, find_interstitial
from mynews.sources.links import base_of, host_of, web_link
from mynews.sources.markup import paragraphs, placeholders, sanitise
from mynews.sources.nesting import check_markup
from mynews.sources.strings import check_size, printable

_MOST_FEEDS = 10
_START_OF_PAGE = 2 * MEGABYTE
_FEED_TYPE = re.compile(r"\s*application/(?:(?:rss|atom|rdf)\+xml|feed\+json)", re.IGNORECASE)
_FEED_ADDRESS = re.compile(
    r"(?:[/.](?:rss2?|atom)|/feeds?|/(?:rss|atom|feed|index)\.xml|/feed\.json|[?&]feed=\w+)/?$",
    re.IGNORECASE,
)
_TAG = re.compile(r"<([a-zA-Z][\w:]*)")
_NESTED_LISTING = re.compile(r"<pre>\s*+(<pre>[^<]*+</pre>)\s*+</pre>")
_OTHER_ROOTS = ("svg", "rss", "feed", "rdf:rdf")
_NOT_CONTENT = "//*[self::head or self::nav or self::footer or self::aside or @hidden]"
_MEDIA = {"image": "an image", "audio": "a recording", "video": "a video"}


def discover_feeds(page: bytes, url: str) -> list[str]:
    """The feeds that a page declares, or else links to on its own site, the likeliest first."""
    root = _parse(_text(page[:_START_OF_PAGE]))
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
    text = _text(page, content_type)
    _check_is_html(text, content_type)
    root = _parse(text)
    base = _base(root, url)
    with warnings.catch_warnings(action="ignore"):  # it warns about proxies, but never fetches here
        import trafilatura
    copy = deepcopy(root)
    fragile = placeholders.set_aside(copy)
    extracted = trafilatura.extract(
        copy,
        url=base or None,
        output_format="html",
        include_comments=False,
        include_formatting=True,
        include_images=True,
        include_links=True,
    )
    # It writes a listing's <pre><code> as two blocks, one inside the other.
    extracted = _NESTED_LISTING.sub(r"\1", extracted or "")
    article = sanitise(placeholders.put_back(extracted, fragile), base)
    article = re.sub(r"^<h1>.*?</h1>\s*", "", article, flags=re.DOTALL)
    blocks = paragraphs(article)
    length = sum(map(len, blocks))
    if length <= LONGEST_INTERSTITIAL and (
        kind := find_interstitial(blocks, _visible_paragraphs(root))
    ):
        raise InputError(f"the site sent {kind} instead of the article")
    if not length:
        raise InputError("no article was found in the page")
    if length > ARTICLE_CHARACTERS:
        raise LimitError(f"the article is over the limit of {ARTICLE_CHARACTERS:,} characters")
    return article


def _text(page: bytes, content_type: str = "") -> str:
    check_size(len(page))
    return html_to_unicode(content_type, page)[1]


def _check_is_html(text: str, content_type: str) -> None:
    """Check the content itself, since servers often send the wrong Content-Type."""
    media_type = content_type.partition(";")[0].strip().lower()
    start = text.lstrip()[:1024]
    if not start:
        raise InputError("the page is empty")
    if start.startswith("%PDF-"):
        raise InputError("the link leads to a PDF, not a web page")
    first_tag = _TAG.search(text)
    is_markup = start.startswith("<") or (media_type == "text/html" and start[0] not in "{[")
    if "\0" in start or not (is_markup and first_tag) or first_tag[1].lower() in _OTHER_ROOTS:
        kind = _MEDIA.get(media_type.partition("/")[0], "a file of another kind")
        raise InputError(f"the link leads to {kind}, not a web page")


def _parse(text: str) -> html.HtmlElement:
    text = printable(text)
    check_markup(text)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        return html.document_fromstring(text.encode(), parser)
    except ParserError:  # nothing but white space or comments
        return html.Element("html")


def _visible_paragraphs(root: html.HtmlElement) -> list[str]:
    """The page's visible paragraphs, without its navigation, footer and sidebars."""
    for element in root.xpath(_NOT_CONTENT):
        element.clear(keep_tail=True)
    return paragraphs(sanitise(html.tostring(root, encoding="unicode")))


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
