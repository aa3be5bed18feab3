"""RSS and Atom, read by one parser because real feeds mix their elements."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from html import escape, unescape

from lxml import etree

from mynews.errors import InputError
from mynews.sources.feeds.cleanup import clean_title
from mynews.sources.feeds.items import RawFeed, RawItem, within_limit
from mynews.sources.links import base_of, web_link
from mynews.sources.markup import text_as_html
from mynews.sources.strings import one_line, quoted
from mynews.sources.times import time_or_none
from mynews.sources.xml import Element, local_name

# Our prefix for each namespace. Only a substring is matched, since publishers misspell the rest.
_PREFIXES = {
    "w3.org/2005/atom": "",
    "purl.org/atom/ns": "",
    "purl.org/dc/": "dc:",
    "modules/content": "content:",
    "search.yahoo.com/mrss": "media:",
    "purl.org/rss/1.0/modules": "module:",
    "purl.org/rss/1.0": "",
}
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_DATES = ("pubdate", "published", "issued", "dc:date", "dc:issued", "dc:created", "created")
_EDIT_DATES = ("updated", "modified", "dc:modified")
_IMAGES = ("media:content", "media:thumbnail", "enclosure", "link", "itunes:image", "image")
_MARKUP = re.compile(r"</[a-z]|<!--|<(?:p|br|hr|li|div)\s*/?>|<\w++\s++[\w-]++=", re.IGNORECASE)
_IMAGE_ENDINGS = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif")


def read_xml_feed(root: Element, base: str) -> RawFeed:
    if local_name(root) not in ("rss", "feed", "rdf", "channel"):
        raise InputError(_not_a_feed(root))
    channel = next((child for child in root if local_name(child) == "channel"), root)
    fields = _Fields(channel, _base(root, base) if channel is not root else base)
    site_url = fields.link()
    base = fields.base or fields.own_address() or site_url
    items = [_raw_item(item, base) for item in within_limit(list(_items(root)))]
    minutes = fields.text("ttl").strip()
    return RawFeed(
        fields.title(), site_url, items, 60 * float(minutes) if minutes.isdecimal() else 0
    )


def _items(parent: Element) -> Iterator[Element]:
    for child in parent:
        if _name(child) in ("item", "entry"):
            yield child
        elif len(child):
            yield from _items(child)


def _raw_item(item: Element, base: str) -> RawItem:
    fields = _Fields(item, base)
    url = fields.link()
    return RawItem(
        guid=fields.text("guid", "id") or item.get(_RDF_ABOUT, ""),
        title=fields.title(),
        url=url,
        summary=fields.html("description", "summary", "dc:description", "media:description"),
        content=fields.html("content:encoded", "content", "yandex:full-text", "body"),
        base=fields.content_base() or url,
        published=fields.date(),
        image=fields.image(),
        tags=fields.tags(),
    )


class _Fields:
    """The children of a channel or an item, by name."""

    def __init__(self, parent: Element, base: str) -> None:
        self.base = _base(parent, base)
        self._children: dict[str, list[Element]] = defaultdict(list)
        for child in parent:
            name = _name(child)
            self._children[name].append(child)
            if name in ("media:group", "media:content"):
                for inner in child:
                    self._children[_name(inner)].append(inner)

    def all(self, *names: str) -> list[Element]:
        return [child for name in names for child in self._children.get(name, ())]

    def text(self, *names: str) -> str:
        return next(filter(None, map(_text, self.all(*names))), "")

    def html(self, *names: str) -> str:
        return next(filter(None, map(_html, self.all(*names))), "")

    def title(self) -> str:
        return next(filter(None, map(_title, self.all("title", "dc:title", "media:title"))), "")

    def date(self) -> datetime | None:
        texts = map(_text, self.all(*_DATES, *_EDIT_DATES)[:4])
        return next(filter(None, map(time_or_none, texts)), None)

    def tags(self) -> list[str]:
        labels = self.all("category", "dc:subject")
        return [tag.get("label") or tag.get("term") or _text(tag) for tag in labels]

    def content_base(self) -> str:
        contents = self.all("content:encoded", "content", "description", "summary")
        return _base(contents[0], self.base) if contents else self.base

    def own_address(self) -> str:
        links = (link.get("href", "") for link in self.all("link") if link.get("rel") == "self")
        return base_of(web_link(next(links, "")))

    def link(self) -> str:
        """The address of the web page. Links marked as related, self or replies are ignored."""
        links = [link for link in self.all("link") if link.get("rel", "alternate") == "alternate"]
        links.sort(key=lambda link: ("html" not in link.get("type", "html"), "href" in link.attrib))
        for link in (*self.all("feedburner:origlink"), *links):
            if url := web_link(link.get("href") or _text(link), _base(link, self.base)):
                return url.replace("&amp;", "&")  # escaped twice
        for guid in self.all("guid"):
            permanent = guid.get("isPermaLink", "true").lower() != "false"
            if permanent and (url := web_link(_text(guid))):
                return url
        files = (file.get("url", "") for file in self.all("enclosure") if not _is_image(file))
        return web_link(next(files, ""), self.base)

    def image(self) -> str:
        images = [element for element in self.all(*_IMAGES) if _is_image(element)]
        if not images:
            return ""
        widest = max(images, key=_width)
        return web_link(widest.get("url") or widest.get("href") or _text(widest), self.base)


def _name(element: Element) -> str:
    """Such as "title" or "dc:date", whichever prefix the publisher chose."""
    return _known_name(str(element.tag), element.prefix)


@lru_cache(maxsize=1024)
def _known_name(tag: str, prefix: str | None) -> str:
    namespace, _, local = tag.lower().rpartition("}")
    known = (ours for part, ours in _PREFIXES.items() if part in namespace)
    return next(known, f"{prefix.lower()}:" if prefix else "") + local


def _base(element: Element, inherited: str) -> str:
    own = element.get(_XML_BASE)
    return (own and web_link(own, inherited)) or inherited


def _text(element: Element) -> str:
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def _html(element: Element) -> str:
    if len(element):
        return _inline_markup(element)
    kind, text = element.get("type", ""), _text(element)
    if kind and "html" not in kind:
        return text_as_html(text) if kind.startswith("text") else ""
    if _MARKUP.search(text):
        return text
    if text.startswith("&lt;") and "&lt;/" in text:
        return unescape(text)  # escaped twice
    # Declared as HTML, but has no markup: "a<b" is not a tag, and blank lines separate paragraphs.
    return text_as_html(text).replace("&amp;", "&")


def _inline_markup(element: Element) -> str:
    """Atom's XHTML, or HTML that a publisher forgot to escape."""
    for inner in element.iterdescendants():
        inner.tag = local_name(inner)
    text = element.text or ""
    children = (etree.tostring(child, method="html", encoding="unicode") for child in element)
    return (escape(text) if "xhtml" in element.get("type", "") else text) + "".join(children)


def _title(element: Element) -> str:
    text = _inline_markup(element) if len(element) else _text(element)
    return clean_title(text, literal=element.get("type") == "text" and not len(element))


def _is_image(element: Element) -> bool:
    name = local_name(element)
    if name == "link":
        return element.get("rel") == "enclosure" and element.get("type", "").startswith("image")
    if name in ("thumbnail", "image"):
        return not len(element)
    if kind := element.get("medium") or element.get("type"):
        return kind.startswith("image")
    path = element.get("url", "").partition("?")[0].lower()
    return path.endswith(_IMAGE_ENDINGS) or (name == "content" and "width" in element.attrib)


def _width(image: Element) -> int:
    width = image.get("width", "")
    return int(width) if width.isdecimal() and len(width) < 6 else 500


def _not_a_feed(root: Element) -> str:
    names = {local_name(element): element for element in reversed(list(root.iter()))}
    if local_name(root) == "opml":
        return "an OPML list of feeds, not a feed; import it with `mynews feeds import`"
    if names.keys().isdisjoint(("html", "head", "body", "h1", "p", "div")):
        return f"not a feed: its XML starts with <{local_name(root)[:40]}>"
    titles = (one_line(_text(names[name])) for name in ("title", "h1") if name in names)
    title = next(filter(None, titles), "")
    return "an HTML page, not a feed" + (f": {quoted(title)}" if title else "")
