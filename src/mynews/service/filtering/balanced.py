"""The default method: relevant by words and meaning, each story once, and interests in balance."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mynews.domain.filtering import FilterQuery
from mynews.domain.times import Seconds
from mynews.engine.documents import Floats
from mynews.engine.interests.context.corpus import Context
from mynews.engine.interests.context.documents import DocumentMap, Texts
from mynews.engine.interests.context.factors import InterestFactors
from mynews.engine.interests.context.map import SHOWING
from mynews.engine.ranking.variety import Appetite, Shortlist, Variety, arrange
from mynews.service.filtering.annotation import Annotator
from mynews.service.filtering.job import Choice, Job, Outcome
from mynews.service.filtering.shortlist import FAINT, shortlists

VARIETY = Variety(interest=0.87, source=0.97, category=1.0, likeness=0.9, explore_every=0)
"""Milder than an edition's, because costs here come from cosines, which lie closer than ranks."""

LOOSE_BY_WORDS = 0.02
LOOSE_BY_MEANING = 0.15
"""Unrelated texts reach these cosines, without and with sentence vectors."""
LOOSE_COST = 10.0
"""Loose matches go last, or an interest with no news would fill its share with them."""
CONTEXT_DOCUMENTS = 400
"""Nine units learn nothing more from more, so a larger context is sampled."""


def balanced_list(job: Job, query: FilterQuery, annotator: Annotator) -> Outcome:
    context = _sampled(job.context)
    for rows in shortlists(job, context, query.size):
        outcome = _choose(replace(job, context=context, stream=rows), query, annotator)
        if len(outcome.choices) == query.size:
            break
    return outcome


def _choose(job: Job, query: FilterQuery, annotator: Annotator) -> Outcome:
    context, rows, tfidf = job.context, job.stream, job.context.corpus.tfidf
    meanings = annotator.meanings([job.articles[row] for row in context.rows])
    documents = Texts.of(tfidf[context.rows], meanings)
    interests = DocumentMap(documents, context.weights)
    factors = _factors(job, interests)

    articles = annotator.annotate([job.articles[row] for row in rows], job.now)
    sentences = annotator.meanings(articles)
    texts = Texts.of(tfidf[rows], sentences)
    cosines = interests.cosines(texts)
    scores, units = cosines.max(axis=1), cosines.argmax(axis=1)
    shortlist = Shortlist(
        scores,
        sentences,
        stories=_codes([article.story for article in articles]),
        sources=_codes([article.source for article in articles]),
        categories=np.zeros(len(rows), np.intp),
        overlaps=context.corpus.overlaps(rows, rows),
    )
    loose = scores < np.where(sentences.any(axis=1), LOOSE_BY_MEANING, LOOSE_BY_WORDS)
    # Balance would undo the documents' weights, so they also give their units a head start.
    costs = LOOSE_COST * loose - np.log(np.maximum(scores, FAINT) * interests.weights[units] ** 0.5)
    costs[scores <= (FAINT if query.threshold is None else query.threshold)] = np.inf
    slots = arrange(shortlist, costs, query.size, Appetite(cosines, factors.at(job.now)), VARIETY)
    for slot in slots:
        _cover(factors, cosines[slot.lead], job.now)

    nearest = context.rows[texts.cosines(documents).argmax(axis=1)]
    choices = [
        Choice(
            row=int(rows[slot.lead]),
            article=articles[slot.lead],
            score=float(scores[slot.lead]),
            unit=int(units[slot.lead]),
            nearest=int(nearest[slot.lead]),
            also=tuple(articles[other] for other in slot.also),
            loose=bool(loose[slot.lead]),
        )
        for slot in slots
    ]
    return Outcome(choices, interests.units, factors)


def _sampled(context: Context) -> Context:
    if len(context.rows) <= CONTEXT_DOCUMENTS:
        return context
    # Each keeps its weight, and the chances are weighted too, so a heavy one is hardly ever lost.
    chances = context.weights / context.weights.sum()
    kept = np.random.default_rng(0).choice(len(chances), CONTEXT_DOCUMENTS, False, chances)
    return Context(context.corpus, context.rows[kept], context.weights[kept])


def _factors(job: Job, interests: DocumentMap) -> InterestFactors:
    """The map is new on every run, so what was covered is placed on it afresh, by its words."""
    factors = InterestFactors(len(interests.units))
    cosines = job.context.corpus.tfidf[job.covered_rows] @ interests.units.T
    for each, at in zip(cosines, job.covered.values(), strict=True):
        if each.max() > 3 * FAINT:
            _cover(factors, each, at)
    return factors


def _cover(factors: InterestFactors, cosines: Floats, at: Seconds) -> None:
    """Damp the best unit and those nearly as good, since one subject spans several."""
    factors.damp(cosines >= 0.85 * cosines.max(), SHOWING, at)


def _codes(names: list[str]) -> NDArray[np.intp]:
    return np.unique(names, return_inverse=True)[1]
