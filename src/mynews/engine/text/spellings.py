"""A headline's words as they are written, and which of them look like names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from mynews.engine.text.tokens import bare, headline, is_unspaced, normalised, term, tokens

_OPENERS = tuple(":.?!|'\"")


@dataclass(frozen=True, slots=True)
class Word:
    term: int
    spelling: str
    joint: str | None
    """What joins it to the word before, or None if a stop word or punctuation comes between."""
    name: bool | None
    """None where a capital tells nothing: at the start, or in a headline in Title Case."""


@lru_cache(1024)
def spelt_words(title: str) -> tuple[Word, ...]:
    return tuple(_words(normalised(headline(title))))


def _words(title: str) -> Iterator[Word]:
    found = tokens(title)
    long = [token for token in found[1:] if len(token) > 3]
    title_case = sum(token[0].isupper() for token in long) >= 0.8 * len(long)
    cursor = end = 0
    for token in found:
        start = title.find(token, cursor)
        # Pairs of characters overlap.
        cursor = start + (1 if is_unspaced(token) else len(token))
        if (own_term := term(token)) is None:
            continue
        before = title[:start].rstrip()
        spelling = bare(token)
        start += token.find(spelling)
        gap = title[end:start]
        capital = spelling != spelling.lower()
        expected = title_case or not before or before.endswith(_OPENERS)
        yield Word(
            own_term,
            spelling,
            joint=gap if end and gap in ("", " ", "-") else None,
            name=None if capital and expected else capital,
        )
        end = start + len(spelling)
