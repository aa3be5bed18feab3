"""The language of a text. Function words settle most English, and a model names the rest."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import repeat
from typing import Any

from mynews.domain.articles import Article
from mynews.engine.text.stop_words import ENGLISH, OTHER_LANGUAGES
from mynews.engine.text.tokens import headline, tokens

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
_NOT_PROSE = re.compile(r"(?<!\S)(?:[#@]|https?:)\S*")
_VARIETIES = {"ary": "ar", "arz": "ar", "nb": "no", "nn": "no", "wuu": "zh", "yue": "zh"}


@dataclass(frozen=True, slots=True)
class LanguageConfig:
    lead_characters: int = 160
    least_english: float = 1.0
    most_foreign: float = -1.0
    """Between these two values of `english_evidence`, the language is unknown."""
    least_probability: float = 0.6


def language_of(article: Article, config: LanguageConfig) -> str:
    """An ISO 639-1 code, or "" when unsure.

    >>> language_of(Article("1", "Le volcan se réveille après des années"), LanguageConfig())
    'fr'
    """
    title, lead = headline(article.title), article.summary or article.body
    text = f"{title}\n{lead[: config.lead_characters]}"
    if any(mark in text for mark in "#@/"):
        text = _NOT_PROSE.sub("", text)
    evidence = english_evidence(text)
    if evidence >= config.least_english:
        return "en"
    if evidence > config.most_foreign or english_evidence(title) >= config.least_english:
        return ""
    code = _identify(text, config.least_probability)
    return code if len(code) == 2 else ""


def english_evidence(text: str, is_word: Callable[[str], bool] | None = None) -> float:
    """Positive for English, negative for another language, and near 0 for names alone."""
    return sum(map(_evidence, tokens(text)[:40], repeat(is_word)))


def _identify(text: str, least_probability: float) -> str:
    if (identifier := _identifier()) is None:
        return ""
    code, probability = identifier.classify(text)
    if probability >= least_probability:
        return str(_VARIETIES.get(code, code))
    # The varieties of one language may have split its probability between them.
    summed = defaultdict[str, float](float)
    for code, probability in identifier.rank(text)[:5]:
        summed[_VARIETIES.get(code, code)] += probability
    return next((code for code, total in summed.items() if total >= least_probability), "")


@cache
def _identifier() -> Any:
    """Loaded on first use, since it takes 0.4 s and 70 MB. None if that fails."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    except OSError as error:  # it is unpacked through a temporary file
        logging.getLogger(__name__).warning("Cannot load the language model: %s", error)
        return None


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
