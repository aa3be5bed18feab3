"""Carrying inline code, formulas and players through the extraction of a page's article.

Trafilatura makes a block of the first and drops the rest, so each goes through it as a word.
"""

import re

from lxml import html

_FRAGILE = (
    "//*[self::code or self::kbd or self::samp or self::tt or self::math or self::audio"
    " or self::video or self::iframe or self::script[starts-with(@type, 'math/tex')]"
    " or self::span[@class='katex']][not(ancestor::pre)]"
)
_PLAYERS = ("audio", "video", "iframe")
_WORD = re.compile(r"xqkept(\d{1,6})qx")


def set_aside(root: html.HtmlElement) -> list[str]:
    """Replace each such element with a word, and return their HTML in order."""
    kept: list[str] = []
    for element in root.xpath(_FRAGILE):
        is_listing = element.tag == "code" and "\n" in element.text_content().strip()
        if is_listing or root not in element.iterancestors():  # or it went with its parent
            continue
        kept.append(html.tostring(element, encoding="unicode", with_tail=False))
        is_block = element.tag in _PLAYERS and next(element.iterancestors("p"), None) is None
        element.clear(keep_tail=True)
        element.tag, element.text = "p" if is_block else "span", f"xqkept{len(kept) - 1}qx"
    return kept


def put_back(extracted: str, kept: list[str]) -> str:
    """Each is put back once, so that a page which spells out the words cannot multiply itself."""
    waiting = dict(enumerate(kept))
    return _WORD.sub(lambda word: waiting.pop(int(word[1]), ""), extracted)
