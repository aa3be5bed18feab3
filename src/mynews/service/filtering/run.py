"""One run of a filter, from articles to items with reasons."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from mynews.domain.articles import Article, Item
from mynews.domain.filtering import Filtered, FilterQuery
from mynews.domain.interests import MapUnit
from mynews.domain.times import now
from mynews.engine.interests.context.corpus import Context, Corpus
from mynews.errors import InputError
from mynews.service.filtering.annotation import Annotator
from mynews.service.filtering.covered import Covered
from mynews.service.filtering.job import Choice, Job, Outcome, text_of
from mynews.service.filtering.methods import choose
from mynews.settings import Settings, load_settings
from mynews.sources.models.encoders import load_encoder
from mynews.sources.models.taxonomy import load_taxonomy
from mynews.sources.records import article_in_utc
from mynews.sources.strings import one_line, quoted, shorten
from mynews.sources.times import Time, utc_time

LONG_DOCUMENT = 6_000
PASSAGE = 2_000
"""A document longer than a news report may have several subjects, so it is cut into passages."""
WEIGHTS = (1e-6, 1e6)


def filter_articles(
    stream: Sequence[Article],
    context: Sequence[Article | str],
    query: FilterQuery | None = None,
    *,
    weights: Mapping[str, float] | None = None,
    covered: Covered | None = None,
    at: Time | None = None,
    settings: Settings | None = None,
) -> Filtered:
    """The articles of a stream that are relevant to a context, and new.

    `weights` maps patterns such as ``drafts/*`` to the weight of the context documents whose ids
    match; a plain string's id is its number, from 1. The items are added to `covered`. Given
    `at`, articles published later are withheld.
    """
    settings, covered = settings or load_settings(), covered or Covered()
    moment = now() if at is None else utc_time(at)
    stream = [article_in_utc(each) for each in stream]
    documents = [
        article_in_utc(each) if isinstance(each, Article) else Article(str(number), "", body=each)
        for number, each in enumerate(context, start=1)
    ]
    if at is not None:
        stream = [each for each in stream if not each.published or each.published <= moment]
    job = _job(stream, documents, weights or {}, covered, moment)
    annotator = Annotator(load_encoder(settings.encoder), load_taxonomy(settings.taxonomy))
    outcome = choose(job, query or FilterQuery(), annotator)

    leads = [choice.article for choice in outcome.choices]
    if not all(lead.story for lead in leads):
        leads = annotator.annotate(leads, job.now)
    items = [
        Item(lead, choice.score, _reason(job, outcome, choice), choice.also)
        for lead, choice in zip(leads, outcome.choices, strict=True)
    ]
    covered.add(items, moment)
    return Filtered(items, _units(job, outcome))


def _job(
    stream: Sequence[Article],
    documents: Sequence[Article],
    weights: Mapping[str, float],
    covered: Covered,
    moment: datetime,
) -> Job:
    passages = [passage for document in documents for passage in _passages(document)]
    given = covered.recent(moment)
    # Ids such as "1" recur from file to file, so the title has to agree too.
    known = {(each.id, each.title) for each in documents} | {(g.id, g.title) for g in given}
    fresh = [article for article in stream if (article.id, article.title) not in known]
    earlier = [each for each in given if each.text]
    articles = [*passages, *fresh]
    corpus = Corpus([*map(text_of, articles), *(each.text for each in earlier)])

    passage_weights = _weights([passage.id for passage in passages], weights)
    has_words = np.diff(corpus.counts.indptr)[: len(passages)] > 0
    rows = np.flatnonzero(has_words & (passage_weights > 0))
    if not len(rows):
        raise InputError("the context has no words to go by")
    return Job(
        articles,
        Context(corpus, rows, passage_weights[rows] / passage_weights[rows].max()),
        stream=np.arange(len(passages), len(articles)),
        now=moment.timestamp(),
        covered={row: each.at.timestamp() for row, each in enumerate(earlier, len(articles))},
    )


def _passages(document: Article) -> Iterator[Article]:
    if len(document.body) <= LONG_DOCUMENT:
        yield document
        return
    for text in textwrap.wrap(document.body, PASSAGE, break_on_hyphens=False):
        yield replace(document, summary="", body=text)


def _weights(ids: list[str], patterns: Mapping[str, float]) -> NDArray[np.float64]:
    """A later pattern overrides an earlier one."""
    weights = np.ones(len(ids))
    for pattern, weight in patterns.items():
        if weight != 0 and not WEIGHTS[0] <= weight <= WEIGHTS[1]:
            raise InputError(f"the weight of {quoted(pattern)} must be from 0 to a million")
        matches = [name == pattern or fnmatchcase(name, pattern) for name in ids]
        if not any(matches):
            example = f", whose ids look like {quoted(ids[0])}" if ids else ""
            raise InputError(f"{quoted(pattern)} matches none of the context's documents{example}")
        weights[matches] = weight
    return weights


def _reason(job: Job, outcome: Outcome, choice: Choice) -> str:
    """The nearest context document, and the words of it that added most to the score."""
    corpus, document = job.context.corpus, job.articles[choice.nearest]
    name = shorten(one_line(document.title or document.id), 70)
    if choice.loose:
        return f"Only a loose match, nearest to “{name}” in your context."
    shared = np.zeros(len(corpus.words), np.float32)
    words, theirs = corpus.tfidf[[choice.row]], corpus.tfidf[[choice.nearest]]
    shared[words.indices] = words.data * outcome.units[choice.unit, words.indices]
    shared *= theirs.toarray()[0] > 0
    if not (names := corpus.name(shared)):
        return f"Close in meaning to “{name}” in your context."
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    return f"Like “{name}” in your context, it mentions {listed}."


def _units(job: Job, outcome: Outcome) -> list[MapUnit]:
    side, factors = math.isqrt(len(outcome.units)), outcome.factors.at(job.now).tolist()
    return [
        MapUnit(*divmod(number, side), job.context.corpus.name(unit), factors[number])
        for number, unit in enumerate(outcome.units)
    ]
