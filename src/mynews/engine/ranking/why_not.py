"""Why each recent article was left out of an edition, worked out when the edition is made."""

from collections import defaultdict

import numpy as np

from mynews.domain.queries import Query
from mynews.engine.documents import Mask, Rows
from mynews.engine.ranking import edition, scoring, threads
from mynews.engine.ranking.candidates import Filter, filters
from mynews.engine.ranking.folding import user_stories
from mynews.engine.ranking.pipeline import RankedId
from mynews.engine.ranking.ranker import Candidates, Ranker, Request

LeftOut = dict[str, list[str]]
"""The ids of the articles to which each answer applies."""


def left_out(ranker: Ranker, request: Request, query: Query, picks: list[RankedId]) -> LeftOut:
    index, stories = request.index, user_stories(request).codes
    visible = Candidates(index, np.flatnonzero(request.visible))
    rows = visible.rows[visible.best(visible.times, request.config.explain.answered_articles)]
    leads = index.rows(pick.id for pick in picks)
    rows = rows[~np.isin(rows, leads)]

    answers: defaultdict[str, list[str]] = defaultdict(list)
    for each in [
        *filters(request, query),
        *edition.repeat_filters(request),
        Filter(np.isin(stories, stories[leads]), "Another report of its story was in the edition."),
        *edition.unwanted_filters(request),
        Filter(
            edition.is_stale(request), "It was too old, or earlier editions had passed it over."
        ),
        Filter(threads.are_full(request, leads), "Its thread had its share of the edition."),
    ]:
        if (excluded := each.excluded[rows]).any():
            answers[each.why] += [index.documents[row].id for row in rows[excluded].tolist()]
            rows = rows[~excluded]
    for row, answer in _outranked(ranker, request, rows, leads).items():
        answers[answer].append(index.documents[row].id)
    return dict(answers)


def _outranked(ranker: Ranker, request: Request, rows: Rows, leads: Rows) -> dict[int, str]:
    pool, count = (
        Candidates(request.index, np.append(leads, rows)),
        request.config.candidates.shortlist,
    )
    answers = dict.fromkeys(
        rows.tolist(), f"It was not among the best {count} of {len(pool):,} new articles."
    )
    if not len(rows):
        return answers
    best = pool.best(scoring.estimate(ranker, request, pool), count)
    shortlist = pool[np.union1d(np.arange(len(leads)), best)]
    scores = scoring.score(ranker, request, shortlist)
    losses = [""] * len(shortlist)
    if hasattr(ranker, "explain_loss") and len(leads):
        losses = ranker.explain_loss(request, shortlist, shortlist[np.arange(len(leads))])
    repeats = edition.repeats_recent(request, shortlist)
    wanted: Mask = edition.is_wanted(request, shortlist) | (not scoring.is_curated(ranker))
    for rank, place in enumerate(shortlist.best(scores).tolist(), start=1):
        standing = f"It ranked {rank} of {len(pool):,} new articles"
        if place < len(leads):
            continue
        if repeats[place]:
            answer = "It says nearly the same as a story that you had read or been shown."
        elif not wanted[place] and rank <= len(leads) + 20:
            answer = (
                f"{standing}, but nothing that you had opened suggested that you would want it."
            )
        elif rank <= len(leads):
            answer = f"{standing}, but gave way to keep the edition varied."
        else:
            answer = f"{standing}: {losses[place]}." if losses[place] else f"{standing}."
        answers[int(shortlist.rows[place])] = answer
    return answers
