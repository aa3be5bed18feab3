"""The default method: relevant by words and meaning, each story once, and interests in balance."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mynews.domain.filtering import FilterQuery
from mynews.domain.times import Seconds
from mynews.engine.documents import Doubles, Floats, Mask, Rows
from mynews.engine.interests.context_map import InterestFactors, MapConfig
from mynews.engine.ranking.config import DiversityConfig
from mynews.engine.ranking.ranker import Scores
from mynews.engine.ranking.rerank import Grouping, RerankInput, TopicFatigue, diversify
from mynews.filtering.annotation import Annotator
from mynews.filtering.document_map import DocumentMap, Texts
from mynews.filtering.shortlist import LEAST_COSINE, shortlists
from mynews.filtering.task import FilterTask, Match, Matches
from mynews.papers.word_space import Context


@dataclass(frozen=True, slots=True)
class BalancedConfig:
    diversity: DiversityConfig = DiversityConfig(interest=0.87, similarity=0.9)  # noqa: RUF009
    """Milder than an edition's: costs here come from cosines, which differ less than ranks."""
    loose_by_words: float = 0.02
    loose_by_meaning: float = 0.15
    """Unrelated texts reach these cosines, without and with sentence vectors."""
    loose_cost: float = 10.0
    """Loose matches go last, or an interest with no news would fill its share with them."""
    copy_overlap: float = 0.9
    """Articles whose words overlap this much are folded, whatever their stories."""
    similar_overlap: float = 0.5
    similar_cost: float = 2.0
    """Those that overlap this much may be different news, so they only get a higher cost."""
    context_documents: int = 400
    """A larger context is sampled, since nine units learn nothing more from it."""


CONFIG = BalancedConfig()


def balanced_list(task: FilterTask, query: FilterQuery, annotator: Annotator) -> Matches:
    context = _sampled(task.context)
    for rows in shortlists(task, context, query.size):
        result = _choose(replace(task, context=context, stream=rows), query, annotator)
        if len(result.matches) == query.size:
            break
    return result


def _choose(task: FilterTask, query: FilterQuery, annotator: Annotator) -> Matches:
    context, rows, tfidf = task.context, task.stream, task.context.corpus.tfidf
    embeddings = annotator.embeddings([task.articles[row] for row in context.rows])
    documents = Texts.of(tfidf[context.rows], embeddings)
    interests = DocumentMap(documents, context.weights)
    factors = _factors(task, interests)

    articles = annotator.annotate([task.articles[row] for row in rows], task.now)
    sentences = annotator.embeddings(articles)
    texts = Texts.of(tfidf[rows], sentences)
    cosines = interests.cosines(texts)
    scores, units = cosines.max(axis=1), cosines.argmax(axis=1)
    loose = scores < np.where(sentences.any(axis=1), CONFIG.loose_by_meaning, CONFIG.loose_by_words)
    # Diversifying would cancel the documents' weights, so they also lower their units' costs.
    weighted = np.maximum(scores, LEAST_COSINE) * interests.weights[units] ** 0.5
    costs = CONFIG.loose_cost * loose - np.log(weighted)
    costs[scores <= (LEAST_COSINE if query.threshold is None else query.threshold)] = np.inf

    stories = _codes([article.story for article in articles])
    overlaps, leads = context.corpus.overlaps(rows, rows), _story_leads(stories, costs)
    given = RerankInput(
        costs[leads],
        sentences[leads],
        [
            Grouping(
                _codes([each.source for each in articles])[leads],
                -math.log(CONFIG.diversity.source),
            )
        ],
        fatigue=TopicFatigue(cosines[leads], factors.at(task.now)),
        penalties=_penalties(overlaps[np.ix_(leads, leads)]),
    )
    picks = leads[diversify(given, query.size, CONFIG.diversity)]
    for pick in picks:
        _cover(factors, cosines[pick], task.now)

    same = (stories[picks, None] == stories) | (overlaps[picks] > CONFIG.copy_overlap)
    nearest = context.rows[texts.cosines(documents).argmax(axis=1)]
    matches = [
        Match(
            row=int(rows[pick]),
            article=articles[pick],
            score=float(scores[pick]),
            unit=int(units[pick]),
            nearest=int(nearest[pick]),
            also=tuple(articles[other] for other in beneath),
            loose=bool(loose[pick]),
        )
        for pick, beneath in zip(picks.tolist(), _beneath(picks, same, costs), strict=True)
    ]
    return Matches(matches, interests.units, factors)


def _penalties(overlaps: Floats) -> Floats:
    penalties = np.float32(CONFIG.similar_cost) * (overlaps > CONFIG.similar_overlap)
    penalties[overlaps > CONFIG.copy_overlap] = np.inf
    return np.asarray(penalties)


def _beneath(picks: Rows, same: Mask, costs: Doubles) -> list[Rows]:
    """For each pick, the others that are the `same` as it and as no earlier pick, best first."""
    others = np.argsort(costs, kind="stable")
    others = others[~np.isin(others, picks)]
    is_first = same & (same.cumsum(axis=0) == 1)
    return [others[own[others]] for own in is_first]


def _sampled(context: Context) -> Context:
    if len(context.rows) <= CONFIG.context_documents:
        return context
    # Each keeps its weight, and the chances are weighted too, so a heavy one is hardly ever lost.
    chances = context.weights / context.weights.sum()
    kept = np.random.default_rng(0).choice(len(chances), CONFIG.context_documents, False, chances)
    return Context(context.corpus, context.rows[kept], context.weights[kept])


def _factors(task: FilterTask, interests: DocumentMap) -> InterestFactors:
    """The map is new on every run, so what was covered is placed on it afresh, by its words."""
    factors = InterestFactors(len(interests.units))
    cosines = task.context.corpus.tfidf[task.covered_rows] @ interests.units.T
    for each, at in zip(cosines, task.covered.values(), strict=True):
        if each.max() > 3 * LEAST_COSINE:
            _cover(factors, each, at)
    return factors


def _cover(factors: InterestFactors, cosines: Floats, at: Seconds) -> None:
    """Damp the best unit and those nearly as good, since one subject spans several."""
    factors.damp(cosines >= 0.85 * cosines.max(), MapConfig().impression_damping, at)


def _codes(names: list[str]) -> Rows:
    return np.unique(names, return_inverse=True)[1]


def _story_leads(stories: Rows, costs: Scores) -> Rows:
    """The place of the cheapest candidate of each story, cheapest first."""
    order = np.argsort(costs, kind="stable")
    _, first = np.unique(stories[order], return_index=True)
    return order[np.sort(first)]
