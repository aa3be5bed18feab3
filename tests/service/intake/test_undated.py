"""How old a feed's items are taken to be when it gives no dates."""

from dataclasses import replace

import pytest

from mynews.service.articles import every_article
from mynews.store import documents, log
from tests.support.news import NOON, hours
from tests.support.readers import deliver, follow, ids_by_title, post


def hours_old(install):
    with install.database.read() as db:
        found = documents.load(db, list(ids_by_title(install).values()), log.head(db))
    return {each.title: (NOON.timestamp() - each.time) / 3600 for each in found}


def test_a_new_feeds_backlog_is_not_all_new_but_what_it_adds_later_is(install):
    backlog = [post(title, None) for title in ("Otters", "Tides", "Regatta")]
    feed = follow(install, "ann", "harbour", backlog)
    deliver(install, "ann", feed, [post("Ferry", None), *backlog])
    assert hours_old(install) == {"Ferry": 0, "Otters": 6, "Tides": 12, "Regatta": 18}
    assert {article.published for article in every_article(install)} == {None}


@pytest.mark.parametrize(
    ("path", "age"),
    [
        ("2026/02/27/otters", 60),
        ("news/otters-2026-02-27.html", 60),
        ("20260227/otters", 60),
        ("2026/02/otters", 36),
        ("2026/03/02/otters", 0),
        ("2026/02/31/otters", 0),
        ("2031/02/27/otters", 0),
        ("item/120260227/otters", 0),
        ("otters?from=/2026/02/27/", 0),
    ],
)
def test_an_item_is_no_newer_than_the_date_in_its_link(install, path, age):
    feed = follow(install, "ann", "harbour", [post("Tides")])
    deliver(install, "ann", feed, [post("Otters", None, url=f"https://news.example/{path}")])
    assert hours_old(install)["Otters"] == age


def test_a_date_that_comes_later_replaces_the_estimate(install):
    otters = post("Otters", None)
    feed = follow(install, "ann", "harbour", [otters])
    deliver(install, "ann", feed, [replace(otters, published=NOON - hours(1))])
    assert hours_old(install) == {"Otters": 1}
