"""Reading one message as an issue of a newsletter."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import getaddresses, parseaddr
from typing import cast

from w3lib.encoding import html_to_unicode

from mynews import limits
from mynews.domain.feeds import Entry
from mynews.domain.mail import MAILER
from mynews.errors import InputError, LimitError
from mynews.sources.feeds.items import RawItem, article_from_item, digest
from mynews.sources.links import base_of, web_link
from mynews.sources.mail.cleaning import Addressing, clean
from mynews.sources.markup.text import text_as_html
from mynews.sources.strings import one_line, quoted, shorten
from mynews.sources.times import time_or_none

HEADER_BYTES = 64 * 1024
"""Enough of a message to name it."""

_LONGEST_HEADER = 4000  # decoding is quadratic
_LONGEST_SUBJECT = 300
_AS_TEXT = HeaderRegistry(use_default_map=False)
_START_OF_PART = re.compile(rb"\n--\S*+\r?\n(?:\r?\n|[\w-]++:)")
_BRACKETED = re.compile(r"<([^<>]+)>")
_FLOWED_BREAK = re.compile(r"(?<!^--) \n", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Issue:
    sender: str
    """The address in From, in lower case."""
    name: str
    entry: Entry


def read_issue(data: bytes) -> Issue | None:
    """The issue in a message, or None for MyNews's own mail."""
    if len(_START_OF_PART.findall(data)) > limits.MESSAGE_PARTS:
        raise LimitError(f"it has more than the limit of {limits.MESSAGE_PARTS:,} parts")
    message = message_from_bytes(data)
    if _raw(message, "x-mailer") == MAILER:
        return None
    name, sender = _sender(message)
    if "@" not in sender or len(sender) > limits.MAIL_ADDRESS_CHARACTERS:
        raise InputError("it has no sender's address")
    recipients = getaddresses([_raw(message, "to"), _raw(message, "delivered-to")])
    addressing = Addressing(
        frozenset(address.lower() for _, address in recipients if "@" in address),
        frozenset(_links(message, "list-unsubscribe")),
    )
    title, html = _subject(message), clean(_html(message), addressing)
    if not (title or html):
        raise InputError("it has no subject and no text")
    # A link in the text to a web copy is personal. These headers name the public one.
    pages = filter(
        None, map(web_link, _links(message, "archived-at") + _links(message, "list-post"))
    )
    published = time_or_none(_raw(message, "date"))
    item = RawItem(title=title, url=base_of(next(pages, "")), content=html, published=published)
    # Some senders give every message the same id.
    key = digest(_raw(message, "message-id") or html, title, str(published))
    return Issue(sender, name, Entry(key, "", article_from_item(item, name)))


def describe(data: bytes) -> str:
    """How to name a message that cannot be read, so that the reader can find it."""
    message = BytesHeaderParser().parsebytes(data[:HEADER_BYTES])
    subject, (_, sender) = _subject(message), _sender(message)
    what = quoted(subject) if subject else "A message with no subject"
    return f"{what} from {shorten(sender, 60)}" if "@" in sender else what


def _raw(message: Message, name: str) -> str:
    """A header unparsed, since the standard parsers raise on many that real senders write."""
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return one_line(
        value[:_LONGEST_HEADER].encode(errors="surrogateescape").decode(errors="replace")
    )


def _decoded(text: str) -> str:
    with suppress(ValueError):
        text = str(_AS_TEXT("", text))
    return one_line(text)


def _subject(message: Message) -> str:
    return shorten(_decoded(_raw(message, "subject")), _LONGEST_SUBJECT)


def _sender(message: Message) -> tuple[str, str]:
    """The name and the address. A name may hold a comma that it should have quoted."""
    field = _raw(message, "from")
    if bracketed := re.fullmatch(r"(.*)<([^<>]+)>", field):
        name, address = re.sub(r'\\(.)|"', r"\1", bracketed[1]), bracketed[2]
    else:
        name, address = parseaddr(field)
    address = address.strip().lower()
    return shorten(_decoded(name) or address, limits.NAME_CHARACTERS), address


def _links(message: Message, name: str) -> list[str]:
    return [link.replace(" ", "") for link in _BRACKETED.findall(_decoded(_raw(message, name)))]


def _html(message: Message) -> str:
    parts = [part for part in _inline_parts(message) if _text(part).strip()]
    if rich := [part for part in parts if part.get_content_subtype() == "html"]:
        return _text(rich[0])
    if not parts:
        raise InputError("it has no text that can be read")
    text = _text(parts[0]).replace("\r\n", "\n")
    if str(parts[0].get_param("format")).lower() == "flowed":
        text = _FLOWED_BREAK.sub("" if parts[0].get_param("delsp") == "yes" else " ", text)
    return text_as_html(text)


def _inline_parts(part: Message) -> Iterator[Message]:
    """The parts that are text, and in no attachment."""
    if part.get_content_disposition() == "attachment":
        return
    if part.is_multipart():
        for inner in cast(list[Message], part.get_payload()):
            yield from _inline_parts(inner)
    elif part.get_content_type() in ("text/html", "text/plain"):
        yield part


def _text(part: Message) -> str:
    # Many senders that declare ASCII write UTF-8.
    charset = part.get_content_charset("utf-8").replace("us-ascii", "utf-8")
    payload = cast(bytes, part.get_payload(decode=True))
    return html_to_unicode(f"text/html; charset={charset}", payload)[1]
