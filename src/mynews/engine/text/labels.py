"""Labels for groups of headlines, made of their own words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mynews.engine.text.stop_words import CALENDAR, FORMAT_WORDS, HEADLINESE
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import bare, headline, is_unspaced, normalised, term, tokens

_SENTENCE_OPENERS = tuple(":.?!|'\"")


@dataclass(frozen=True, slots=True)
class _Word:
    term: int
    spelling: str
    separator: str | None
    """What joins it to the word before, or None if a stop word or punctuation comes between."""
    name: bool | None
    """None where a capital tells nothing: at the start, or in a headline in Title Case."""


@lru_cache(1024)
def _headline_words(title: str) -> tuple[_Word, ...]:
    """The words as they are spelt, and which of them look like names."""
    return tuple(_words(normalised(headline(title))))


def _words(title: str) -> Iterator[_Word]:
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
        expected = title_case or not before or before.endswith(_SENTENCE_OPENERS)
        yield _Word(
            own_term,
            spelling,
            separator=gap if end and gap in ("", " ", "-") else None,
            name=None if capital and expected else capital,
        )
        end = start + len(spelling)


_MOST_TITLES = 16
_LONGEST_PHRASE = 3
_LONGEST_WORD = 30
_VAGUE = frozenset(map(term, CALENDAR | FORMAT_WORDS | HEADLINESE))

_Use = tuple[tuple[_Word, ...], int]
"""A headline, and the place of a word in it."""


def shared_name(titles: Sequence[str]) -> str:
    """A name, such as a club's, that most of several headlines have; else "".

    >>> shared_name(["Goal saves Averly Town", "Injury hits Averly Town", "Can Averly Town win?"])
    'Averly Town'
    """
    titles = list(dict.fromkeys(titles[:_MOST_TITLES]))
    return _Group(titles).commonest_name(least=max(3, 0.7 * len(titles)))


def label(titles: Sequence[str], frequencies: Frequencies, count: int = 3) -> str:
    """What the first few headlines share, in about `count` words; empty if they have none.

    >>> label(["Talks fail in port strike", "Port strike enters a second week"], Frequencies())
    'Port strike'
    """
    group = _Group(titles[:_MOST_TITLES])
    phrases: list[list[_Word]] = []
    taken: set[int] = set()
    for seed in group.best_terms(frequencies):
        if len(taken) >= count or len(phrases) >= max(2, count - 1):
            break
        if seed not in taken and (len(taken) < 2 or group.stands_alone(seed)):
            phrases.append(group.phrase(seed, taken))
            taken.update(word.term for word in phrases[-1])
    name = ", ".join(map(group.written, phrases))
    # A word that has a capital already, such as iPhone, is left as it is.
    return name[0].upper() + name[1:] if name.partition(" ")[0].islower() else name


class _Group:
    def __init__(self, titles: Sequence[str]) -> None:
        self._uses: defaultdict[int, list[_Use]] = defaultdict(list)
        for words in map(_headline_words, dict.fromkeys(titles)):
            for found, place in {word.term: place for place, word in enumerate(words)}.items():
                self._uses[found].append((words, place))

    def best_terms(self, frequencies: Frequencies) -> list[int]:
        informative = [t for t in self._uses if _is_informative(self._word(t))] or list(self._uses)
        most = max((len(self._uses[found]) for found in informative), default=0)
        # A word that few of the headlines have would name one report, and not the group.
        least = min(most, max(2, most / 3))
        common = [found for found in informative if len(self._uses[found]) >= least]
        rarities = frequencies.idf(np.array(common, np.int32)).tolist()
        scores = {t: self._score(t) * idf**0.5 for t, idf in zip(common, rarities, strict=True)}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        return [found for found in ranked if scores[found] >= 0.3 * scores[ranked[0]]]

    def commonest_name(self, least: float) -> str:
        names = [t for t, uses in self._uses.items() if len(uses) >= least and self._is_name(t)]
        names = [found for found in names if _is_informative(self._word(found))]
        best = max(names, key=lambda found: len(self._uses[found]), default=None)
        return "" if best is None else self.written(self.phrase(best, set()))

    def stands_alone(self, found: int) -> bool:
        """Whether it is a name or is shared, and not just some word of one headline."""
        return len(self._uses[found]) > 1 or self._is_name(found)

    def phrase(self, seed: int, taken: set[int]) -> list[_Word]:
        """Grow a word into the phrase that most of its headlines have it in."""
        uses = self._uses[seed]
        longest = _LONGEST_PHRASE * (2 if is_unspaced(self._word(seed).spelling) else 1)
        reach = {-1: 0, 1: 0}
        for step in reach:
            while reach[1] - reach[-1] + 1 < longest and (
                longer := self._extended(uses, reach[step], step, taken)
            ):
                uses = longer
                reach[step] += step
        words, place = uses[0]
        return list(words[place + reach[-1] : place + reach[1] + 1])

    def written(self, phrase: list[_Word]) -> str:
        text = self._spelling(phrase[0])
        for word in phrase[1:]:
            more = f"{word.separator}{self._spelling(word)}"
            overlaps = range(len(more)) if is_unspaced(more) else [0]
            text += more[max(n for n in overlaps if text.endswith(more[:n])) :]
        return text

    def _extended(self, uses: list[_Use], edge: int, step: int, taken: set[int]) -> list[_Use]:
        """The uses in which the usual neighbour comes next, if it belongs in the phrase."""
        neighbours = defaultdict(list)
        for words, place in uses:
            at, to = place + edge, place + edge + step
            if 0 <= to < len(words) and words[max(at, to)].separator is not None:
                neighbours[words[to].term].append((words, place))
        kept = max(neighbours.values(), key=len, default=[])
        if 2 * len(kept) < len(uses):
            return []
        words, place = kept[0]
        inner, outer = words[place + edge], words[place + edge + step]
        hyphenated = (outer if step > 0 else inner).separator == "-"
        belongs = hyphenated or self._belong(inner, outer, len(kept))
        return kept if belongs and outer.term not in taken else []

    def _belong(self, inner: _Word, outer: _Word, together: int) -> bool:
        if is_unspaced(inner.spelling):
            return together > 1 or len(self._uses[inner.term]) == 1
        if self._is_name(inner.term):
            # Extend a name even on one headline's evidence, but not by a title before it.
            if outer.name is None and together == 1:
                return inner.name is True and _is_informative(outer)
            return self._spelling(outer)[0].isupper()
        alone = len(self._uses[inner.term]) == 1 and inner.name is not True and not outer.name
        return (together > 1 or alone) and _is_informative(outer)

    def _score(self, found: int) -> float:
        """Names make the best labels; verbs and adverbs the worst."""
        uses, word = self._uses[found], self._word(found)
        score = len(uses) / (1 + 0.03 * uses[0][1])
        if self._is_name(found):
            return 1.4 * score
        return 0.4 * score if word.spelling.lower().endswith(("ed", "ing", "ly")) else score

    def _spelling(self, word: _Word) -> str:
        """The commonest spelling among the headlines that are not in Title Case."""
        others = (words[place] for words, place in self._uses[word.term])
        same = [w.spelling for w in others if w.name is not None and _alike(w, word)]
        return max(same, key=same.count, default=word.spelling)

    def _is_name(self, found: int) -> bool:
        votes = [words[place].name for words, place in self._uses[found]]
        return votes.count(True) > votes.count(False)

    def _word(self, found: int) -> _Word:
        words, place = self._uses[found][0]
        return words[place]


def _is_informative(word: _Word) -> bool:
    """Numbers and the stock words of headlines name nothing."""
    spelling = word.spelling
    return not (word.term in _VAGUE or spelling[0].isdigit() or len(spelling) > _LONGEST_WORD)


def _alike(word: _Word, other: _Word) -> bool:
    return word.spelling.lower() == other.spelling.lower()
