"""A name for a group of headlines, in their own words."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mynews.engine.text.spellings import Word, spelt_words
from mynews.engine.text.stop_words import CALENDAR, FURNITURE, HEADLINESE
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import is_unspaced, term

_MOST_TITLES = 16
_LONGEST_PHRASE = 3
_LONGEST_WORD = 30
_VAGUE = frozenset(map(term, CALENDAR | FURNITURE | HEADLINESE))

_Use = tuple[tuple[Word, ...], int]
"""A headline, and the place of a word in it."""


def label(titles: Sequence[str], frequencies: Frequencies, count: int = 3) -> str:
    """What the first few headlines share, in about `count` words; empty if they have none.

    >>> label(["Talks fail in port strike", "Port strike enters a second week"], Frequencies())
    'Port strike'
    """
    group = _Group(titles[:_MOST_TITLES])
    phrases: list[list[Word]] = []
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
        for words in map(spelt_words, dict.fromkeys(titles)):
            for found, place in {word.term: place for place, word in enumerate(words)}.items():
                self._uses[found].append((words, place))

    def best_terms(self, frequencies: Frequencies) -> list[int]:
        telling = [t for t in self._uses if _is_telling(self._word(t))] or list(self._uses)
        most = max((len(self._uses[found]) for found in telling), default=0)
        # A word that few of the headlines have would name one report, and not the group.
        least = min(most, max(2, most / 3))
        common = [found for found in telling if len(self._uses[found]) >= least]
        rarities = frequencies.idf(np.array(common, np.int32)).tolist()
        merits = {t: self._merit(t) * idf**0.5 for t, idf in zip(common, rarities, strict=True)}
        ranked = sorted(merits, key=merits.__getitem__, reverse=True)
        return [found for found in ranked if merits[found] >= 0.3 * merits[ranked[0]]]

    def stands_alone(self, found: int) -> bool:
        """Whether it is a name or is shared, and not just some word of one headline."""
        return len(self._uses[found]) > 1 or self._is_name(found)

    def phrase(self, seed: int, taken: set[int]) -> list[Word]:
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

    def written(self, phrase: list[Word]) -> str:
        text = self._spelling(phrase[0])
        for word in phrase[1:]:
            more = f"{word.joint}{self._spelling(word)}"
            overlaps = range(len(more)) if is_unspaced(more) else [0]
            text += more[max(n for n in overlaps if text.endswith(more[:n])) :]
        return text

    def _extended(self, uses: list[_Use], edge: int, step: int, taken: set[int]) -> list[_Use]:
        """The uses in which the usual neighbour comes next, if it belongs in the phrase."""
        neighbours = defaultdict(list)
        for words, place in uses:
            at, to = place + edge, place + edge + step
            if 0 <= to < len(words) and words[max(at, to)].joint is not None:
                neighbours[words[to].term].append((words, place))
        kept = max(neighbours.values(), key=len, default=[])
        if 2 * len(kept) < len(uses):
            return []
        words, place = kept[0]
        inner, outer = words[place + edge], words[place + edge + step]
        hyphenated = (outer if step > 0 else inner).joint == "-"
        belongs = hyphenated or self._belong(inner, outer, len(kept))
        return kept if belongs and outer.term not in taken else []

    def _belong(self, inner: Word, outer: Word, together: int) -> bool:
        if is_unspaced(inner.spelling):
            return together > 1 or len(self._uses[inner.term]) == 1
        if self._is_name(inner.term):
            # The rest of a name is welcome even from one headline, but a title before it is not.
            if outer.name is None and together == 1:
                return inner.name is True and _is_telling(outer)
            return self._spelling(outer)[0].isupper()
        alone = len(self._uses[inner.term]) == 1 and inner.name is not True and not outer.name
        return (together > 1 or alone) and _is_telling(outer)

    def _merit(self, found: int) -> float:
        """Names make the best labels; verbs and adverbs the worst."""
        uses, word = self._uses[found], self._word(found)
        merit = len(uses) / (1 + 0.03 * uses[0][1])
        if self._is_name(found):
            return 1.4 * merit
        return 0.4 * merit if word.spelling.lower().endswith(("ed", "ing", "ly")) else merit

    def _spelling(self, word: Word) -> str:
        """A headline where capitals mean something knows best how the word is written."""
        others = (words[place] for words, place in self._uses[word.term])
        same = [w.spelling for w in others if w.name is not None and _alike(w, word)]
        return max(same, key=same.count, default=word.spelling)

    def _is_name(self, found: int) -> bool:
        votes = [words[place].name for words, place in self._uses[found]]
        return votes.count(True) > votes.count(False)

    def _word(self, found: int) -> Word:
        words, place = self._uses[found][0]
        return words[place]


def _is_telling(word: Word) -> bool:
    """Numbers and the stock words of headlines name nothing."""
    spelling = word.spelling
    return not (word.term in _VAGUE or spelling[0].isdigit() or len(spelling) > _LONGEST_WORD)


def _alike(word: Word, other: Word) -> bool:
    return word.spelling.lower() == other.spelling.lower()
