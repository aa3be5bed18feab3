"""RSS and Atom, read by one parser because real feeds mix their elements."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from mynews.domain.articles import Media
from mynews.errors import InputError
from mynews.sources.feeds.elements import (
    has_xml_base,
    html_of,
    name_of,
    text_of,
    title_of,
    xml_base,
)
from mynews.sources.feeds.enclosures import FILE_ELEMENTS, files_of
from mynews.sources.feeds.items import RawFeed, RawItem, within_limit
from mynews.sources.links import base_of, host_of, web_link
from mynews.sources.markup import plain_text
from mynews.sources.strings import one_line, quoted
from mynews.sources.times import time_or_none
from mynews.sources.xml import Element, local_name

_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_DATES = ("pubdate", "published", "issued", "dc:date", "dc:issued", "dc:created", "created")
_EDIT_DATES = ("updated", "modified", "dc:modified")
_SUMMARIES = ("description", "summary", "dc:description", "media:description")
_SHOW_NOTES = ("itunes:summary", "googleplay:description", "itunes:subtitle")
_CONTENTS = ("content:encoded", "content", "yandex:full-text", "body")
_AUTHORS = ("dc:creator", "author", "itunes:author", "dc:author")


def read_xml_feed(root: Element, base: str) -> RawFeed:
    if local_name(root) not in ("rss", "feed", "rdf", "channel"):
        raise InputError(_not_a_feed(root))
    channel = next((child for child in root if local_name(child) == "channel"), root)
    fields = _Fields(channel, xml_base(root, base) if channel is not root else base)
    site_url = fields.link()
    base = fields.base or fields.own_address() or site_url
    # In RSS, a channel's author is its editor or its program, and not that of each item.
    authors = fields.authors() if local_name(root) == "feed" else []
    items = [_raw_item(item, base, site_url, authors) for item in within_limit(list(_items(root)))]
    minutes = fields.text("ttl").strip()
    return RawFeed(
        fields.title(), site_url, items, 60 * float(minutes) if minutes.isdecimal() else 0
    )


def _items(parent: Element) -> Iterator[Element]:
    for child in parent:
        if name_of(child) in ("item", "entry"):
            yield child
        elif len(child):
            yield from _items(child)


def _raw_item(item: Element, base: str, site_url: str, feed_authors: list[str]) -> RawItem:
    fields = _Fields(item, base)
    image, media = files_of(item, fields.base) if fields.has_files() else ("", [])
    page = fields.link() or web_link(fields.text("id") or item.get(_RDF_ABOUT, ""))
    summary, notes = fields.html(*_SUMMARIES), fields.html(*_SHOW_NOTES)
    return RawItem(
        guid=fields.text("guid", "id") or item.get(_RDF_ABOUT, ""),
        title=fields.title(),
        url=page or fields.other_address(media),
        summary=summary or notes,
        content=fields.html(*_CONTENTS) or _with_notes(summary, notes),
        base=fields.content_base() or fields.post(page, site_url) or fields.base,
        published=fields.date(),
        image=image,
        tags=fields.tags(),
        authors=fields.authors() or feed_authors,
        comments=fields.comments(),
        media=media,
    )


def _with_notes(summary: str, notes: str) -> str:
    """A podcast's notes, if they say more than its description. Most repeat it without links."""
    if not summary or len(notes) <= len(summary):
        return ""
    opening = plain_text(summary[:1000])[:40].rstrip(".…")
    return notes if opening in plain_text(notes[:1000]) else summary + notes


class _Fields:
    """The children of a channel or an item, by name."""

    def __init__(self, parent: Element, base: str) -> None:
        self.base = xml_base(parent, base)
        self._children: dict[str, list[Element]] = defaultdict(list)
        for child in parent:
            name = name_of(child)
            self._children[name].append(child)
            if name == "link":
                relation = (child.get("rel") or "alternate").rpartition("/")[2].lower()
                self._children[f"link {relation}"].append(child)
            if name in ("media:group", "media:content"):
                for inner in child:
                    self._children[name_of(inner)].append(inner)

    def all(self, *names: str) -> list[Element]:
        found: list[Element] = []
        for name in names:
            if name in self._children:
                found += self._children[name]
        return found

    def has_files(self) -> bool:
        return not FILE_ELEMENTS.isdisjoint(self._children) or bool(self._links("enclosure"))

    def text(self, *names: str) -> str:
        return self._first(text_of, names)

    def html(self, *names: str) -> str:
        return self._first(html_of, names)

    def title(self) -> str:
        return self._first(title_of, ("title", "dc:title", "media:title", "itunes:title"))

    def date(self) -> datetime | None:
        texts = map(text_of, self.all(*_DATES, *_EDIT_DATES)[:4])
        return next(filter(None, map(time_or_none, texts)), None)

    def tags(self) -> list[str]:
        labels = self.all("category", "dc:subject")
        return [tag.get("label") or tag.get("term") or text_of(tag) for tag in labels]

    def authors(self) -> list[str]:
        for name in _AUTHORS:
            if name in self._children and any(found := list(map(_person, self.all(name)))):
                return found
        return []

    def comments(self) -> str:
        """The page of its discussion. A feed of replies is of no use to a reader."""
        links = [each for each in self.all("comments") if not text_of(each).isdecimal()]
        links += [link for link in self._links("replies") if "html" in link.get("type", "")]
        return self._first_address(links)

    def content_base(self) -> str:
        """The `xml:base` of its text, or "" if none was declared."""
        contents = self.all(*_CONTENTS, *_SUMMARIES)
        return xml_base(contents[0], self.base) if contents and has_xml_base(contents[0]) else ""

    def own_address(self) -> str:
        return base_of(web_link(next((link.get("href", "") for link in self._links("self")), "")))

    def link(self) -> str:
        """The address of the web page. Links marked as related, self or replies are ignored."""
        links = self._links("alternate")
        links.sort(key=lambda link: ("html" not in link.get("type", "html"), "href" in link.attrib))
        if url := self._first_address([*self.all("feedburner:origlink"), *links]):
            return url
        guids = (g for g in self.all("guid") if g.get("isPermaLink", "true").lower() != "false")
        return next(filter(None, (web_link(text_of(guid)) for guid in guids)), "")

    def post(self, page: str, site_url: str) -> str:
        """The item's own address. A link blog's item leads elsewhere, and may name this too."""
        if page.startswith(site_url):
            return page
        links = (each.get("href") or text_of(each) for each in self.all("guid", "id", "link"))
        others = [link for link in links if link != page and web_link(link)]
        on_site = (link for link in (page, *others) if host_of(link) == host_of(site_url))
        return next(on_site, page) if others else page

    def other_address(self, media: Sequence[Media]) -> str:
        """For an item with no page of its own: its file, its entry or its discussion."""
        files = (file.url for file in media if file.kind != "image")
        return next(files, "") or self._first_address(self._links("self")) or self.comments()

    def _first(self, read: Callable[[Element], str], names: Sequence[str]) -> str:
        for name in names:
            for child in self._children.get(name, ()):
                if value := read(child):
                    return value
        return ""

    def _links(self, relation: str) -> list[Element]:
        return self.all(f"link {relation}")

    def _first_address(self, links: list[Element]) -> str:
        for link in links:
            if url := web_link(link.get("href") or text_of(link), xml_base(link, self.base)):
                return url.replace("&amp;", "&")  # escaped twice
        return ""


def _person(element: Element) -> str:
    if not len(element):
        return text_of(element)
    parts = {local_name(child): text_of(child) for child in element}
    return parts.get("name") or parts.get("email") or ("" if "uri" in parts else text_of(element))


def _not_a_feed(root: Element) -> str:
    names = {local_name(element): element for element in reversed(list(root.iter()))}
    if local_name(root) == "opml":
        return "an OPML list of feeds, not a feed; import it with `mynews feeds import`"
    if names.keys().isdisjoint(("html", "head", "body", "h1", "p", "div")):
        return f"not a feed: its XML starts with <{local_name(root)[:40]}>"
    titles = (one_line(text_of(names[name])) for name in ("title", "h1") if name in names)
    title = next(filter(None, titles), "")
    return "an HTML page, not a feed" + (f": {quoted(title)}" if title else "")
