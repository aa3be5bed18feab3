"""Cleaning markup and boilerplate out of feeds' titles, summaries and source names."""

import re
from html import unescape
from itertools import dropwhile

from mynews.sources.markup import TAGS
from mynews.sources.strings import one_line, shorten

TITLE_LENGTH = 1000
LEAD_LENGTH = 500
_GENERATED_TITLE_LENGTH = 100

_ENTITY = re.compile(r"&#?\w{1,32};")
_TAG = re.compile(r"<(/?)([a-zA-Z]\w*)(?:\s[^<>]*|/)?>")
_CDATA = re.compile(r"<!\[CDATA\[(.*)\]\]>")
_FORMATTING = TAGS | {"span", "font", "nobr", "wbr"}
_SENTENCE_END = re.compile(r"""(?<=[^\sA-Z.]{2})[.!?]["'”’)]?(?= [^a-z])|[。！？]""")
_SIGN_OFF = re.compile(
    r"[\n.!?…\]\"”] ?\[?"
    r"(?:(?:Continue|Keep) [Rr]eading\b.{0,150}"
    r"|(?:[Rr]ead [Mm]ore|Read (?:the )?[Ff]ull (?:[Ss]tory|[Aa]rticle)|Weiterlesen|Lire la suite"
    r"|Leer más|Leia mais|Подробнее|Читать далее)(?: here)?\W*"
    r"|The post .{1,300} (?:appeared first|first appeared) on .{1,100})$"
)
_BOARD_LINKS = re.compile(r"submitted by \S+.{0,60}\[link\]")
_DATELINE = re.compile(r"[\w ,.]{4,20} \d{4},? \d\d?:\d\d(?: [AP]M)?")
_BRACKETED_ELLIPSIS = re.compile(r" ?[\[(](?:…|\.\.\.)[\])]$")
_SEPARATOR = re.compile(r" [-–—|:>»·/]{1,2} |: ")
_GENERIC = re.compile(
    r"(?:(?:all|latest|top|breaking|rss|atom|news|stories|headlines|articles|posts|feeds?|home"
    r"|homepage|front|page|main|and|&|2\.0)\b ?)+",
    re.IGNORECASE,
)


def clean_title(title: str, literal: bool = False) -> str:
    """A title as plain text, however often it was escaped.

    Titles do not say whether they are HTML, so a tag counts as markup only if it is used as such.

    >>> clean_title("<b>Fish</b> &amp;amp; the <video> tag")
    'Fish & the <video> tag'
    """
    title = one_line(title[: 10 * TITLE_LENGTH])
    if wrapped := _CDATA.fullmatch(title):
        title = wrapped[1]
    if "<" in title and not literal:
        title = _without_formatting(title)
    return shorten(one_line(unescaped(unescaped(title))), TITLE_LENGTH)


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: _resolve(entity[0]), text) if "&" in text else text


def title_from(text: str) -> str:
    """A title for a post that has none: its first sentence, or as much as fits."""
    text = text[: 2 * _GENERATED_TITLE_LENGTH].partition("\n")[0]
    end = _SENTENCE_END.search(text, 20)
    return shorten(one_line(text[: end.end()] if end else text), _GENERATED_TITLE_LENGTH)


def without_boilerplate(paragraphs: list[str]) -> list[str]:
    """The paragraphs without a closing "Continue reading" or the like."""
    ending = (_without_sign_off(paragraph) for paragraph in paragraphs[-2:])
    return paragraphs[:-2] + [paragraph for paragraph in ending if paragraph]


def lead(paragraphs: list[str], title: str, *, keep_breaks: bool = False) -> str:
    """The opening of a text, after any title or date, ending with a whole sentence if it can.

    With `keep_breaks`, a heading or caption ends its line, and does not run into the next sentence.
    """
    opening = dropwhile(lambda line: line == title or _DATELINE.fullmatch(line), paragraphs[:50])
    ended = (line + ("\n" if keep_breaks and _is_open(line) else " ") for line in opening)
    text = "".join(ended)[:-1]
    if len(text) <= LEAD_LENGTH:
        return text
    ends = [end.end() for end in _SENTENCE_END.finditer(text, LEAD_LENGTH // 2, LEAD_LENGTH)]
    return text[: ends[-1]] if ends else shorten(text, LEAD_LENGTH)


def source_name(feed_title: str, host: str) -> str:
    """The outlet's name: the part of the feed's title that matches its host name, if any does.

    >>> source_name("Sport > Harbour Times: Rugby", "harbourtimes.example")
    'Harbour Times'
    >>> source_name("Harbour Times - Top Stories | RSS", "ht.example")
    'Harbour Times'
    """
    parts = _SEPARATOR.split(feed_title)
    specific = [part for part in parts if not _GENERIC.fullmatch(part)]
    labels = [label for label in host.split(".")[:-1] if not _GENERIC.fullmatch(label)]
    for part in specific:
        first_word = part.casefold().removeprefix("the ").replace(".", " ").partition(" ")[0]
        if len(first_word) >= 3 and any(label.startswith(first_word) for label in labels):
            return part
    return " - ".join(specific) if 0 < len(specific) < len(parts) else feed_title


def _is_open(line: str) -> bool:
    return not line.rstrip("\"'”’»)").endswith((*".!?…:,。！？",))


def _without_formatting(title: str) -> str:
    closed = {name.lower() for slash, name in _TAG.findall(title) if slash}

    def replace(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name == "br":
            return tag[0] if f" {tag[0]} " in title and "/" not in tag[0] else " "
        if name in _FORMATTING and (name in closed or "=" in tag[0]):
            return " " if name in ("p", "div") else ""
        return tag[0]

    return _TAG.sub(replace, title)


def _resolve(entity: str) -> str:
    # `unescape` would also decode the "&not" in "&notes;", which publishers never intend.
    character = unescape(entity)
    return character if len(character) <= 2 else entity


def _without_sign_off(paragraph: str) -> str:
    if paragraph == "Comments":
        return ""
    # The line break stands for the start, since a pattern that opens with a character is faster.
    start = max(0, len(paragraph) - 450)
    found = _BOARD_LINKS.search(paragraph, start) or _SIGN_OFF.search(f"\n{paragraph}", start)
    if found:
        paragraph = paragraph[: found.start()]
    return _BRACKETED_ELLIPSIS.sub("…", paragraph) if paragraph.endswith(("]", ")")) else paragraph
