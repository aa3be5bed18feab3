"""Text in any script, cut into words, stems and hashed terms."""

import re
import unicodedata
import zlib
from functools import cache, lru_cache

import numpy as np
import regex
import Stemmer

from mynews.domain.articles import Article
from mynews.engine.documents import Terms
from mynews.engine.text.stop_words import STOP_WORDS

TERM_SPACE = 2**20
"""Terms are hashed into this range, so no vocabulary has to be kept or agreed on."""

TITLE_CHARACTERS = 300
LEAD_CHARACTERS = 600

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:(?:'|(?<=[0-9])[.,](?=[0-9]))[A-Za-z0-9]+)*")
_HAN = re.compile("[\u4e00-\u9fff]")
_INITIALS = re.compile(r"\.(?<=\b[A-Z]\.)(?=[A-Z]\b)")
_SIGNATURE = re.compile(r" [-|–](?: [a-z0-9]+\.[a-z.]+|(?: (?:[A-Z]\S*|of|the|&)){1,4})$")
_CLITICS = re.compile(r"^(?:[cdjlmnst]|qu|[dn]ell|all)'(?=\w\w)|'s$", re.IGNORECASE)
# Latin and Greek accents, and the vowel points of Hebrew and Arabic, are often left off. The
# marks of Indic scripts and Thai are letters, and stay.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f]")
_CACHED_WORDS = 2**15


def words(text: str) -> list[str]:
    """The words that carry meaning, in lower case; pairs of characters where there are no spaces.

    >>> words("The U.S. port’s 1,200 dockers")
    ['us', 'port', '1,200', 'dockers']
    >>> words("港口罢工")
    ['港口', '口罢', '罢工']
    """
    return [word for token in tokens(text) if (word := _word(token))]


def stems(text: str) -> list[str]:
    """The `words` without endings or accents, one for one.

    >>> stems("Cafés closing")
    ['cafe', 'close']
    """
    return [_stem(word) for word in words(text)]


def terms(text: str) -> Terms:
    """The `stems` as numbers below `TERM_SPACE`, one for one and the same in every process."""
    return np.array([found for found in map(term, tokens(text)) if found is not None], np.int32)


def article_terms(article: Article) -> Terms:
    """The terms of the headline and lead, then of each Chinese character: most are words too."""
    text = article_text(article)
    characters = [] if text.isascii() else _HAN.findall(text)
    return terms(" ".join([text, *characters]))


def article_text(article: Article) -> str:
    """The headline and the lead, which is where news says what it is about."""
    lead = article.summary or article.body
    return f"{headline(article.title)}\n{lead[:LEAD_CHARACTERS]}".strip()


def headline(title: str) -> str:
    """The title without the outlet's name, which aggregators add to it.

    >>> headline("Dockers walk out over automated cranes - The Averly Herald")
    'Dockers walk out over automated cranes'
    """
    title = title[:TITLE_CHARACTERS]
    signed = _SIGNATURE.search(title)
    return title[: signed.start()] if signed and title.count(" ", 0, signed.start()) >= 4 else title


def tokens(text: str) -> list[str]:
    """Every word as it is spelt, stop words too."""
    text = normalised(text)
    if text.isascii():
        return _ASCII_WORD.findall(text)
    found: list[str] = []
    for spaced, unspaced in _any_word().findall(text):
        if spaced:
            found.append(spaced)
        else:
            found.extend(_pairs(unspaced))
    return found


def normalised(text: str) -> str:
    """The text with one spelling for what differs only in typography."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("™", ""))
        for mark, plain in (("’", "'"), ("‘", "'"), ("“", '"'), ("”", '"'), ("\xad", "")):
            text = text.replace(mark, plain)
    return _INITIALS.sub("", text)


@lru_cache(_CACHED_WORDS)
def term(token: str) -> int | None:
    """The term of one of the `tokens`, or None for a stop word."""
    word = _word(token)
    return zlib.crc32(_stem(word).encode()) % TERM_SPACE if word else None


def bare(token: str) -> str:
    """The token without a possessive ending or an elided article.

    >>> bare("Brady's"), bare("l'Europe")
    ('Brady', 'Europe')
    """
    return _CLITICS.sub("", token) if "'" in token else token


def _word(token: str) -> str:
    word = bare(token).lower()
    is_name = token in ("US", "UN", "WHO", "LA", "IT")
    is_letter = len(word) == 1 and not is_unspaced(word)
    return "" if is_letter or (word in STOP_WORDS and not is_name) else word


def _stem(word: str) -> str:
    if not word.isascii():
        unmarked = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word.casefold()))
        word = unicodedata.normalize("NFC", unmarked)
    # A stemmer must not be shared between threads, and making one costs a microsecond.
    return str(Stemmer.Stemmer(_language(word), 0).stemWord(word))


def _language(word: str) -> str:
    """The commonest language of the word's script. Its stemmer does little harm to the others."""
    script = unicodedata.name(word[:1] or " ", "").partition(" ")[0]
    by_script = {"CYRILLIC": "russian", "ARABIC": "arabic", "DEVANAGARI": "hindi", "GREEK": "greek"}
    return by_script.get(script, "english")


def is_unspaced(token: str) -> bool:
    """Whether the token is in a script that is written without spaces."""
    return token >= "\u0e00" and bool(regex.match(f"[{_UNSPACED}]", token))


def _pairs(run: str) -> list[str]:
    letters = run if run.isalpha() else regex.findall(r"\X", run)
    return [letters[i] + letters[i + 1] for i in range(len(letters) - 1)] or [run]


@cache
def _any_word() -> regex.Pattern[str]:
    letter = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
    part = rf"{letter}[{letter}\p{{M}}]*"
    spaced = rf"{part}(?:(?:['\u200c\u200d]|(?<=\d)[.,](?=\d)){part})*"
    return regex.compile(rf"({spaced})|([[{_UNSPACED}]&&\w]+)", regex.VERSION1)
