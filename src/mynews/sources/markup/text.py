"""Between HTML and plain text, in both directions."""

import re
from html import escape, unescape
from itertools import pairwise
from typing import NamedTuple

from mynews.sources.markup import formulas, players
from mynews.sources.markup.sanitiser import BLOCKS, sanitise
from mynews.sources.strings import printable

# These read the sanitiser's output, in which tags are lower case and attributes are quoted.
_REST_OF_TAG = r"""\b(?:[^>"]++|"[^"]*+")*+>"""
_BLOCK_TAG = re.compile(rf"</?(?:br|{'|'.join(sorted(BLOCKS))}){_REST_OF_TAG}")
_INLINE_TAG = re.compile(rf"</?{_REST_OF_TAG}")
_LINK = re.compile(rf"<a{_REST_OF_TAG}.*?</a>", re.DOTALL)
_NOTE_MARK = re.compile(
    r'<a [^<>]*?href="#[^<>]*+>(?:<sup>)?[\[\]\d*†↩\ufe0e\ufe0f]++(?:</sup>)?</a>'
)

_BLANK_LINE = re.compile(r"\n\s*\n")
_ADDRESS = re.compile(
    r"""((?:https?://|www\.)\w(?:[^\s<>"()“”\u3000-\u303f\uff00-\uffef]|\([^\s<>"()]*+\))*"""
    r"""(?<![.,;:!?'’*\]…]))"""
)
_NARROWEST_WRAP = 50
"""Characters. A shorter line was ended on purpose."""


class Line(NamedTuple):
    text: str
    unlinked: str
    """The text that is outside links."""


def plain_text(html: str) -> str:
    r"""The text of any HTML, with a blank line between paragraphs.

    >>> plain_text("<p>Fish &amp; <b>chips</b></p><script>go()</script><p>Peas</p>")
    'Fish & chips\n\nPeas'
    """
    return "\n\n".join(paragraphs(sanitise(html)))


def paragraphs(sanitised: str) -> list[str]:
    """The text of each block of HTML that `sanitise` has returned."""
    return [line.text for line in lines(sanitised)]


def lines(sanitised: str) -> list[Line]:
    """The `paragraphs`, each with what it says outside its links."""
    return [
        Line(text, _text_of(_LINK.sub("", block)) if "</a>" in block else text)
        for block in _delimited(sanitised).split("\0")
        if block and (text := _text_of(block))
    ]


def text_as_html(text: str) -> str:
    r"""Plain text as HTML, with its paragraphs, its lines and its links.

    >>> text_as_html("0:00 Keel\nSee https://a.example/b.")
    '<p>0:00 Keel<br>See <a href="https://a.example/b">https://a.example/b</a>.</p>'
    """
    blocks = (block.strip() for block in _BLANK_LINE.split(text))
    return "".join(f"<p>{_paragraph(block)}</p>" for block in blocks if block)


def _paragraph(text: str) -> str:
    rows = [row.strip() for row in text.split("\n")]
    rest = ((" " if _is_wrapped(a, b) else "<br>") + _linked(b) for a, b in pairwise(rows))
    return _linked(rows[0]) + "".join(rest)


def _is_wrapped(line: str, following: str) -> bool:
    """Whether a sentence goes on in the next line, as in prose that was wrapped to a width."""
    if max(len(line), len(following)) < _NARROWEST_WRAP or "://" in line or "://" in following:
        return False
    last = line.rpartition(" ")[2].rstrip(",")
    is_open = line.endswith(",") or (last.isalpha() and last.islower() and len(last) <= 4)
    is_full = len(line) >= _NARROWEST_WRAP
    return following[:1].islower() or (is_full and is_open and following[:1].isalpha())


def _linked(line: str) -> str:
    if "://" not in line and "www." not in line:
        return escape(line, quote=False)
    parts = [escape(part, quote=False) for part in _ADDRESS.split(line)]
    parts[1::2] = [
        f'<a href="{"https://" if address.startswith("www.") else ""}{address}">{address}</a>'
        for address in parts[1::2]
    ]
    return "".join(parts)


def _delimited(sanitised: str) -> str:
    """The HTML with a NUL in place of each block's tags, and without what is not prose."""
    if players.media_in(sanitised):
        sanitised = players.SANITISED.sub("\0", sanitised)
    if "</math>" in sanitised:
        sanitised = formulas.as_text(sanitised)
    if 'href="#' in sanitised:
        sanitised = _NOTE_MARK.sub("", sanitised)
    return _BLOCK_TAG.sub("\0", sanitised).replace("</td>", " ").replace("</th>", " ")


def _text_of(block: str) -> str:
    text = _INLINE_TAG.sub("", block) if "<" in block else block
    return printable(" ".join(unescape(text).split()))
