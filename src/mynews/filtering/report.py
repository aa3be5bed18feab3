"""A filter's result as the user sees it: a reason for each match, and the words of the map."""

import math

import numpy as np

from mynews.domain.interests import MapUnit
from mynews.filtering.task import FilterTask, Match, Matches
from mynews.sources.strings import one_line, shorten


def reason(task: FilterTask, result: Matches, match: Match) -> str:
    """The nearest context document, and the words of it that added most to the score."""
    corpus, document = task.context.corpus, task.articles[match.nearest]
    name = shorten(one_line(document.title or document.id), 70)
    if match.loose:
        return f"Only a loose match, nearest to “{name}” in your context."
    shared = np.zeros(len(corpus.words), np.float32)
    words, theirs = corpus.tfidf[[match.row]], corpus.tfidf[[match.nearest]]
    shared[words.indices] = words.data * result.units[match.unit, words.indices]
    shared *= theirs.toarray()[0] > 0
    if not (names := corpus.name(shared)):
        return f"Close in meaning to “{name}” in your context."
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    return f"Like “{name}” in your context, it mentions {listed}."


def map_units(task: FilterTask, result: Matches) -> list[MapUnit]:
    side, factors = math.isqrt(len(result.units)), result.factors.at(task.now).tolist()
    return [
        MapUnit(*divmod(number, side), task.context.corpus.name(unit), factors[number])
        for number, unit in enumerate(result.units)
    ]
