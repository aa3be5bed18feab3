"""An item's authors, as one line of names."""

import re
from collections.abc import Iterable

from mynews.limits import DESCRIPTION_CHARACTERS
from mynews.sources.feeds.cleanup import clean_title
from mynews.sources.strings import shorten

_MOST_AUTHORS = 100
_MAIL = r"(?:mailto:)?[^\s@<>()]++@[^\s@<>()]++"
_NAME_BESIDE_MAIL = re.compile(rf"{_MAIL} ?\((.+)\)|(.+?) ?[<(]{_MAIL}[>)]")


def byline(authors: Iterable[str]) -> str:
    """Each name once, without the mail address that RSS puts beside it.

    >>> byline(["desk@harbour.example (Ann Lee)", "Bo Chen <bo@harbour.example>", "Ann Lee"])
    'Ann Lee, Bo Chen'
    """
    names = dict.fromkeys(filter(None, map(_name, list(authors)[:_MOST_AUTHORS])))
    return shorten(", ".join(names), DESCRIPTION_CHARACTERS)


def _name(author: str) -> str:
    name = clean_title(author)
    found = _NAME_BESIDE_MAIL.fullmatch(name) if "@" in name else None
    return (found[1] or found[2]).strip('" ') if found else name
