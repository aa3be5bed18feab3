"""OPML, the list of subscriptions that feed readers exchange."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree

from mynews.domain.feeds import Outline
from mynews.errors import InputError
from mynews.limits import NAME_CHARACTERS
from mynews.sources.links import redact, web_link
from mynews.sources.strings import one_line, printable, quoted, shorten
from mynews.sources.xml import Element, local_name, parse_xml

_FEED_SCHEME = re.compile(r"^feed:(?://|(?=https?:))", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Outlines:
    feeds: list[Outline]
    problems: list[str]
    """One message, with its line, for each outline that could not be used."""


def parse_opml(data: bytes) -> Outlines:
    """The feeds, once for each folder. Nested folders become a path such as "News/Local"."""
    root = parse_xml(data)
    if not any(local_name(element) in ("opml", "outline") for element in root.iter()):
        raise InputError(f"not OPML: its markup starts with <{local_name(root)[:40]}>")
    feeds: dict[tuple[str, str], Outline] = {}
    problems = []
    for found in _outlines(root, folder=""):
        if isinstance(found, str):
            problems.append(found)
        else:
            feeds.setdefault((found.url, found.folder), found)
    # `repair` leaves a tag as text when it cannot parse it.
    for element in root.iter():
        if "<outline" in f"{element.text}{element.tail}":
            problems.append(f"after line {element.sourceline}: an outline is too damaged to read")
    if local_name(root) == "opml" and b"</opml" not in data.replace(b"\0", b"").lower():
        problems.append("the file ends before </opml>, so feeds may be missing")
    filed = {url for url, folder in feeds if folder}
    return Outlines([f for f in feeds.values() if f.folder or f.url not in filed], problems)


def write_opml(outlines: Iterable[Outline]) -> bytes:
    """OPML 2.0, with one level of folders, which is all that most readers import."""
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "MyNews subscriptions"
    body = etree.SubElement(root, "body")
    folders = {"": body}
    for feed in outlines:
        folder, title = one_line(feed.folder), one_line(feed.title)
        if folder not in folders:
            folders[folder] = etree.SubElement(body, "outline", text=folder, title=folder)
        attributes = {"type": "rss", "text": title, "title": title, "xmlUrl": printable(feed.url)}
        if feed.site_url:
            attributes["htmlUrl"] = printable(feed.site_url)
        etree.SubElement(folders[folder], "outline", attributes)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _outlines(parent: Element, folder: str) -> Iterator[Outline | str]:
    """Each feed under an element, or the reason why it cannot be used."""
    for element in parent:
        if local_name(element) != "outline":
            yield from _outlines(element, folder)
            continue
        attributes = {str(name).lower(): value.strip() for name, value in element.items()}
        title = _name(attributes.get("title") or attributes.get("text", ""))
        kind = attributes.get("type", "").lower()
        address = attributes.get("xmlurl") or (kind in ("rss", "atom") and attributes.get("url"))
        place = f"line {element.sourceline}: {quoted(title) if title else 'an outline'}"
        if not address:
            if not len(element) and (kind not in ("", "folder") or "htmlurl" in attributes):
                yield f"{place} has no feed address (xmlUrl)"
            yield from _outlines(element, _name("/".join(filter(None, (folder, title)))))
            continue
        if url := web_link(_FEED_SCHEME.sub(_web_scheme, address)):
            categories = (
                _name(name).strip("/") for name in attributes.get("category", "").split(",")
            )
            for own in [folder] if folder else categories:
                yield Outline(url, title, own, web_link(attributes.get("htmlurl", "")))
        else:
            yield f"{place} has {quoted(redact(address))}, which is not an http(s) address"
        yield from _outlines(element, folder)


def _name(text: str) -> str:
    return shorten(one_line(text), NAME_CHARACTERS)


def _web_scheme(scheme: re.Match[str]) -> str:
    return "http://" if scheme[0].endswith("/") else ""
