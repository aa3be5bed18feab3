"""Whether a text is in English."""

from collections.abc import Callable, Iterable

from mynews.engine.text.stop_words import ENGLISH, OTHER_LANGUAGES
from mynews.engine.text.tokens import tokens


def is_english(text: str, is_word: Callable[[str], bool] | None = None) -> bool:
    """Let the words vote. `is_word` looks one up in an English vocabulary, if there is one."""
    return sum(_vote(token, is_word) for token in tokens(text)) >= 0


def foreign_share(headlines: Iterable[str]) -> float:
    """The share of headlines that are not in English. It needs no model."""
    foreign = [not is_english(headline) for headline in headlines]
    return sum(foreign) / max(len(foreign), 1)


def _vote(token: str, is_word: Callable[[str], bool] | None) -> float:
    word = token.lower()
    if word in ENGLISH:
        return 1
    if word in OTHER_LANGUAGES or word >= "\u0370":
        return -1
    return 0
