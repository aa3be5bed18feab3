"""The paper's three methods, run on a job. Importing this module loads Numba."""

import numpy as np

from mynews.domain.filtering import FilterQuery
from mynews.engine.interests.context.factors import InterestFactors
from mynews.engine.interests.context.grams import LITERAL, REPAIRED, GramMap
from mynews.engine.ranking.novelty import DAMPING, DEPTH, THRESHOLD, reach_of, result_list
from mynews.service.filtering.job import Choice, Job, Outcome


def paper_list(job: Job, query: FilterQuery) -> Outcome:
    grams = GramMap(job.context, LITERAL if query.paper else REPAIRED)
    reach = reach_of(query.method, grams.side)
    factors = InterestFactors(len(grams.units))
    # The map is new on every run, so what was covered is placed on it afresh.
    for cosines, at in zip(grams.cosines(job.covered_rows), job.covered.values(), strict=True):
        if cosines.max() > THRESHOLD:
            factors.damp(reach[(factors.at(at) * cosines).argmax()], DAMPING, at)

    results = result_list(
        grams.cosines(job.stream),
        query.method,
        factors.at(job.now),
        THRESHOLD if query.threshold is None else query.threshold,
        query.depth or max(DEPTH, query.size),
    )
    rows = job.stream[results.documents[: query.size]]
    likeness = (grams.documents[rows] @ grams.documents[job.context.rows].T).toarray()
    nearest = job.context.rows[np.argmax(likeness, axis=1)]
    choices = []
    for place, row in enumerate(rows.tolist()):
        score, unit = float(results.scores[place]), int(results.winners[place])
        choices.append(Choice(row, job.articles[row], score, unit, int(nearest[place])))
        factors.damp(reach[unit], DAMPING, job.now)
    return Outcome(choices, grams.units, factors)
