"""Normalising text in the same way for the full-text index and for search queries."""

import re
import unicodedata
from functools import lru_cache

from mynews.engine.text.tokens import is_unspaced
from mynews.store.dialects import Phrase

MOST_WORDS = 32

_PUNCTUATION_TO_SPACE = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256))
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# Accents, and the vowel points of Hebrew and Arabic, are often left off.
_OPTIONAL_MARKS = re.compile("[\xad\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f]")
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_QUOTED = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]|(\S+)')


def searchable(text: str) -> str:
    """Lower-case words without accents or punctuation. In unspaced scripts, one per character.

    >>> searchable("Café-bar’s “Straße” 港口").split()
    ['cafe', 'bar', 's', 'strasse', '港', '口']
    """
    text = _NON_ASCII.sub(_plain_run, text).lower()
    return text.encode().translate(_PUNCTUATION_TO_SPACE).decode()


def parse_query(query: str) -> list[Phrase]:
    """The phrases of a query. Quotation marks group words, and there is no other syntax.

    >>> parse_query('"port strike" NOT covid-19* 罢工')
    [['port', 'strike'], ['not'], ['covid', '19'], ['罢', '工']]
    """
    found: list[Phrase] = []
    remaining = MOST_WORDS
    for quoted, word in _QUOTED.findall(query):
        if words := searchable(quoted or word).split()[:remaining]:
            found.append(words)
            remaining -= len(words)
    return found


def _plain_run(run: re.Match[str]) -> str:
    return "".join(map(_plain, unicodedata.normalize("NFC", run[0])))


@lru_cache(2**15)
def _plain(character: str) -> str:
    if unicodedata.category(character)[0] not in "LMN" and character != "\xad":
        return " "
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", character).casefold())
    bare = unicodedata.normalize("NFC", _PLAIN_LETTERS.get(bare, bare))
    # Korean has spaces, but its particles are joined to the word that one would search for.
    return f" {bare} " if is_unspaced(bare) or "가" <= bare <= "힣" else bare
