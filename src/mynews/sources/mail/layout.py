"""Flattening mail's nested tables and boxes into a plain sequence of paragraphs."""

import re
from collections.abc import Iterator

from lxml import etree

from mynews.sources.nesting import check_markup
from mynews.sources.strings import printable
from mynews.sources.xml import Element

_KEPT_WHOLE = {"blockquote", "dl", "figure", "ol", "pre", "ul", *(f"h{n}" for n in range(1, 7))}
_BOXES = {
    "article", "aside", "body", "caption", "center", "div", "footer", "form", "header", "hr",
    "main", "nav", "p", "section", "table", "tbody", "td", "tfoot", "th", "thead", "tr",
}  # fmt: skip
_BLOCKS = _KEPT_WHOLE | _BOXES
_NEVER_SHOWN = {"head", "style", "script", "title", "template", "xml"}
_HIDDEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])(?:max-height|opacity)\s*:\s*0(?![.\d])",
    re.IGNORECASE,
)
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_PADDING = re.compile("(?:[\u034f\u00ad\u200b\u200c\u2007\u2060]\\s*){2,}|[\u034f\u200b]")
"""Invisible characters that fill an inbox's preview. A lone U+200C is part of Persian spelling."""
_LONGEST_DATA_CELL = 120


def visible_tree(html: str) -> Element:
    """The document without what a mail client hides, such as the text for the inbox's preview."""
    html = _END_OF_PAGE.sub("", printable(html))
    check_markup(html)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(f"<html>{html}".encode(), parser)
    for element in list(root.iterdescendants()):
        # A character reference may have brought in a control character, which lxml cannot move.
        element.text, element.tail = printable(element.text or ""), printable(element.tail or "")
        hidden = "hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))
        if hidden or element.tag in _NEVER_SHOWN:
            blank(element)
    return root


def blank(element: Element) -> None:
    element.clear(keep_tail=True)
    element.tag = "span"


def text_of(element: Element) -> str:
    return " ".join(_PADDING.sub("", "".join(map(str, element.itertext()))).split())


def blocks(root: Element) -> list[Element]:
    """The paragraphs, headings, lists and tables of data that show anything, in reading order."""
    data = {table for table in root.iter("table") if _holds_data(table)}
    _loosen_layout(root, data)
    etree.strip_tags(root, "font", "span")
    return [b for b in _flatten(root, data) if text_of(b) or b.find(".//img") is not None]


def _holds_data(table: Element) -> bool:
    """A table of data is a regular grid of short texts."""
    if table.get("role") in ("presentation", "none") or table.find(".//table") is not None:
        return False
    rows = [row.xpath("td | th") for row in table.iter("tr")]
    if len(rows) < 2 or max(map(len, rows)) < 2 or table.find(".//img") is not None:
        return False
    lengths = [len(text_of(cell)) for row in rows for cell in row]
    has_header = table.find(".//th") is not None and all(cell.tag == "td" for cell in rows[-1][1:])
    is_grid = len(set(map(len, rows))) == 1 and all(lengths[1:])
    return has_header or (is_grid and max(lengths) <= _LONGEST_DATA_CELL)


def _loosen_layout(root: Element, data: set[Element]) -> None:
    """Turn layout tables into boxes. A row such as a bullet and its text stays on one line."""
    for part in list(root.iter("tr", "td", "th", "tbody", "thead", "tfoot", "table")):
        if part in data or any(table in data for table in part.iterancestors("table")):
            continue
        if part.tag == "tr" and not any(_has_blocks(cell) for cell in part):
            long_cells = sum(len(text_of(cell)) > _LONGEST_DATA_CELL for cell in part)
            for cell in part if long_cells < 2 else ():
                cell.tag, cell.tail = "span", " "
        if part.tag != "span":
            part.tag = "div"
    for link in list(root.iter("a")):
        if _has_blocks(link):  # a whole card that is one link
            for box in list(link.iterdescendants(*_BLOCKS)):
                box.tag = "span"
                if box.getnext() is not None:
                    box.append(etree.Element("br"))


def _has_blocks(element: Element) -> bool:
    return next(element.iterdescendants(*_BLOCKS), None) is not None


def _flatten(box: Element, data: set[Element]) -> Iterator[Element]:
    line = _paragraph(box.text)
    for child in list(box):
        whole = child in data or child.tag in _KEPT_WHOLE
        parts_lines = child.tag == "br" and len(line) and _is_bare_break(line[-1])
        if whole or parts_lines or child.tag in _BOXES or _has_blocks(child):
            tail, child.tail = child.tail, None
            yield _trimmed(line)
            yield from [child] if whole else _flatten(child, data)
            line = _paragraph(tail)
        else:
            line.append(child)
    yield _trimmed(line)


def _is_bare_break(element: Element) -> bool:
    return element.tag == "br" and not (element.tail or "").strip()


def _paragraph(text: str | None) -> Element:
    paragraph = etree.Element("p")
    paragraph.text = text
    return paragraph


def _trimmed(line: Element) -> Element:
    while len(line) and _is_bare_break(line[-1]):
        line.remove(line[-1])
    return line
