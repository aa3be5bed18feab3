"""The files of an RSS or Atom item: its enclosures, and those in Media RSS."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from mynews.domain.articles import PLAYER, Media
from mynews.limits import ARTICLE_MEDIA, DESCRIPTION_CHARACTERS
from mynews.sources.feeds.cleanup import clean_title, unescaped
from mynews.sources.feeds.elements import name_of, text_of, xml_base
from mynews.sources.links import host_of, web_link
from mynews.sources.markup import plain_text
from mynews.sources.markup.players import player_of
from mynews.sources.media_types import media_type
from mynews.sources.xml import Element

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_RSS_1_ENCLOSURE = "{http://purl.oclc.org/net/rss_2.0/enc#}"
_DESCRIPTIONS = ("media:description", "media:title")
_PLAYERS = {"media:player", "media:embed"}
_THUMBNAILS = {"media:thumbnail", "itunes:image", "image"}
FILE_ELEMENTS = (
    _PLAYERS | _THUMBNAILS | {"enclosure", "enc:enclosure", "media:content", "media:group"}
)
_ELEMENTS = FILE_ELEMENTS | {*_DESCRIPTIONS, "link"}
_USUAL_WIDTH = 500
_MOST_RENDITIONS = 10 * ARTICLE_MEDIA


class _File(NamedTuple):
    media: Media
    width: int
    is_default: bool
    original: object
    """What the renditions of one picture or recording have in common. None for a thumbnail."""


def files_of(item: Element, base: str) -> tuple[str, list[Media]]:
    """The item's main picture, and its files. Of a file in several sizes, the largest is given."""
    files = list(islice(_files(item, base, ""), _MOST_RENDITIONS))
    best: dict[object, _File] = {}
    for file in files:
        if file.original is not None:
            known = best.get(file.original, file)
            best[file.original] = max(known, file, key=lambda each: (each.is_default, each.width))
    pictures = (file for file in files if file.media.kind == "image")
    widest = max(pictures, key=lambda file: (file.width, file.original is not None), default=None)
    return widest.media.url if widest else "", [file.media for file in best.values()]


def _files(parent: Element, base: str, inherited: str) -> Iterator[_File]:
    """As Media RSS has it, a file with no description has that of its group or its item."""
    children = [(name, each) for each in parent if (name := name_of(each)) in _ELEMENTS]
    description = _description(children) or inherited
    is_group = name_of(parent) == "media:group"
    for name, element in children:
        if name == "media:group":
            yield from _files(element, base, description)
        elif (found := _address(name, element, base)) is not None:
            own = _own_description(element)
            media = Media(*found, own or description)
            original = (parent, media.kind, own) if is_group else _original(name, element, media)
            width = element.get("width", "")
            yield _File(
                media,
                int(width) if width.isdecimal() and len(width) < 6 else _USUAL_WIDTH,
                element.get("isDefault") == "true",
                None if name in _THUMBNAILS else original,
            )
        if name == "media:content" and len(element):  # it may hold its thumbnail or its player
            yield from _files(element, base, description)


def _address(name: str, element: Element, base: str) -> tuple[str, str] | None:
    """The address and the type of the file that the element names, if it names one."""
    if name in _DESCRIPTIONS or (name == "link" and element.get("rel") != "enclosure"):
        return None
    address = element.get("url") or element.get("href") or element.get(f"{_RDF}resource")
    url = web_link(address or element.text or "", xml_base(element, base))
    # WordPress lists the author's avatar among a post's pictures.
    if not url or ("gravatar" in url and host_of(url).endswith("gravatar.com")):
        return None
    if name in _THUMBNAILS:
        return url, "image/*"
    if name in _PLAYERS:
        return player_of(url) or url, PLAYER
    given = element.get("type") or element.get(f"{_RSS_1_ENCLOSURE}type", "")
    type = media_type(url, given, element.get("medium", ""))
    if name == "media:content" and type.endswith("shockwave-flash"):  # nothing plays it
        return None
    return url, type or ("image/*" if "width" in element.attrib else "")


def _original(name: str, element: Element, media: Media) -> object:
    """Outside a group, the sizes of a picture differ only in their queries."""
    is_sized = name == "media:content" and media.kind == "image" and "width" in element.attrib
    return media.url.partition("?")[0] if is_sized else element


def _own_description(element: Element) -> str:
    if len(element):
        return _description([(name_of(each), each) for each in element])
    return clean_title(title) if (title := element.get("title")) else ""


def _description(children: list[tuple[str, Element]]) -> str:
    texts = (text_of(each) for wanted in _DESCRIPTIONS for name, each in children if name == wanted)
    text = next(filter(None, texts), "")[: 2 * DESCRIPTION_CHARACTERS]
    return plain_text(text) if "</" in text else unescaped(text)
