"""The name and the text of a feed's XML element."""

import re
from functools import lru_cache
from html import escape, unescape

from lxml import etree

from mynews.sources.feeds.cleanup import clean_title, unescaped
from mynews.sources.links import web_link
from mynews.sources.markup import text_as_html
from mynews.sources.xml import Element, local_name

# Our prefix for each namespace. Only a substring is matched, since publishers misspell the rest.
_PREFIXES = {
    "w3.org/2005/atom": "",
    "purl.org/atom/ns": "",
    "purl.org/dc/": "dc:",
    "modules/content": "content:",
    "search.yahoo.com/mrss": "media:",
    "itunes.com/dtds": "itunes:",
    "purl.org/rss/1.0/modules": "module:",
    "purl.org/rss/1.0": "",
}
_ATOM = "{http://www.w3.org/2005/Atom}"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_MARKUP = re.compile(r"</[a-z]|<!--|<(?:p|br|hr|li|div)\s*/?>|<\w++\s++[\w-]++=", re.IGNORECASE)
_BLOCK = re.compile(r"<(?:p|br|div|h\d|[ou]l|table|pre|figure|blockquote|img)\b", re.IGNORECASE)
_CUT_ENTITY = re.compile(r"&#\w{0,8}(?=\.\.\.$|…$)")
_BETWEEN_PARAGRAPHS = re.compile(r"(?<=[^>\s])[ \t\r]*+\n[ \t\r]*+\n")


def name_of(element: Element) -> str:
    """Such as "title" or "dc:date", whichever prefix the publisher chose."""
    return _known_name(str(element.tag), element.prefix)


def xml_base(element: Element, inherited: str) -> str:
    own = element.get(_XML_BASE)
    return (own and web_link(own, inherited)) or inherited


def has_xml_base(element: Element) -> bool:
    parent = element.getparent()
    return bool(element.get(_XML_BASE)) or (parent is not None and has_xml_base(parent))


def text_of(element: Element) -> str:
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def html_of(element: Element) -> str:
    if len(element):
        return _inline_markup(element)
    kind, text = _type(element), text_of(element)
    if kind and "html" not in kind:
        return text_as_html(text) if kind.startswith(("text", "plain")) else ""
    if _MARKUP.search(text):
        has_paragraphs = "\n" not in text or _BLOCK.search(text)
        return text if has_paragraphs else _BETWEEN_PARAGRAPHS.sub("<br><br>", text)
    if text.startswith("&lt;") and "&lt;/" in text:
        return unescape(text)  # escaped twice
    # Declared as HTML, but has no markup: "a<b" is not a tag, and its lines are meant.
    return text_as_html(_CUT_ENTITY.sub("", unescaped(text)))


def title_of(element: Element) -> str:
    if len(element):
        return clean_title(_inline_markup(element))
    return clean_title(text_of(element), literal=_type(element) == "text")


@lru_cache(maxsize=1024)
def _known_name(tag: str, prefix: str | None) -> str:
    namespace, _, local = tag.lower().rpartition("}")
    known = (ours for part, ours in _PREFIXES.items() if part in namespace)
    return next(known, f"{prefix.lower()}:" if prefix else "") + local


def _type(element: Element) -> str:
    """Atom's default is plain text. Only a text that is wholly in HTML's blocks overrules that."""
    kind = element.get("type", "")
    if kind or not str(element.tag).startswith(_ATOM):
        return kind
    text = text_of(element)
    return "html" if _BLOCK.match(text) and text.endswith(">") else "text"


def _inline_markup(element: Element) -> str:
    """Atom's XHTML, or HTML that a publisher forgot to escape."""
    for inner in element.iterdescendants():
        inner.tag = local_name(inner)
    text = element.text or ""
    children = (etree.tostring(child, method="html", encoding="unicode") for child in element)
    return (escape(text) if "xhtml" in element.get("type", "") else text) + "".join(children)
