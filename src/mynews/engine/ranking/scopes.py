"""The articles that a request ranges over: the live ones, and guests from the archive.

Guests leave when the request ends, so they change no later answer.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from mynews.domain.queries import Query
from mynews.engine.memory.columns import Mask, Rows
from mynews.engine.ranking.eligibility import eligible
from mynews.engine.ranking.ranker import Request
from mynews.errors import NotFoundError

PLENTY = 10
"""With fewer live candidates than this for each slot, more are fetched from the archive."""


@contextmanager
def everything(request: Request, query: Query) -> Iterator[tuple[Request, Mask]]:
    """The request to use, and which rows may be offered."""
    articles, allowed, wanted = request.articles, eligible(request, query), PLENTY * query.size
    horizon = articles.horizon
    if horizon is None or (request.now > horizon and np.count_nonzero(allowed) >= wanted):
        yield request, allowed
        return
    with articles.hosting(articles.latest(request.reader.user, request.now, 3 * wanted)):
        request = replace(request)  # What it has cached is for the rows as they were.
        yield request, eligible(request, query)


@contextmanager
def around(request: Request, query: Query, article: str) -> Iterator[tuple[Request, Mask, int]]:
    """As `everything`, with the row of any one article. The store says who may ask about it."""
    articles = request.articles
    with articles.hosting(articles.archived([article])):
        row = articles.index.row(article)
        if row is None:
            raise NotFoundError(f"There is no article {article!r}.")
        with everything(request, query) as (request, allowed):
            yield request, allowed, row


@contextmanager
def given(request: Request, ids: Sequence[str]) -> Iterator[Rows]:
    """The rows of those articles that exist and that the reader may see, each once."""
    with request.articles.hosting(request.articles.archived(sorted(ids))):
        rows = np.unique(request.index.live_rows(ids))
        # Rounding in a matrix product depends on the place in it, so the order is fixed first.
        rows = rows[np.argsort(request.index.hashes[rows])]
        yield rows[request.visible[rows]]
