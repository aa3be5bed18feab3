"""An article reduced to what tells one story from another."""

from dataclasses import dataclass
from typing import Self

from mynews.engine.documents import HOUR, Document, Seconds
from mynews.engine.text.stop_words import CALENDAR, FURNITURE
from mynews.engine.text.tokens import TITLE_CHARACTERS, headline, term, terms, tokens

MOST_TERMS = 80

_CALENDAR = frozenset(map(term, CALENDAR))
_IGNORED = _CALENDAR | frozenset(map(term, FURNITURE))
_BETWEEN_ISSUES: Seconds = 12 * HOUR


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    outlet: str
    time: Seconds
    counts: dict[int, int]
    """How often each term occurs. The headline's come first, and count double."""
    title_terms: int
    """How many of the terms are the headline's."""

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
        # An aggregator is one source, but the outlets that it names are many.
        outlet = document.source + title.removeprefix(unsigned)
        return cls(title, outlet, document.time, counts, title_terms)


def are_issues(title: str, other_title: str, apart: Seconds) -> bool:
    """Whether two headlines of one outlet are different issues of a recurring column.

    >>> are_issues("Quick crossword No 1,412", "Quick crossword No 1,413", 0)
    True
    """
    (name, date), (other_name, other_date) = _name_and_date(title), _name_and_date(other_title)
    return name == other_name and (date != other_date or apart > _BETWEEN_ISSUES)


def _name_and_date(title: str) -> tuple[list[int], list[str]]:
    name, date = [], []
    for token in tokens(title):
        found = term(token)
        if found in _CALENDAR or token[0].isdigit():
            date.append(token.lower())
        elif found is not None:
            name.append(found)
    return name, date
