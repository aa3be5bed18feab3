"""The terms and facts of an article that story clustering compares."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from mynews.domain.times import HOUR, Seconds
from mynews.engine.documents import Document
from mynews.engine.text.stop_words import CALENDAR, FORMAT_WORDS
from mynews.engine.text.tokens import TITLE_CHARACTERS, headline, term, terms, tokens

MOST_TERMS = 80

_CALENDAR = frozenset(map(term, CALENDAR))
_IGNORED = _CALENDAR | frozenset(map(term, FORMAT_WORDS))
_KICKER = re.compile(r"[\w-]+: ", re.ASCII)
_FIGURE = re.compile(r"(?<![\w.,-])(?!(?:19|20)\d\d\b)\d+(?:[.,]\d+)*")
_BETWEEN_ISSUES: Seconds = 12 * HOUR
_LONGEST_NAME = 6
_SHORTEST_SENTENCE = 4


@dataclass(frozen=True, slots=True)
class StoryTerms:
    title: str
    source: str
    time: Seconds
    dated: bool
    counts: dict[int, int]
    """How often each term occurs. The headline's come first, and count double."""
    title_terms: int
    """How many of the terms are the headline's."""
    kicker_terms: int
    """How many of those are a one-word heading, as in "Coronavirus: schools to stay shut"."""

    @classmethod
    def of(cls, document: Document) -> Self:
        title = document.title[:TITLE_CHARACTERS]
        unsigned = headline(title)
        in_title = [found for found in terms(unsigned).tolist() if found not in _IGNORED]
        counts = dict.fromkeys(in_title[:MOST_TERMS], 1)
        title_terms = len(counts)
        for found in document.terms.tolist():
            if found in counts:
                counts[found] += 1
            elif found not in _IGNORED and len(counts) < MOST_TERMS:
                counts[found] = 1
        # For an aggregator, add the outlet that the headline names.
        source = document.source + title.removeprefix(unsigned)
        kicker = _KICKER.match(title)
        kicker_terms = len(set(terms(kicker[0]).tolist()) - _IGNORED) if kicker else 0
        return cls(title, source, document.time, document.dated, counts, title_terms, kicker_terms)


def are_column_issues(title: str, other_title: str, apart: Seconds) -> bool:
    """Whether two headlines of one source are different issues of a recurring column.

    >>> are_column_issues("Quick crossword No 1,412", "Quick crossword No 1,413", 0)
    True
    """
    (name, date), (other_name, other_date) = _name_and_date(title), _name_and_date(other_title)
    if name != other_name:
        return False
    if date == other_date:
        # A long headline that comes again is more likely one article, published again.
        return apart > _BETWEEN_ISSUES and len(name) <= _LONGEST_NAME
    # One number in a whole sentence is a running count, as in "Flood death toll rises to 12".
    is_count = len(name) >= _SHORTEST_SENTENCE and len(date) == 1 and date[0][0].isdigit()
    return not is_count


def count_different_things(title: str, text: Set[int], other: str, other_text: Set[int]) -> bool:
    """Whether two headlines give different figures, each for a name that the other's text lacks.

    Two countries' case counts are worded more alike than most reports of one event are.
    """
    (figures, names), (other_figures, other_names) = map(_figures_and_names, (title, other))
    differ = bool(figures and other_figures) and figures.isdisjoint(other_figures)
    return differ and not (names <= other_text or other_names <= text)


def has_figure(title: str) -> bool:
    """
    >>> has_figure("1,045 new cases"), has_figure("Covid-19 in 2020")
    (True, False)
    """
    return bool(_FIGURE.search(title))


@lru_cache(1024)
def _figures_and_names(title: str) -> tuple[set[str], set[int]]:
    words = [(found, token) for token in tokens(headline(title)) if (found := term(token))]
    words = [
        (found, token) for found, token in words if found not in _IGNORED and token[0].isalpha()
    ]
    names = [found for found, token in words if token[0].isupper()]
    # Where every word is capitalised, only the first is taken for a name.
    return set(_FIGURE.findall(title)), set(names[:1] if len(names) == len(words) else names)


@lru_cache(1024)
def _name_and_date(title: str) -> tuple[list[int], list[str]]:
    name, date = [], []
    for token in tokens(title):
        found = term(token)
        if found in _CALENDAR or token[0].isdigit():
            date.append(token.lower())
        elif found is not None:
            name.append(found)
    return name, date
