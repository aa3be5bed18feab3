"""Chooses the report that leads a story: the latest full one, from a source that the user likes."""

import re

import numpy as np

from mynews.engine.documents import Document, Doubles, Rows
from mynews.engine.ranking.folding import user_stories
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.shortlist import best_of_each
from mynews.engine.state.columns import among

_PREVIEW = re.compile(
    r"\b(?:(?:set|due|expected|poised|scheduled|prepares?|preparing|about) to|to be|ahead of"
    r"|brac(?:es?|ing) for|gears? up|how to watch|what to expect|preview|tonight|tomorrow)\b",
    re.IGNORECASE,
)


def leads(request: Request, pool: Candidates, places: Rows) -> Rows:
    """For each of some places in the pool, the place of the best lead of the same story."""
    stories = user_stories(request).codes[pool.rows]
    members = np.flatnonzero(among(stories, stories[places]))
    members = members[np.bincount(stories[members])[stories[members]] > 1]
    if not len(members):
        return places
    members = members[np.argsort(stories[members], kind="stable")]
    merits = _merits(request, pool[members], stories[members])
    best = members[best_of_each(pool[members], stories[members], merits)]
    lead_of = np.full(stories.max() + 1, -1)
    lead_of[stories[best]] = best
    return np.where(lead_of[stories[places]] < 0, places, lead_of[stories[places]])


def _merits(request: Request, reports: Candidates, stories: Rows) -> Doubles:
    """The reports of each story must be given together."""
    index, config, rows = request.index, request.config.leads, reports.rows
    _, starts, story, sizes = np.unique(stories, True, True, True)
    behind = np.maximum.reduceat(reports.times, starts)[story] - reports.times
    # A report that was folded in by mistake is unlike the rest.
    centres = np.add.reduceat(reports.vectors, starts) / sizes[:, None].astype(np.float32)
    typicality = np.vecdot(reports.vectors, centres[story])
    sources = request.read_codes(index.sources, lambda read: read.document.source)
    reads = np.bincount(sources + 1, minlength=len(index.sources.values) + 1)[1:]
    return np.asarray(
        config.typicality * typicality
        + config.source * np.log1p(reads[index.sources.codes[rows]])
        - np.log1p(behind / config.delay)
        - [_flaws(request, document) for document in reports.documents]
    )


def _flaws(request: Request, report: Document) -> float:
    config = request.config.leads
    return (
        config.bare * max(1 - len(report.summary) / config.full_summary, 0)
        + config.preview * bool(_PREVIEW.search(report.title))
        + config.format * bool(report.analysis and report.analysis.format)
    )
