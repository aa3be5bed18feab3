"""Finding an image's real address, however it is loaded, and telling it from a tracker."""

import re
from collections.abc import Mapping
from html import escape, unescape

from mynews.sources.links import web_link
from mynews.sources.markup import formulas
from mynews.sources.xml import Element

_TAG = re.compile(r"""<img\b((?:[^<>"]|"[^"<]*")*+)>""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_SANITISED = re.compile(r'<img src="([^"]+)"(?! class)')
_TRACKER = re.compile(
    r"feedburner\.com/~|feedsportal\.com/|feedblitz\.com/~/i/|(?:pixel|stats)\.(?:wp|wordpress)\.com"
    r"|doubleclick\.net/|google-analytics\.com/|medium\.com/_/stat|/~r/.*/~4/|/(?:pixel|1x1)\.gif"
    r"|googletagmanager\.com/|facebook\.com/tr\b"
)
_HIDING_STYLE = re.compile(r"display:\s*none|(?<![\w-])(?:width|height):\s*[01](?:px|;|$)")
# Where scripts that load images lazily keep the address. `src` then holds a placeholder.
_SOURCES = (
    *("data-src", "data-lazy-src", "data-original", "data-original-src", "data-lazy"),
    *("data-lazyload", "data-actualsrc", "data-img-src", "data-echo", "data-cfsrc"),
    *("data-srcset", "data-lazy-srcset", "src", "srcset", "data-orig-file", "data-url"),
)
_CANDIDATE = re.compile(r"([^\s,]\S*+)(?:(?<=,)|\s++(\d{1,5})[\d.]*+[wx])?")


def source_of(attributes: Mapping[str, str], base: str) -> str:
    """The address that an image or a frame shows once its page's scripts have run."""
    for name in _SOURCES:
        if value := attributes.get(name):
            address = web_link(_largest(value) if name.endswith("srcset") else value, base)
            if address:
                return address
    return ""


def is_tracker(source: str, attributes: Mapping[str, str]) -> bool:
    sizes = {attributes.get(side, "").removesuffix("px") for side in ("width", "height")}
    hidden = sizes & {"0", "1"} or _HIDING_STYLE.search(attributes.get("style", ""))
    return bool(hidden or _TRACKER.search(source))


def rewrite_tags(html: str, base: str) -> str:
    """Rewrite each <img>: resolve lazy loading, turn an emoji into text, and drop a tracker."""
    return _TAG.sub(lambda tag: _rewritten(tag[1], base), html)


def replace_stand_ins(root: Element, base: str) -> None:
    """Make an <img> of each picture that only <picture>, <noscript> or AMP would show."""
    for image in root.iter("amp-img"):
        image.addprevious(image.makeelement("img", _picked(image)))
    for image in root.iter("img"):
        picture = next(image.iterancestors("picture"), None)
        if picture is not None and not _source(image, base):
            image.set("src", _source(picture[0], base))
    shown = {_source(image, base) for image in root.xpath("//img[not(ancestor::noscript)]")}
    for fallback in list(root.iter("noscript")):
        hidden = fallback.find(".//img")
        if hidden is None or _source(hidden, base) in shown:
            continue
        before = fallback.getprevious()
        if before is not None and before.tag == "img" and _is_placeholder(before, base):
            before.attrib.clear()
        elif not hidden.get("alt"):  # beacons hide here too, but nobody describes one
            continue
        fallback.addprevious(hidden.makeelement("img", _picked(hidden)))


def first_image(sanitised: str) -> str:
    match = _SANITISED.search(sanitised)
    return unescape(match[1]) if match else ""


def _source(image: Element, base: str) -> str:
    return source_of(dict(image.items()), base)


def _picked(image: Element) -> dict[str, str]:
    names = (*_SOURCES, "alt", "title", "width", "height", "style")
    return {name: value for name, value in image.items() if name in names}


def _is_placeholder(image: Element, base: str) -> bool:
    return "lazy" in image.get("class", "") or not _source(image, base)


def _largest(srcset: str) -> str:
    """
    >>> _largest("s.jpg 400w, w_800,q_1/l.jpg 800w"), _largest("a.jpg, b.jpg 2x"), _largest("a.jpg")
    ('w_800,q_1/l.jpg', 'b.jpg', 'a.jpg')
    """
    found = _CANDIDATE.findall(srcset[:10_000])
    address: str = max(found, key=lambda each: int(each[1] or 1), default=[""])[0]
    return address.rstrip(",")


def _rewritten(tag: str, base: str) -> str:
    attributes = {
        name.lower(): unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)
    }
    source, classes = source_of(attributes, base), attributes.get("class", "")
    if not source or is_tracker(source, attributes):
        return ""
    if "emoji" in classes or "wp-smiley" in classes:
        return escape(attributes.get("alt", ""))
    kept = ("class", "alt", "title") if classes == formulas.CLASS else ("alt", "title")
    labels = (f' {key}="{escape(attributes[key])}"' for key in kept if key in attributes)
    return f'<img src="{escape(source)}"{"".join(labels)}>'
