"""Publishers' HTML, made safe to show or turned into plain text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape, unescape
from typing import NamedTuple

import nh3

from mynews.sources.links import web_link
from mynews.sources.nesting import well_nested
from mynews.sources.strings import composed, printable

# fmt: off
_BLOCKS = {
    "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt", "figcaption",
    "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "ol", "p", "pre",
    "section", "summary", "table", "tr", "ul",
}
TAGS = frozenset(_BLOCKS | {
    "a", "abbr", "b", "bdi", "br", "cite", "code", "del", "em", "i", "img", "ins", "kbd", "mark",
    "q", "rp", "rt", "ruby", "s", "samp", "small", "strong", "sub", "sup", "tbody", "td", "tfoot",
    "th", "thead", "u",
})
_DROPPED_WITH_CONTENT = {
    "button", "iframe", "noembed", "noframes", "noscript", "object", "script", "select",
    "style", "svg", "template", "textarea", "title",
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

_IMAGE_TAG = re.compile(r"""<img\b((?:[^<>"]|"[^"<]*")*+)>""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_RELATIVE_LINK = re.compile(r"""href\s*+=\s*+(?!["']?https?://)""", re.IGNORECASE)
_TRACKER = re.compile(
    r"feedburner\.com/~|feedsportal\.com/|feedblitz\.com/~/i/|(?:pixel|stats)\.(?:wp|wordpress)\.com"
    r"|doubleclick\.net/|google-analytics\.com/|medium\.com/_/stat|/~r/.*/~4/|/(?:pixel|1x1)\.gif"
)
_HIDING_STYLE = re.compile(r"display:\s*none|(?<![\w-])(?:width|height):\s*[01](?:px|;|$)")

# These read the sanitiser's output, in which tags are lower case and attributes are quoted.
_REST_OF_TAG = r"""\b(?:[^>"]++|"[^"]*+")*+>"""
_BLOCK_TAG = re.compile(rf"</?(?:br|{'|'.join(sorted(_BLOCKS))}){_REST_OF_TAG}")
_INLINE_TAG = re.compile(rf"</?{_REST_OF_TAG}")
_LINK = re.compile(rf"<a{_REST_OF_TAG}.*?</a>", re.DOTALL)
_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE_BREAK = re.compile(r"\n(?=[ \t]*(?:http|www\.|[^a-z \t]))")
_IMAGE = re.compile(r'<img src="([^"]+)"')


# HTML parsing is quadratic at worst. It is still fast while tags times characters is below this.
_CHEAP_PARSE_COST = 20_000_000


class Line(NamedTuple):
    text: str
    unlinked: str
    """The text that is outside links."""


def sanitise(html: str, base: str = "") -> str:
    """The HTML without scripts or trackers, and with absolute http(s) links."""
    html = _IMAGE_TAG.sub(lambda tag: _rewrite_image(tag, base), composed(printable(html)))
    if (html.count("<") + 200) * len(html) > _CHEAP_PARSE_COST:
        html = well_nested(html, TAGS, _DROPPED_WITH_CONTENT)
    try:
        # Building a cleaner costs more than most cleaning, so the base is used only if needed.
        cleaner = _cleaner(base if _RELATIVE_LINK.search(html) else "")
    except ValueError:  # the base is not a valid URL
        cleaner = _cleaner("")
    return cleaner.clean(html).strip()


def plain_text(html: str) -> str:
    r"""The text of any HTML, with a blank line between paragraphs.

    >>> plain_text("<p>Fish &amp; <b>chips</b></p><script>go()</script><p>Peas</p>")
    'Fish & chips\n\nPeas'
    """
    return "\n\n".join(paragraphs(sanitise(html)))


def paragraphs(sanitised: str) -> list[str]:
    """The text of each block of HTML that `sanitise` has returned."""
    blocks = unescape(_INLINE_TAG.sub("", _delimited(sanitised))).split("\0")
    return [printable(line) for block in blocks if (line := " ".join(block.split()))]


def lines(sanitised: str) -> Iterator[Line]:
    """The `paragraphs`, also split where plain text, such as a video's notes, breaks its lines."""
    text = _delimited(sanitised)
    if "<" not in text:
        # Prose may be wrapped at any word. Text that spells out addresses is broken on purpose.
        text = (_LINE_BREAK if "://" in text else _BLANK_LINE).sub("\0", text)
    for block in text.split("\0"):
        if line := _text_of(block):
            yield Line(line, _text_of(_LINK.sub("", block)) if "</a>" in block else line)


def first_image(sanitised: str) -> str:
    match = _IMAGE.search(sanitised)
    return unescape(match[1]) if match else ""


def text_as_html(text: str) -> str:
    blocks = (line.strip() for line in _BLANK_LINE.split(text))
    return "".join(f"<p>{escape(line, quote=False)}</p>" for line in blocks if line)


def _delimited(sanitised: str) -> str:
    """The HTML with a NUL in place of each block's tags."""
    return _BLOCK_TAG.sub("\0", sanitised).replace("</td>", " ").replace("</th>", " ")


def _text_of(block: str) -> str:
    return printable(" ".join(unescape(_INLINE_TAG.sub("", block)).split()))


@lru_cache(maxsize=64)
def _cleaner(base: str) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=TAGS,
        clean_content_tags=_DROPPED_WITH_CONTENT,
        attributes=_ATTRIBUTES,
        set_tag_attribute_values={"img": {"loading": "lazy"}},
        url_schemes={"http", "https"},
        url_relative=("rewrite_with_base", base) if base else "deny",
        link_rel="noopener noreferrer",
    )


def _rewrite_image(tag: re.Match[str], base: str) -> str:
    """Rewrite an <img> tag: resolve lazy loading, turn an emoji into text, and drop a tracker."""
    found = _ATTRIBUTE.findall(tag[1])
    attributes = {name.lower(): unescape("".join(value)) for name, *value in found}
    source = web_link(attributes.get("data-src") or attributes.get("src", ""), base)
    if not source or _is_tracker(source, attributes):
        return ""
    if "emoji" in attributes.get("class", "") or "wp-smiley" in attributes.get("class", ""):
        return escape(attributes.get("alt", ""))
    labels = (
        f' {key}="{escape(attributes[key])}"' for key in ("alt", "title") if key in attributes
    )
    return f'<img src="{escape(source)}"{"".join(labels)}>'


def _is_tracker(source: str, attributes: dict[str, str]) -> bool:
    sizes = {attributes.get(side, "").removesuffix("px") for side in ("width", "height")}
    hidden = sizes & {"0", "1"} or _HIDING_STYLE.search(attributes.get("style", ""))
    return bool(hidden or _TRACKER.search(source))
