"""Narrowing a long stream by words alone, since encoding is most of the time that a run takes."""

from collections.abc import Iterator

import numpy as np

from mynews.engine.documents import Rows
from mynews.engine.text.tokens import article_text
from mynews.filtering.document_map import DocumentMap, Texts
from mynews.filtering.task import FilterTask
from mynews.papers.word_space import Context

CHARACTERS = 120_000
"""The text to be encoded at first: about 200 full leads, or 1,200 headlines."""
LONGEST = 4_000
"""Every two articles of a shortlist are compared, so its length is bounded."""
REPEAT = 0.75
"""An article that overlaps this much with one from an earlier run is not new."""
LEAST_COSINE = 0.01
"""An article with no greater cosine to any unit has nothing to do with the context."""


def shortlists(task: FilterTask, context: Context, size: int) -> Iterator[Rows]:
    """Ever longer shortlists, for when copies leave the first with fewer than `size` stories."""
    rows, matching = _in_turn(task, context)
    lengths = [max(len(article_text(task.articles[row])), 100) for row in rows[:LONGEST]]
    count = max(int(np.searchsorted(np.cumsum(lengths), CHARACTERS)) + 1, 3 * size)
    while True:
        listed = np.sort(rows[: min(count, LONGEST)])
        yield listed[(context.corpus.overlaps(listed, task.covered_rows) <= REPEAT).all(axis=1)]
        if count >= min(matching, LONGEST):
            return
        count *= 4


def _in_turn(task: FilterTask, context: Context) -> tuple[Rows, int]:
    """The stream, taking each unit's best in turn; and how many of it match the context at all."""
    tfidf = context.corpus.tfidf
    interests = DocumentMap(Texts.of(tfidf[context.rows]), context.weights)
    cosines = interests.cosines(Texts.of(tfidf[task.stream]))
    scores, units = cosines.max(axis=1), cosines.argmax(axis=1)
    turns = np.empty(len(scores))
    for unit in range(cosines.shape[1]):
        members = np.flatnonzero(units == unit)
        turns[members[np.argsort(-scores[members], kind="stable")]] = np.arange(len(members))
    return task.stream[np.lexsort((-scores, turns, scores <= LEAST_COSINE))], int(
        (scores > LEAST_COSINE).sum()
    )
