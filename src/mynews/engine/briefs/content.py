"""What a text says, as a set of words and figures that survives most rewording."""

import re
from functools import lru_cache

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


def content_of(text: str) -> Content:
    """The stems and numbers.

    >>> sorted(content_of("Officials said on Monday that twelve Syrians paid 1,200 euros"))
    ['12', '1200', 'euro', 'paid', 'syria']
    """
    return frozenset(filter(None, map(_key, tokens(text))))


def names_of(text: str) -> Content:
    """The capitalised words of its `content_of`. None if most are, as in some headlines."""
    words = [token for token in tokens(text) if _key(token)]
    names = [word for word in words if word[0].isupper()]
    return frozenset(map(_key, names if len(names) <= _MOST_NAMES * len(words) else ()))


def figures_of(text: str) -> Content:
    """The numbers in the `content_of` a text that count or measure something.

    >>> figures_of("On May 4, 2026, a man, 40, saved six")
    frozenset({'6'})
    """
    return frozenset(key for key in content_of(_NOT_FIGURES.sub(" ", text)) if key[0].isdigit())


@lru_cache(2**15)
def _key(token: str) -> str:
    word = token.lower()
    if digits := _DIGITS.match(word):
        return _THOUSANDS.sub("", digits[0])
    if word in _NUMBERS or word in _EMPTY:
        return _NUMBERS.get(word, "")
    stem = "".join(stems(token))
    return stem[:_STEM_LETTERS] if stem.isalpha() else stem
