"""Removing everything from HTML that could run or track, and keeping what a reader came for."""

import re
from functools import lru_cache, partial

import nh3
from lxml import etree

from mynews.sources.links import web_link
from mynews.sources.markup import footnotes, formulas, images, players
from mynews.sources.nesting import parse_fragment, well_nested
from mynews.sources.strings import composed, printable

# fmt: off
BLOCKS = frozenset({
    "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt", "figcaption",
    "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "ol", "p", "pre",
    "section", "summary", "table", "tr", "ul",
})
TAGS = BLOCKS | {
    "a", "abbr", "b", "bdi", "br", "cite", "code", "del", "em", "i", "img", "ins", "kbd", "mark",
    "q", "rp", "rt", "ruby", "s", "samp", "small", "strong", "sub", "sup", "tbody", "td", "tfoot",
    "th", "thead", "u",
}
_DROPPED_WITH_CONTENT = {
    "annotation", "annotation-xml", "button", "iframe", "noembed", "noframes", "noscript", "object",
    "script", "select", "style", "svg", "template", "textarea", "title",
}
# fmt: on
_ATTRIBUTES = {
    "a": {"href", "title"},
    "abbr": {"title"},
    "img": {"src", "alt", "title"},
    "ol": {"start"},
    "p": {"dir"},
    "div": {"dir"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_RICH_TAGS = TAGS | formulas.TAGS | {"audio", "video"}

_RELATIVE_LINK = re.compile(r"""href\s*+=\s*+(?!["']?https?://)""", re.IGNORECASE)
_RICH_TAG = re.compile(
    r"<(?:iframe|video|audio|embed|object|noscript|picture|amp-|lite-y|(?:\w+:)?math)",
    re.IGNORECASE,
)
_RICH_MARKS = (players.CLASS, "math/tex", "latex")

# HTML parsing is quadratic at worst. It is still fast while tags times characters is below this.
_CHEAP_PARSE_COST = 20_000_000


def sanitise(html: str, base: str = "", *, with_images: bool = True) -> str:
    """The HTML without scripts or trackers, and with absolute http(s) links.

    Nothing in it loads by itself, except images. Sanitising it again changes nothing.
    """
    html = composed(printable(html))
    if is_rich := _is_rich(html):
        html = _rewritten(html, base, with_images)
    html = images.rewrite_tags(html, base)
    if (html.count("<") + 200) * len(html) > _CHEAP_PARSE_COST:
        html = well_nested(html, _RICH_TAGS, _DROPPED_WITH_CONTENT)
    if is_rich:
        return _rich_cleaner(base, with_images).clean(html).strip()
    try:
        # Building a cleaner costs more than most cleaning, so the base is used only if needed.
        cleaner = _cleaner(base if _RELATIVE_LINK.search(html) else "", with_images)
    except ValueError:  # the base is not a valid URL
        cleaner = _cleaner("", with_images)
    return cleaner.clean(html).strip()


def _is_rich(html: str) -> bool:
    """Whether it may have players, formulas, footnotes or stand-in images. These need a tree."""
    return "<" in html and bool(
        _RICH_TAG.search(html) or any(mark in html for mark in _RICH_MARKS) or footnotes.occur(html)
    )


def _rewritten(html: str, base: str, with_images: bool) -> str:
    root = parse_fragment(html)
    images.replace_stand_ins(root, base)
    formulas.rewrite(root, with_images)
    players.rewrite(root, base)
    footnotes.rewrite(root, base, _RICH_TAGS)
    return etree.tostring(root, method="html", encoding="unicode")


@lru_cache(maxsize=64)
def _cleaner(base: str, with_images: bool) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=TAGS if with_images else TAGS - {"img"},
        clean_content_tags=_DROPPED_WITH_CONTENT,
        attributes=_ATTRIBUTES,
        set_tag_attribute_values={"img": {"loading": "lazy"}},
        url_schemes={"http", "https"},
        url_relative=("rewrite_with_base", base) if base else "deny",
        link_rel="noopener noreferrer",
    )


@lru_cache(maxsize=8)
def _rich_cleaner(base: str, with_images: bool) -> nh3.Cleaner:
    recordings = {
        "audio": {"src", "controls"},
        "video": {"src", "controls", "poster"} if with_images else {"src", "controls"},
    }
    return nh3.Cleaner(
        tags=_RICH_TAGS if with_images else _RICH_TAGS - {"img"},
        clean_content_tags=_DROPPED_WITH_CONTENT,
        attributes=_ATTRIBUTES | formulas.ATTRIBUTES | recordings | {"*": {"id"}},
        allowed_classes={"a": {players.CLASS}, "img": {formulas.CLASS}},
        id_prefix=footnotes.PREFIX,
        set_tag_attribute_values={
            "img": {"loading": "lazy"},
            "audio": {"preload": "none"},
            "video": {"preload": "none"},
        },
        url_schemes={"http", "https"},
        url_relative=partial(_resolved, base=base),
        link_rel="noopener noreferrer",
    )


def _resolved(link: str, base: str) -> str | None:
    return link if link.startswith(f"#{footnotes.PREFIX}") else web_link(link, base) or None
