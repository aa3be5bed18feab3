"""Asking for each of the API's lists in the same way."""

from dataclasses import replace

from mynews.api.schemas import Ranking
from mynews.domain.times import iso
from tests.support import ferry
from tests.support.news import NOON, newsroom

AT = {"at": iso(NOON)}
# With one word for its subject, each article is a story of its own.
SINGLES = [replace(each, title=each.title.rsplit(" ", 2)[0]) for each in newsroom()]
CATALOGUE = [*SINGLES, *ferry.REPORTS]
LISTS = {
    "user": ("/users/ann/recommendations", None),
    "posted": ("/users/ann/recommendations", {}),
    "visitor": ("/recommendations", {"reads": ["chess-0"]}),
    "related": ("/articles/rugby-0/related", None),
    "trending": ("/trending", None),
    "rank": ("/rank", {"user": "ann", "articles": [article.id for article in SINGLES]}),
}
PAGED = [name for name in LISTS if name != "rank"]


def ask(api, name, **given):
    path, body = LISTS[name]
    if body is None:
        return api.get(path, params=AT | given)
    return api.post(path, json=body | AT | given)


def items(response):
    return Ranking.model_validate(response.raise_for_status().json()).items


def ids(response):
    return [item.id for item in items(response)]


def shown(response):
    """The ids of all that a list gives any text of."""
    known = [item for item in items(response) if item.title]
    return {
        *(article.id for item in known for article in (item, *item.also)),
        *(sentence.article for item in known for sentence in item.brief),
    }
