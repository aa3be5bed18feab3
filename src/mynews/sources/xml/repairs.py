"""Rewrites ill-formed XML as well-formed XML, with all its text on the same lines.

libxml2's own recovery is unsuitable for feeds: it drops the text around a bare ampersand, and nests
every later item inside an unclosed tag.
"""

import re
from html import escape, unescape
from html.entities import html5

from mynews.errors import LimitError
from mynews.limits import NESTING, REPAIRED_PIECES
from mynews.sources.strings import printable

TOO_DEEP = f"its elements are nested deeper than the limit of {NESTING}"

_NAME = r"[A-Za-z_][A-Za-z0-9_.-]*+(?::[A-Za-z_][A-Za-z0-9_.-]*+)?+"
_NEXT_ITEM = r"(?=</(?:item|entry)>\s*+<(?:item|entry)\b)"
_MARKUP = re.compile(
    rf"""
      <!\[CDATA\[ (?P<cdata>.*?) (?: \]\]> | {_NEXT_ITEM} | \Z )
    | <!-- .*? (?: --> | {_NEXT_ITEM} | \Z )
    | <\? [^<>]*+ >
    | <![A-Za-z] [^<>\[]*+ (?: \[ [^\]]*+ \]? \s*+ )? >?    # a DOCTYPE, with any entities
    | </ (?P<close>{_NAME}) \s*+ >
    | < (?P<open>{_NAME})
    """,
    re.DOTALL | re.VERBOSE,
)
# Some exports leave quotation marks and whole tags unescaped in a value. So a value ends only at a
# quotation mark that is followed by another attribute or the end of the tag.
_ATTRIBUTE = re.compile(
    rf"""
    \s*+ (?P<name>{_NAME}) (?: \s*+ = \s*+ (?:
        (?P<quote>["'])
        (?P<value> (?> [^"'<]++ | <(?!outline)\w++ (?: \s++ [\w-]++ = "[^"<>]*+" )++ \s*+ /?>
                     | (?! </?(?:item|entry|outline|description)\b ) . ){{0,100}}? )
        (?P=quote) (?= \s*+ (?: /?> | {_NAME} \s*+ (?: = | /?> ) ) )
      | (?P<bare> (?: [^\s<>/] | /(?!>) )*+ )
    ) )?
    """,
    re.DOTALL | re.VERBOSE,
)
_TAG_END = re.compile(r"\s*+(/?)>")
_REFERENCE = re.compile(r"&(#[0-9]{1,8};|#[xX][0-9a-fA-F]{1,8};|\w{1,32};)")

_VOID = {"area", "br", "col", "embed", "hr", "img", "input", "meta", "wbr"}
_ITEMS = {"item", "entry"}
_FIELDS = {"title", "link", "guid", "description", "pubDate"}
_CLOSED_BY_SIBLING = {"p", "li", "td", "tr", "dd", "dt", "option"}


def repair(text: str) -> str:
    """The text as balanced tags and escaped characters, without declarations or comments.

    >>> repair("<item><title>Q&A: 1 < 2&hellip;</title><item></b>")
    '<item><title>Q&amp;A: 1 &lt; 2…</title></item><item></item>'
    """
    text = printable(text)
    writer = _Writer()
    position = 0
    while markup := _MARKUP.search(text, position):
        writer.count_piece()
        writer.parts.append(_characters(text[position : markup.start()]))
        position = markup.end()
        if markup["open"]:
            position = _start_tag(text, markup, writer)
        elif markup["close"]:
            writer.close(markup["close"])
        elif markup["cdata"] is not None:
            writer.parts.append(escape(markup["cdata"], quote=False))
        else:
            writer.parts.append("\n" * markup[0].count("\n"))
    # If the file was cut off inside a link or id, drop the partial value, which would be wrong.
    if not any(map(writer.inside, ("link", "guid", "id"))):
        writer.parts.append(_characters(text[position:]))
    return writer.finish()


class _Writer:
    """Collects the output, and closes whatever the input leaves open."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self._open: list[str] = []
        self._pieces = 0

    def count_piece(self) -> None:
        self._pieces += 1
        if self._pieces > REPAIRED_PIECES:
            raise LimitError(f"it is ill formed, with over {REPAIRED_PIECES:,} tags and attributes")

    def inside(self, name: str) -> bool:
        return bool(self._open) and self._open[-1] == name

    def open(self, name: str, attributes: dict[str, str], empty: bool) -> None:
        if name in _ITEMS or (name in _CLOSED_BY_SIBLING and self.inside(name)):
            self.close(name)
        elif name in _FIELDS and self._open and self._open[-1] in _FIELDS:
            self.close(self._open[-1])
        empty = empty or name.lower() in _VOID
        pairs = "".join(f' {key}="{value}"' for key, value in attributes.items())
        self.parts.append(f"<{name}{pairs}{'/' * empty}>")
        if not empty:
            self._open.append(name)
        if len(self._open) > NESTING:
            raise LimitError(TOO_DEEP)

    def close(self, name: str) -> None:
        if name not in self._open:
            name = next((other for other in self._open if other.lower() == name.lower()), "")
        while name:
            innermost = self._open.pop()
            self.parts.append(f"</{innermost}>")
            if innermost == name:
                break

    def finish(self) -> str:
        return "".join([*self.parts, *(f"</{name}>" for name in reversed(self._open))])


def _start_tag(text: str, markup: re.Match[str], writer: _Writer) -> int:
    """Write the tag that starts here, as text if it is not a real tag, and return its end."""
    attributes: dict[str, str] = {}
    position = markup.end()
    while attribute := _ATTRIBUTE.match(text, position):
        writer.count_piece()
        value = attribute["value"] or (attribute["bare"] or "").strip("\"'")
        attributes[attribute["name"]] = _characters(value.replace("\n", " ")).replace('"', "&quot;")
        position = attribute.end()
    end = _TAG_END.match(text, position)
    if end is None or (writer.inside("title") and _is_mention(text, markup["open"], end)):
        writer.parts.append(_characters(text[markup.start() : position]))
        return position
    writer.open(markup["open"], attributes, empty=bool(end[1]))
    writer.parts.append("\n" * text.count("\n", markup.start(), end.end()))
    return end.end()


def _is_mention(text: str, name: str, end: re.Match[str]) -> bool:
    """Whether a tag in a title is never closed there, as in "The <video> tag"."""
    rest = text[end.end() : end.end() + 1000].partition("</title")[0]
    return not end[1] and name not in _FIELDS | _ITEMS and f"</{name}" not in rest


def _characters(text: str) -> str:
    """Character data with HTML's entities resolved, and anything else taken literally."""
    return escape(printable(_REFERENCE.sub(_resolve, text)), quote=False)


def _resolve(reference: re.Match[str]) -> str:
    name = reference[1]
    return unescape(reference[0]) if name[0] == "#" else html5.get(name, reference[0])
