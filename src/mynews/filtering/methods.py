"""Runs one of the four methods, for the command and for evaluation alike."""

from dataclasses import replace

import numpy as np

from mynews.domain.filtering import FilterQuery, Method
from mynews.engine.interests.context_map import InterestFactors
from mynews.filtering.annotation import Annotator
from mynews.filtering.balanced import balanced_list
from mynews.filtering.task import FilterTask, Match, Matches
from mynews.papers.novelty import DAMPING, DEPTH, THRESHOLD, reach_of, result_list


def choose(task: FilterTask, query: FilterQuery, annotator: Annotator) -> Matches:
    if query.method != Method.DEFAULT:
        return _paper_list(task, query)
    if query.paper:
        return _paper_list(task, replace(query, method=Method.NOVELTY))
    return balanced_list(task, query, annotator)


def _paper_list(task: FilterTask, query: FilterQuery) -> Matches:
    # Numba takes a third of a second to load, and only the paper's map needs it.
    from mynews.papers.ngram_map import LITERAL, REPAIRED, NgramMap

    grams = NgramMap(task.context, LITERAL if query.paper else REPAIRED)
    reach = reach_of(query.method, grams.side)
    factors = InterestFactors(len(grams.units))
    # The map is new on every run, so what was covered is placed on it afresh.
    for cosines, at in zip(grams.cosines(task.covered_rows), task.covered.values(), strict=True):
        if cosines.max() > THRESHOLD:
            factors.damp(reach[(factors.at(at) * cosines).argmax()], DAMPING, at)

    results = result_list(
        grams.cosines(task.stream),
        query.method,
        factors.at(task.now),
        THRESHOLD if query.threshold is None else query.threshold,
        query.depth or max(DEPTH, query.size),
    )
    rows = task.stream[results.documents[: query.size]]
    similarities = (grams.documents[rows] @ grams.documents[task.context.rows].T).toarray()
    nearest = task.context.rows[np.argmax(similarities, axis=1)]
    matches = []
    for place, row in enumerate(rows.tolist()):
        score, unit = float(results.scores[place]), int(results.winners[place])
        matches.append(Match(row, task.articles[row], score, unit, int(nearest[place])))
        factors.damp(reach[unit], DAMPING, task.now)
    return Matches(matches, grams.units, factors)
