"""The Python API for filtering a stream against documents. It uses no database."""

from collections.abc import Mapping, Sequence

from mynews.domain.articles import Article, Item
from mynews.domain.filtering import Filtered, FilterQuery, Method
from mynews.domain.times import now
from mynews.filtering.annotation import Annotator
from mynews.filtering.covered import Covered
from mynews.filtering.drawing import draw_map
from mynews.filtering.methods import choose
from mynews.filtering.report import map_units, reason
from mynews.filtering.task import build_task
from mynews.settings import Settings, load_settings
from mynews.sources.models.encoders import load_encoder
from mynews.sources.models.taxonomy import load_taxonomy
from mynews.sources.records import article_in_utc
from mynews.sources.times import Time, utc_time

__all__ = ["Covered", "FilterQuery", "Method", "draw_map", "filter_articles"]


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
    task = build_task(stream, documents, weights or {}, covered, moment)
    annotator = Annotator(load_encoder(settings.encoder), load_taxonomy(settings.taxonomy))
    result = choose(task, query or FilterQuery(), annotator)

    leads = [match.article for match in result.matches]
    if not all(lead.story for lead in leads):
        leads = annotator.annotate(leads, task.now)
    items = [
        Item(lead, match.score, reason(task, result, match), match.also)
        for lead, match in zip(leads, result.matches, strict=True)
    ]
    covered.add(items, moment)
    return Filtered(items, map_units(task, result))
