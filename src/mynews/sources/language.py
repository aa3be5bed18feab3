"""Tells English from other languages, which is all that choosing an encoder needs."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from mynews.engine.text.stop_words import ENGLISH, OTHER_LANGUAGES
from mynews.engine.text.tokens import tokens

_SHARED = frozenset(
    """
    a also am an as at be by do even for had has he her i in is me no of on over per so to under
    via was we will
    """.split()  # noqa: SIM905
)
"""English function words that are common in other languages too."""

_FOREIGN = OTHER_LANGUAGES | frozenset(
    """
    die mit hat bis los y e o van op ed och att för på og til med av ikke ja ei się w z nie jest
    je ve bir için ile yang dan untuk dengan ke ang ng mga kwa wa ya și cu az
    """.split()  # noqa: SIM905
)
_FIRST_NON_LATIN = "\u0370"


def is_english(text: str, is_word: Callable[[str], bool] | None = None) -> bool:
    """Whether the words suggest English. A text of names alone counts as English.

    `is_word` looks a word up in an English vocabulary, which settles most short headlines.

    >>> is_english("Volcano erupts on La Palma"), is_english("Le volcan de La Palma se réveille")
    (True, False)
    """
    return sum(_evidence(token, is_word) for token in tokens(text)[:40]) > -1


def foreign_share(headlines: Iterable[str]) -> float:
    """The share of headlines that are not in English. It needs no model."""
    foreign = [not is_english(headline) for headline in headlines]
    return sum(foreign) / max(len(foreign), 1)


@lru_cache(maxsize=20_000)
def _evidence(token: str, is_word: Callable[[str], bool] | None) -> float:
    word = token.lower()
    if word in ENGLISH:
        return 0.3 if word in _SHARED else 1.5
    if word.endswith("'s"):
        return 1
    if word >= _FIRST_NON_LATIN:
        return -1
    # A capital may mark a name, and a name says little about the language.
    weight = 1 if token.islower() else 0.25
    if word in _FOREIGN or word[1:2] == "'" or not word.isascii():
        return -weight
    if is_word is None or len(word) < 4 or not word.isalpha():
        return 0
    # A vocabulary of 30,000 words lacks many plain inflections.
    roots = (word, word.removesuffix("s"), word.removesuffix("ed"), word.removesuffix("ing"))
    return weight * (0.4 if any(map(is_word, roots)) else -0.45)
