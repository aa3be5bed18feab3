"""The one way in to the four methods, for the command and for evaluation alike."""

from dataclasses import replace

from mynews.domain.filtering import FilterQuery, Method
from mynews.service.filtering.annotation import Annotator
from mynews.service.filtering.balanced import balanced_list
from mynews.service.filtering.job import Job, Outcome


def choose(job: Job, query: FilterQuery, annotator: Annotator) -> Outcome:
    if query.method == Method.DEFAULT:
        if not query.paper:
            return balanced_list(job, query, annotator)
        query = replace(query, method=Method.NOVELTY)
    # Numba takes a third of a second to load, and only the paper's map needs it.
    from mynews.service.filtering.paper import paper_list

    return paper_list(job, query)
