"""A name for a group of headlines, in their own words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mynews.engine.text.stop_words import CALENDAR, FURNITURE, HEADLINESE
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import TITLE_CHARACTERS, bare, is_unspaced, normalised, term, tokens

_MOST_TITLES = 16
_LONGEST_PHRASE = 3
_LONGEST_WORD = 30
_VAGUE = frozenset(map(term, CALENDAR | FURNITURE | HEADLINESE))


@dataclass(frozen=True, slots=True)
class _Word:
    term: int
    spelling: str
    joint: str | None
    """What joins it to the word before, or None if a stop word or punctuation comes between."""
    name: bool | None
    """None where a capital tells nothing: at the start, or in a headline in Title Case."""


_Headline = tuple[_Word, ...]
_Use = tuple[_Headline, int]
"""A headline, and the place of a word in it."""


def label(titles: Sequence[str], frequencies: Frequencies, count: int = 3) -> str:
    """What the first few headlines share, in about `count` words; empty if they have none.

    >>> label(["Talks fail in port strike", "Port strike enters a second week"], Frequencies())
    'Port strike'
    """
    uses: defaultdict[int, list[_Use]] = defaultdict(list)
    for headline in map(_headline, dict.fromkeys(titles[:_MOST_TITLES])):
        for found, place in {word.term: place for place, word in enumerate(headline)}.items():
            uses[found].append((headline, place))
    most = max(map(len, uses.values()), default=0)
    # A word that few of the headlines have would name one report, and not the group.
    common = [found for found, used in uses.items() if len(used) >= min(most, max(2, most / 3))]
    rarities = frequencies.idf(np.array(common, np.int32)).tolist()
    merits = {t: _merit(uses[t]) * idf**0.5 for t, idf in zip(common, rarities, strict=True)}
    names = {t for t in uses if _is_name(uses[t])}

    phrases: list[str] = []
    taken: set[int] = set()
    for seed in sorted(merits, key=merits.__getitem__, reverse=True):
        if count <= 0 or merits[seed] < 0.3 * max(merits.values()):
            break
        if seed not in taken:
            phrase = _phrase(uses[seed], names, taken)
            taken.update(word.term for word in phrase)
            phrases.append(_spelt(phrase, uses))
            count -= len(phrase)
    name = ", ".join(phrases)
    return name[0].upper() + name[1:] if name.partition(" ")[0].islower() else name


def _merit(uses: list[_Use]) -> float:
    """Names make the best labels; verbs, numbers and the stock words of headlines the worst."""
    headline, place = uses[0]
    word = headline[place]
    merit = len(uses) / (1 + 0.03 * place)
    if word.spelling[0].isdigit() or len(word.spelling) > _LONGEST_WORD or word.term in _VAGUE:
        return 0.15 * merit
    if _is_name(uses):
        return 1.4 * merit
    return 0.4 * merit if word.spelling.lower().endswith(("ed", "ing", "ly")) else merit


def _is_name(uses: list[_Use]) -> bool:
    votes = [headline[place].name for headline, place in uses]
    return votes.count(True) > votes.count(False)


def _phrase(uses: list[_Use], names: set[int], taken: set[int]) -> list[_Word]:
    """Grow a word into the phrase that most of its headlines have it in, or into a whole name."""
    first = last = 0
    seed = uses[0][0][uses[0][1]]
    longest = 2 * _LONGEST_PHRASE if is_unspaced(seed.spelling) else _LONGEST_PHRASE
    for step in (-1, 1):
        while last - first + 1 < longest:
            edge = first if step < 0 else last
            beside = defaultdict(list)
            for headline, place in uses:
                at, to = place + edge, place + edge + step
                if 0 <= to < len(headline) and headline[max(at, to)].joint is not None:
                    beside[headline[to].term].append((headline, place))
            kept = max(beside.values(), key=len, default=[])
            if not kept:
                break
            headline, place = kept[0]
            inner, outer = headline[place + edge], headline[place + edge + step]
            usual = len(kept) >= max(2, len(uses) / 2)
            if outer.term in taken or not _belong(
                inner, outer, usual, names, 2 * len(kept) >= len(uses)
            ):
                break
            uses = kept
            first, last = min(first, edge + step), max(last, edge + step)
    headline, place = uses[0]
    return list(headline[place + first : place + last + 1])


def _belong(inner: _Word, outer: _Word, usual: bool, names: set[int], half: bool) -> bool:
    if usual:
        return outer.term not in _VAGUE or outer.term in names or outer.spelling == "New"
    return (
        half
        and inner.term in names
        and outer.spelling[0].isupper()
        and (
            outer.term in names
            or (inner.name is True and outer.name is None and outer.term not in _VAGUE)
        )
    )


def _spelt(phrase: list[_Word], uses: dict[int, list[_Use]]) -> str:
    text = ""
    for word in phrase:
        # A headline where capitals mean something knows best how the word is written.
        spellings = [headline[place] for headline, place in uses[word.term]]
        telling = Counter(
            w.spelling
            for w in spellings
            if w.name is not None and w.spelling.lower() == word.spelling.lower()
        )
        spelling = max(telling, key=telling.__getitem__, default=word.spelling)
        if text and is_unspaced(spelling) and not word.joint:
            overlap = next(n for n in reversed(range(len(spelling))) if text.endswith(spelling[:n]))
            text += spelling[overlap:]
        else:
            text += (word.joint or "" if text else "") + spelling
    return text


@lru_cache(4096)
def _headline(title: str) -> _Headline:
    return tuple(_words(normalised(title[:TITLE_CHARACTERS])))


def _words(title: str) -> Iterator[_Word]:
    found = tokens(title)
    long = [token for token in found[1:] if len(token) > 3]
    title_case = bool(long) and sum(token[0].isupper() for token in long) >= 0.8 * len(long)
    start = end = cursor = 0
    for token in found:
        start = title.find(token, cursor)
        opens = not title[:start].strip() or title[:start].rstrip()[-1] in ":.?!|'\""
        cursor = start + (1 if is_unspaced(token) else len(token))
        if (stem := term(token)) is None:
            continue
        spelling = bare(token)
        start += token.find(spelling)
        gap = title[end:start]
        name = spelling != spelling.lower()
        telling = not name or not (opens or title_case)
        yield _Word(
            stem,
            spelling,
            gap if end and gap in ("", " ", "-") else None,
            name if telling else None,
        )
        end = start + len(spelling)
