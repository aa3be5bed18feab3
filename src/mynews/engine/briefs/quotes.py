"""The sentences of a report that can be quoted on their own."""

from typing import NamedTuple

from mynews.engine.text.sentences import sentences
from mynews.engine.text.tokens import terms


class Quote(NamedTuple):
    text: str
    terms: frozenset[int]


def quotes(text: str) -> list[Quote]:
    whole = (each for each in sentences(text[:1000]) if each.endswith(".") and 40 < len(each) < 300)
    return [Quote(each, term_set(each)) for each in whole if not each.endswith("...")]


def term_set(text: str) -> frozenset[int]:
    return frozenset(terms(text).tolist())
