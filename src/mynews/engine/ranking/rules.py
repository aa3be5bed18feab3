"""Which articles a user's rules on words and sources match.

A word rule matches whole words in order, in any case, and with any regular ending. Hashed terms
lack stop words, so they only narrow the search, and the headline and lead decide.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from string import ascii_letters
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Rule
from mynews.engine.documents import Document, Mask
from mynews.engine.ranking.ranker import Request, per_request
from mynews.engine.state.index import LiveIndex
from mynews.engine.text.tokens import (
    LEAD_CHARACTERS,
    bare,
    headline,
    is_unspaced,
    normalised,
    stems,
    term,
    terms,
    tokens,
)

_CACHED_RULES = 2_000
_CACHED_WORDS = 2**15

_ROLES = "air bats business chair congress crafts fire fisher gentle gun police spokes sports"
_PLURALS = {
    **{f"{sex}man": f"{sex}men" for sex in ("", "wo")},
    **{f"{role}{sex}man": f"{role}{sex}men" for role in _ROLES.split() for sex in ("", "wo")},
    **{f"{kind}child": f"{kind}children" for kind in ("", "grand", "school", "step")},
    **{f"{start}f": f"{start}ves" for start in ("cal", "hal", "loa", "shel", "thie", "wol")},
    **{f"{start}fe": f"{start}ves" for start in ("kni", "midwi", "wi")},
    "crisis": "crises",
    "foot": "feet",
    "goose": "geese",
    "mouse": "mice",
    "tooth": "teeth",
}
_SINGULARS = {plural + s: singular for singular, plural in _PLURALS.items() for s in ("", "s")}
_DOUBLED = re.compile(r"([a-z])\1")
_ENDINGS = re.compile(r"(?:ed|ing|[eisy])+$")
_UNSPACED_STOPS = re.compile("[。、，；：！？]")

_keys_of = WeakKeyDictionary[Document, str]()


class _Phrase(NamedTuple):
    keys: str
    needed: list[set[int]]
    """A match has at least one term from each set."""
    terms: list[int]
    """Empty if the terms would leave out any word."""


@per_request
def rules(request: Request, effect: RuleEffect) -> list[tuple[Rule, Mask]]:
    """The user's rules with this effect, each with the articles that it matches."""
    chosen = (rule for rule in request.reader.rules if rule.effect == effect)
    return [(rule, matches_for_user(request, rule)) for rule in chosen]


def matches_for_user(request: Request, rule: Rule) -> Mask:
    """Where readers have different versions of an article, only this user's own count."""
    index, feeds = request.index, request.reader.feeds
    found = matches(index, rule, request.articles.index)
    for row in np.flatnonzero(index.has_versions[: len(index)]).tolist():
        versions = index.documents[row].versions
        own = (each for each in versions if each.feeds is None or not feeds.isdisjoint(each.feeds))
        found[row] = any(_version_matches(each, rule) for each in own)
    return found


def _version_matches(version: Document, rule: Rule) -> bool:
    if rule.type == ActionType.SOURCE_RULE:
        return version.source.casefold() == rule.text.casefold()
    return any(_has(version, phrase._replace(terms=[])) for phrase in _phrases(rule.text))


def matches(index: LiveIndex, rule: Rule, base: LiveIndex | None = None) -> Mask:
    """If `index` is a view of `base` with temporary rows, the cache of `base` serves the rest."""
    if rule.type == ActionType.SOURCE_RULE:
        return from_sources(index, [rule.text])
    base = index if base is None else base
    found = np.zeros(len(index), np.bool_)
    found[_cached_rows(base, rule.text)] = True
    for phrase in _phrases(rule.text):
        found[_having(index, phrase, range(len(base), len(index)))] = True
    return found


def from_sources(index: LiveIndex, sources: Sequence[str]) -> Mask:
    names = {source.casefold() for source in sources}
    return index.sources.where(lambda source: source.casefold() in names, len(index))


def _cached_rows(index: LiveIndex, text: str) -> list[int]:
    # One entry holds all rules, since the index keeps only a few entries.
    known = index.cached("word rules", dict[str, list[int]])
    if text not in known:
        if len(known) >= _CACHED_RULES:
            known.clear()
        known[text] = [r for p in _phrases(text) for r in _having(index, p, _possible(index, p))]
    return known[text]


def _possible(index: LiveIndex, phrase: _Phrase) -> list[int]:
    possible = np.ones(len(index), np.bool_)
    for forms in phrase.needed:
        if possible.any():
            possible &= np.any([index.containing(np.array([f], np.int32)) for f in forms], axis=0)
    return list(np.flatnonzero(possible).tolist())


def _having(index: LiveIndex, phrase: _Phrase, rows: Iterable[int]) -> list[int]:
    return [row for row in rows if _has(index.documents[row], phrase)]


def _has(document: Document, phrase: _Phrase) -> bool:
    if (keys := _keys_of.get(document)) is None:
        lead = document.summary[:LEAD_CHARACTERS]
        if document.summary[LEAD_CHARACTERS : LEAD_CHARACTERS + 1].isalpha():
            lead = lead.rstrip(ascii_letters)  # part of a word
        keys = _keys_of[document] = f"{_keys(headline(document.title))}|{_keys(lead)}"
    if phrase.keys in keys:
        return True
    # Without a summary, the terms after the headline's are all that is known of the lead.
    if document.summary or not phrase.terms or phrase.terms[0] not in document.terms:
        return False
    rest = document.terms[len(terms(headline(document.title))) :].tolist()
    return any(rest[n : n + len(phrase.terms)] == phrase.terms for n in range(len(rest)))


@lru_cache(_CACHED_RULES)
def _phrases(text: str) -> list[_Phrase]:
    """The rule's words. Initials such as "u.n." are one word only in capitals, so may give two."""
    phrases: dict[str, _Phrase] = {}
    for spelling in (text, text.upper()):
        if (keys := _keys(spelling)).strip():
            words = [_singular(token) for token in tokens(spelling)]
            own = [found for word in words if (found := term(word)) is not None]
            needed = [forms for word in words if (forms := _forms(word))]
            phrases.setdefault(keys, _Phrase(keys, needed, own if len(own) == len(words) else []))
    return list(phrases.values())


def _forms(word: str) -> set[int]:
    """The terms that a text with this word has one of, or none if that is not certain."""
    is_pair = len(word) == 2 and word.isalpha()
    if (own := term(word)) is None or (is_unspaced(word) and not is_pair):
        return set()
    return {own, *_plural_terms().get(own, ())}


@cache
def _plural_terms() -> dict[int | None, list[int]]:
    return {term(one): terms(f"{many} {many}s").tolist() for one, many in _PLURALS.items()}


def _keys(text: str) -> str:
    """The key of each word, with a space on either side. Unspaced scripts go by characters."""
    clauses = [text]
    if not text.isascii():
        clauses = [normalised(part).translate(_SPACING) for part in _UNSPACED_STOPS.split(text)]
    keyed = (" ".join(map(_key, tokens(clause))) for clause in clauses)
    return f" {' | '.join(filter(None, keyed))} "


@lru_cache(_CACHED_WORDS)
def _key(token: str) -> str:
    """The same for every case and inflection of a word.

    >>> _key("Women's") == _key("woman"), _key("policy") == _key("police")
    (True, False)
    """
    word = _singular(token)
    if not (stemmed := stems(word)):
        return word
    # The stem alone would also join derived words, such as "animal" and "animation".
    latin = unicodedata.normalize("NFD", word.casefold()).encode("ascii", "ignore").decode()
    return stemmed[0] + "/" + _ENDINGS.sub("", _DOUBLED.sub(r"\1", latin))


def _singular(token: str) -> str:
    word = bare(token).lower()
    return _SINGULARS.get(word, word)


class _Spacing(dict[int, str]):
    """A table for `str.translate` that puts spaces around each character of an unspaced script."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = f" {character} " if is_unspaced(character) else character
        return self[code]


_SPACING = _Spacing()
