"""Tells English from other languages, which is all that choosing an encoder needs."""

from collections.abc import Callable, Iterable

from mynews.engine.text.language import english_evidence


def is_english(text: str, is_word: Callable[[str], bool] | None = None) -> bool:
    """Whether the words suggest English. A text of names alone counts as English.

    `is_word` looks a word up in an English vocabulary, which settles most short headlines.

    >>> is_english("Volcano erupts on La Palma"), is_english("Le volcan de La Palma se réveille")
    (True, False)
    """
    return english_evidence(text, is_word) > -1


def foreign_share(headlines: Iterable[str]) -> float:
    """The share of headlines that are not in English. It needs no model."""
    foreign = [not is_english(headline) for headline in headlines]
    return sum(foreign) / max(len(foreign), 1)
