"""Cleaning plain text for storage, and for quoting in messages."""

import re
import unicodedata

import regex

from mynews.errors import InputError, LimitError
from mynews.limits import FEED_BYTES, MEGABYTE

# PostgreSQL refuses NUL, UTF-8 cannot hold a lone surrogate, and XML forbids the rest.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
NOT_UTF8 = 'not UTF-8 text; save the file as UTF-8 ("CSV UTF-8" in a spreadsheet)'


def utf8(data: bytes, first_line: int = 1) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + first_line
        raise InputError(f"line {line}: {NOT_UTF8}") from None


def storable(text: str) -> str:
    r"""The text without NULs, and with lone surrogates replaced. Databases reject both.

    >>> storable("a\x00b\ud83d")
    'ab�'
    """
    text = text.replace("\x00", "")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def printable(text: str) -> str:
    """The text without control characters, except tabs and line breaks."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def composed(text: str) -> str:
    """The text in Unicode NFC. Some systems save accents as separate characters."""
    if unicodedata.is_normalized("NFC", text):
        return text
    # Sorting a run of accents is quadratic, and Unicode allows no more than 30 in a stream.
    return unicodedata.normalize("NFC", regex.sub(r"(\p{M}{30})\p{M}+", r"\1", text))


def one_line(text: str) -> str:
    """The printable text, with each run of white space as one space."""
    return " ".join(composed(printable(text)).split())


def shorten(text: str, length: int) -> str:
    """At most `length` characters, cut between words where there are any.

    >>> shorten("Dockers vote to strike", 16)
    'Dockers vote to…'
    """
    if len(text) <= length:
        return text
    space = text.rfind(" ", length // 2, length)
    return text[: space if space > 0 else length - 1].rstrip(" ,;:") + "…"


def quoted(value: object) -> str:
    """A value as an error message shows it: short, and with control characters escaped."""
    return repr(shorten(value, 60)) if isinstance(value, str) else shorten(repr(value), 60)


def check_size(size: int) -> None:
    """Refuse a feed, page or OPML file of this many bytes if it is past the limit."""
    if size > FEED_BYTES:
        raise LimitError(f"larger than the limit of {FEED_BYTES // MEGABYTE} MB")
