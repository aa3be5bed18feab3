"""What a text says, as a set of words and figures that survives most rewording."""

import re
from functools import lru_cache
from typing import NamedTuple

from mynews.engine.text.stop_words import CALENDAR, FORMAT_WORDS
from mynews.engine.text.tokens import stems, tokens

Content = frozenset[str]

_STEM_LETTERS = 5
"""Cutting stems short makes one word of "Syria" and "Syrian", or "Lebanon" and "Lebanese"."""
_MOST_NAMES = 0.7
_NUMBERS = {
    name: str(value)
    for value, name in enumerate(
        """
        two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty
        """.split(),  # noqa: SIM905
        2,
    )
}
_EMPTY = CALENDAR | FORMAT_WORDS | {
    *("according", "announce", "announced", "announces", "confirm", "confirmed", "confirms"),
    *("following", "least", "nearly", "new", "official", "officials", "people", "report"),
    *("reported", "reportedly", "reports", "told", "week", "yesterday"),
}  # fmt: skip
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"[.,](?=\d{3}\b)")
# Years, ages, days of the month, times, and the numbers in names.
_NOT_FIGURES = re.compile(
    r"\b(?:19|20)\d\d\b|, \d\d?,|\b\d+-year-old|\b\d\d?[:.]\d\d ?[ap]\.?m\b|(?<=[^\W\d])-\d+"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?\b"
    r"|\b\d\d? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
)


class Parts(NamedTuple):
    content: Content
    figures: Content
    """The numbers that count or measure something."""
    names: Content


def content_of(text: str) -> Content:
    """The stems and numbers.

    >>> sorted(content_of("Officials said on Monday that twelve Syrians paid 1,200 euros"))
    ['12', '1200', 'euro', 'paid', 'syria']
    """
    return frozenset(filter(None, map(_key, tokens(text))))


def parts_of(text: str) -> Parts:
    """The `content_of` a sentence, and which of it are figures and names.

    >>> parts = parts_of("On May 4, 2026, a man, 40, saved six swimmers off Averly")
    >>> sorted(parts.figures), sorted(parts.names)
    (['6'], ['aver'])
    """
    words = [(key, token) for token in tokens(text) if (key := _key(token))]
    content = frozenset(key for key, _ in words)
    figures = frozenset(key for key in content if key[0].isdigit())
    if figures:
        figures &= content_of(_NOT_FIGURES.sub(" ", text))
    names = [key for key, token in words if token[0].isupper()]
    # Some headlines capitalise every word.
    return Parts(
        content, figures, frozenset(names if len(names) <= _MOST_NAMES * len(words) else ())
    )


@lru_cache(2**15)
def _key(token: str) -> str:
    word = token.lower()
    if digits := _DIGITS.match(word):
        return _THOUSANDS.sub("", digits[0])
    if word in _NUMBERS or word in _EMPTY:
        return _NUMBERS.get(word, "")
    stem = "".join(stems(token))
    return stem[:_STEM_LETTERS] if stem.isalpha() else stem
