"""Links from one place in an article to another, as footnotes and tables of contents have."""

import re
from collections.abc import Collection
from urllib.parse import unquote

from mynews.sources.links import base_of, web_link
from mynews.sources.xml import Element

PREFIX = "note-"
"""Of every id in an article, so that none can be one of the page's own."""

_LINK_TO_PLACE = re.compile(r"""\shref\s*+=\s*+["']?+[^"'\s<>#]*+(?<!&)#""", re.IGNORECASE)
_PLACE = re.compile(r"\s(?:id|name)\s*=", re.IGNORECASE)


def occur(html: str) -> bool:
    """Whether the HTML may link to a place in itself."""
    return "#" in html and bool(_LINK_TO_PLACE.search(html) and _PLACE.search(html))


def rewrite(root: Element, base: str, kept: Collection[str]) -> None:
    """Keep such links within the article, and remove the ids that none leads to."""
    places: dict[str, Element] = {}
    for element in root.iterdescendants():
        for name in (element.get("id"), element.get("name") if element.tag == "a" else None):
            if name:
                places.setdefault(name, element)
        element.attrib.pop("id", "")
    ids: dict[Element, str] = {}
    for link in root.iter("a"):
        page, _, fragment = link.get("href", "").strip().partition("#")
        place = places.get(fragment, places.get(unquote(fragment)))
        if place is not None and _is_same_page(page, base):
            link.set("href", "#" + ids.setdefault(place, f"{PREFIX}{len(ids) + 1}"))
        elif not page and fragment:
            link.set("href", web_link(f"#{fragment}", base) or "about:blank")
    for place, id in ids.items():
        if place.tag not in kept or place.tag == "img":
            place.addprevious(place.makeelement("small", id=id))
        else:
            place.set("id", id)


def _is_same_page(page: str, base: str) -> bool:
    address = web_link(page, base).rstrip("/")
    return not page or address in (base.partition("#")[0].rstrip("/"), base_of(base).rstrip("/"))
