"""Narrowing a long stream by words alone, since encoding is most of the time that a run takes."""

from collections.abc import Iterator

import numpy as np

from mynews.engine.interests.context.corpus import Context, Rows
from mynews.engine.interests.context.documents import DocumentMap, Texts
from mynews.engine.text.tokens import article_text
from mynews.service.filtering.job import Job

CHARACTERS = 120_000
"""The text to be encoded at first: about 200 full leads, or 1,200 headlines."""
LONGEST = 4_000
"""Every two articles of a shortlist are compared, so its length is bounded."""
REPEAT = 0.75
"""An article that overlaps this much with one from an earlier run is not new."""
FAINT = 0.01
"""An article with no greater cosine to any unit has nothing to do with the context."""


def shortlists(job: Job, context: Context, size: int) -> Iterator[Rows]:
    """Ever longer shortlists, for when copies leave the first with fewer than `size` stories."""
    rows, matching = _in_turn(job, context)
    lengths = [max(len(article_text(job.articles[row])), 100) for row in rows[:LONGEST]]
    count = max(int(np.searchsorted(np.cumsum(lengths), CHARACTERS)) + 1, 3 * size)
    while True:
        listed = np.sort(rows[: min(count, LONGEST)])
        yield listed[(context.corpus.overlaps(listed, job.covered_rows) <= REPEAT).all(axis=1)]
        if count >= min(matching, LONGEST):
            return
        count *= 4


def _in_turn(job: Job, context: Context) -> tuple[Rows, int]:
    """The stream, taking each unit's best in turn; and how many of it match the context at all."""
    tfidf = context.corpus.tfidf
    interests = DocumentMap(Texts.of(tfidf[context.rows]), context.weights)
    cosines = interests.cosines(Texts.of(tfidf[job.stream]))
    scores, units = cosines.max(axis=1), cosines.argmax(axis=1)
    turns = np.empty(len(scores))
    for unit in range(cosines.shape[1]):
        members = np.flatnonzero(units == unit)
        turns[members[np.argsort(-scores[members], kind="stable")]] = np.arange(len(members))
    return job.stream[np.lexsort((-scores, turns, scores <= FAINT))], int((scores > FAINT).sum())
