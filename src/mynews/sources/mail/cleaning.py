"""A newsletter's HTML, without its tracking, layout and footer."""

import re
from dataclasses import dataclass

from lxml import etree

from mynews.sources.mail import footers, layout, tracking
from mynews.sources.strings import one_line
from mynews.sources.xml import Element

LARGEST_ICON = 48
"""In pixels. A smaller picture is a tracking pixel, a spacer or a button."""
LONGEST_WEB_COPY_LINE = 120

_STYLED_SIZE = re.compile(r"(?<![\w-])(?:width|height)\s*:\s*(\d{1,9})(?![\d%.]|r?em)", re.I)


@dataclass(frozen=True, slots=True)
class Addressing:
    """What a message's headers say is personal to its recipient."""

    recipients: frozenset[str]
    unsubscribe_links: frozenset[str]


def clean(html: str, addressing: Addressing) -> str:
    """The result still needs sanitising."""
    root = layout.visible_tree(html)
    for image in list(root.iter("img")):
        _clean_image(image, addressing)
    personal, web_copies = _clean_links(root, addressing)
    letter = footers.without_footer(layout.blocks(root), personal)
    kept = [block for block in letter if not _offers_web_copy(block, web_copies)]
    for link in personal:
        if "://" in layout.text_of(link):
            layout.blank(link)
    for block in kept:
        for bare in block.xpath(".//a[not(@href)]"):
            bare.tag = "span"
    return "".join(etree.tostring(block, method="html", encoding="unicode") for block in kept)


def _offers_web_copy(block: Element, web_copies: set[Element]) -> bool:
    text = layout.text_of(block)
    return len(text) <= LONGEST_WEB_COPY_LINE and (
        footers.is_web_copy(text) or not web_copies.isdisjoint(block.iter())
    )


def _clean_links(root: Element, addressing: Addressing) -> tuple[set[Element], set[Element]]:
    """Return the links that manage the subscription, and those to a web copy. Both are emptied."""
    personal, web_copies = set[Element](), set[Element]()
    for link in list(root.iter("a")):
        href, label = link.get("href", "").strip(), layout.text_of(link)
        direct = tracking.direct_link(href, addressing.recipients, label)
        listed = not addressing.unsubscribe_links.isdisjoint([href, direct])
        link.attrib.clear()
        if listed or footers.manages_subscription(direct or href, label):
            personal.add(link)
        elif footers.is_web_copy(label):
            web_copies.add(link)
        elif direct:
            link.set("href", direct)
            if label == href and not len(link):
                link.text = direct
    return personal, web_copies


def _clean_image(image: Element, addressing: Addressing) -> None:
    stated = [image.get(side, "").strip().removesuffix("px") for side in ("width", "height")]
    stated += _STYLED_SIZE.findall(image.get("style", ""))
    sizes = [int(size[:9]) for size in stated if size.isdecimal()]
    source, alt = one_line(image.get("src", "")), one_line(image.get("alt", ""))
    if sizes and (min(sizes) <= 1 or max(sizes) <= LARGEST_ICON):
        layout.blank(image)
        image.text = alt if len(alt) <= 2 and not alt.isascii() else None  # an emoji
    elif not source.lower().startswith("http") or tracking.is_beacon(
        source, bool(alt or sizes), addressing.recipients
    ):
        layout.blank(image)
    else:
        image.attrib.clear()
        image.attrib.update({"src": tracking.impersonal(source, addressing.recipients), "alt": alt})
