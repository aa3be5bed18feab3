"""The files of an RSS or Atom item: its enclosures, and those in Media RSS."""

from collections.abc import Iterator
from typing import NamedTuple

from mynews.domain.articles import PLAYER, Media
from mynews.limits import ARTICLE_MEDIA, DESCRIPTION_CHARACTERS
from mynews.sources.feeds.cleanup import clean_title
from mynews.sources.feeds.elements import name_of, text_of, xml_base
from mynews.sources.links import host_of, web_link
from mynews.sources.markup import plain_text
from mynews.sources.markup.players import player_of
from mynews.sources.media_types import media_type
from mynews.sources.xml import Element

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_FILES = {"enclosure", "enc:enclosure", "media:content", "media:player", "media:embed"}
_THUMBNAILS = {"media:thumbnail", "itunes:image", "image"}
_USUAL_WIDTH = 500


class _File(NamedTuple):
    element: Element
    url: str
    type: str
    is_thumbnail: bool

    @property
    def width(self) -> int:
        width = self.element.get("width", "")
        return int(width) if width.isdecimal() and len(width) < 6 else _USUAL_WIDTH


def files_of(item: Element, base: str) -> tuple[str, list[Media]]:
    """The item's main picture, and its files. Of a file in several sizes, the largest is given."""
    files = list(_files(item, base))[: 10 * ARTICLE_MEDIA]
    pictures = [file for file in files if file.type.startswith("image/")]
    pictures.sort(key=lambda file: (-file.width, name_of(file.element) != "media:content"))
    best: dict[object, _File] = {}
    for file in files:
        if not file.is_thumbnail:
            key = _identity(file)
            best[key] = max(best.get(key, file), file, key=_merit)
    media = [Media(file.url, file.type, _description(file.element)) for file in best.values()]
    return pictures[0].url if pictures else "", media


def _files(parent: Element, base: str) -> Iterator[_File]:
    for element in parent:
        name = name_of(element)
        is_file = name in _FILES or (name == "link" and element.get("rel") == "enclosure")
        if is_file or (name in _THUMBNAILS and not len(element)):
            yield from _file(element, name, xml_base(element, base))
        if name in ("media:group", "media:content") and len(element):
            yield from _files(element, base)


def _file(element: Element, name: str, base: str) -> Iterator[_File]:
    address = element.get("url") or element.get("href") or element.get(f"{_RDF}resource")
    url = web_link(address or element.text or "", base)
    # WordPress lists the author's avatar among a post's pictures.
    if not url or ("gravatar" in url and host_of(url).endswith("gravatar.com")):
        return
    if name in _THUMBNAILS:
        yield _File(element, url, "image/*", True)
    elif name in ("media:player", "media:embed"):
        yield _File(element, player_of(url) or url, PLAYER, False)
    else:
        given = next((value for key, value in element.items() if key.endswith("type")), "")
        type = media_type(url, given, element.get("medium", ""))
        if not type and name == "media:content" and "width" in element.attrib:
            type = "image/*"
        if name != "media:content" or not type.endswith("shockwave-flash"):  # nothing plays Flash
            yield _File(element, url, type, False)


def _identity(file: _File) -> object:
    """What the renditions of one picture or recording have in common."""
    parent, kind = file.element.getparent(), file.type.partition("/")[0]
    if name_of(file.element) != "media:content":
        return file.element
    if parent is not None and name_of(parent) == "media:group":
        return parent, kind, _label(file.element)
    is_sized = kind == "image" and "width" in file.element.attrib
    return file.url.partition("?")[0] if is_sized else file.element


def _merit(file: _File) -> tuple[bool, int]:
    return file.element.get("isDefault") == "true", file.width


def _description(element: Element) -> str:
    """Its own, or else that of its group or its item, as Media RSS has it."""
    labels = (_label(each) for each in (element, *element.iterancestors()) if len(each))
    return clean_title(element.get("title", "")) or next(filter(None, labels), "")


def _label(element: Element) -> str:
    if name_of(element) in ("channel", "feed", "rss", "rdf:rdf"):
        return ""
    labels = {name_of(child): child for child in element}
    for name in ("media:description", "media:title"):
        if name in labels and (text := text_of(labels[name])[: 2 * DESCRIPTION_CHARACTERS]):
            return plain_text(text) if "</" in text or "&" in text else text
    return ""
