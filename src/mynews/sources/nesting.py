"""Rewrites HTML so that the sanitiser, which parses as a browser does, has nothing to repair.

Its repairs take quadratic time: moving misplaced content out of a table, reopening formatting in
each later block, and searching the open elements. libxml2 reads the same HTML in linear time.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from lxml import etree

from mynews.errors import LimitError
from mynews.limits import HTML_CHARACTERS, HTML_TAGS, NESTING, TAG_ATTRIBUTES
from mynews.sources.strings import printable
from mynews.sources.xml import Element
from mynews.sources.xml.repairs import TOO_DEEP

_ROWS = {"tr", "td", "th"}
_TABLE_CHILDREN = {
    "table": {"caption", "thead", "tbody", "tfoot", *_ROWS},
    **dict.fromkeys(["thead", "tbody", "tfoot"], _ROWS),
    "tr": {"td", "th"},
}
_FORMATTING = ("a", "b", "code", "em", "i", "s", "small", "strong", "u")
_MOST_INSIDE = 20
"""A formatting element with more descendants than this, not counting <br>, counts as unclosed."""
_LONGEST_RUN = 10_000
"""Characters in one text node. The sanitiser rescans it for each character that it escapes."""
_NUMERIC_REFERENCE = re.compile(r"&#(?:[xX]0*([0-9a-fA-F]{1,6})|0*([0-9]{1,7}));?")
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)  # libxml2 drops what follows


def check_markup(html: str) -> None:
    """Refuse HTML whose tree would take too long to build."""
    if len(html) > HTML_CHARACTERS:
        raise LimitError(f"its HTML is longer than the limit of {HTML_CHARACTERS:,} characters")
    if html.count("<") > HTML_TAGS:
        raise LimitError(f"it has more than the limit of {HTML_TAGS:,} tags")
    parser = etree.HTMLParser(encoding="utf-8", target=_LimitChecker())  # type: ignore[call-overload]
    etree.fromstring(f"{html} ".encode(), parser)


def parse_fragment(html: str) -> Element:
    """The tree of a page whose body is this HTML."""
    check_markup(html)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    html = _NUMERIC_REFERENCE.sub(_if_printable, _END_OF_PAGE.sub("", html))
    return etree.fromstring(f"<body>{html}".encode(), parser)


def _if_printable(reference: re.Match[str]) -> str:
    """lxml reads a control character into a tree, but refuses to write it to another place."""
    number = int(reference[1], 16) if reference[1] else int(reference[2])
    is_refused = (number < 32 and chr(number) not in "\t\n\r") or number in (0xFFFE, 0xFFFF)
    return " " if is_refused else reference[0]


def well_nested(html: str, kept: Collection[str], dropped: Collection[str]) -> str:
    """The HTML with spans for tags that are not `kept`, and nothing in `dropped` elements.

    >>> well_nested("<table><br><tr><td>b", {"br", "table", "tr", "td"}, {"script"})
    '<html><span><br><table><tr><td>b</td></tr></table></span></html>'
    """
    root = parse_fragment(html)
    for element in list(root.iterdescendants()):
        if element.tag in dropped:
            element.clear(keep_tail=True)
        if element.tag not in kept:
            element.tag = "span"
        if any(len(value) > _LONGEST_RUN for value in element.values()):
            element.attrib.clear()
    _unwrap_open_formatting(root)
    _repair_tables(root)
    for element in list(root.iter()):
        _split_long_text(element)
    return etree.tostring(root, method="html", encoding="unicode")


class _LimitChecker:
    """An lxml parser target that builds no tree, and raises at the first tag over a limit."""

    def __init__(self) -> None:
        self._depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > NESTING:
            raise LimitError(TOO_DEEP)
        if len(attributes) > TAG_ATTRIBUTES:
            raise LimitError(
                f"one of its tags has more than the limit of {TAG_ATTRIBUTES:,} attributes"
            )

    def end(self, tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass


def _unwrap_open_formatting(root: Element) -> None:
    for element in root.iter(*_FORMATTING):
        inside = (each for each in element.iterdescendants() if each.tag != "br")
        if next(islice(inside, _MOST_INSIDE, None), None) is not None:
            element.tag = "span"


def _repair_tables(root: Element) -> None:
    """Leave only rows and cells in tables, and none outside them."""
    for part in root.iter(*_TABLE_CHILDREN["table"]):
        if part.tag not in _TABLE_CHILDREN.get(str(next(part.iterancestors()).tag), ()):
            part.tag = "div"
    for table in list(root.iter("table")):
        for element in list(_misplaced(table)):
            table.addprevious(element)


def _misplaced(part: Element) -> Iterator[Element]:
    """A table's content outside its cells, in order. Bare text is moved into new elements."""
    if part.text and part.text.strip():
        yield _span(part.text)
        part.text = None
    for child in part:
        if child.tag not in _TABLE_CHILDREN[str(part.tag)]:
            yield child
            continue
        if child.tag in _TABLE_CHILDREN:
            yield from _misplaced(child)
        if child.tail and child.tail.strip():
            yield _span(child.tail)
            child.tail = None


def _split_long_text(element: Element) -> None:
    if len(text := element.text or "") > _LONGEST_RUN:
        element.text = None
        element.insert(0, _span(text))
    if len(text := element.tail or "") > _LONGEST_RUN:
        element.tail = None
        element.addnext(_span(text))


def _span(text: str) -> Element:
    span = etree.Element("span")
    for start in range(0, len(text), _LONGEST_RUN):
        etree.SubElement(span, "span").text = printable(text[start : start + _LONGEST_RUN])
    return span
