"""A small newsroom: articles on a few subjects, with enough words to tell them apart."""

import json
import random
from datetime import UTC, datetime, timedelta

from mynews.domain.articles import Article
from mynews.domain.events import Event
from mynews.domain.queries import Query
from mynews.service import recommend
from mynews.service.people import exports

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)

SUBJECTS = {
    "sport/chess": "chess grandmaster gambit",
    "sport/rugby": "rugby scrum lineout",
    "business/markets": "shares investors dividend",
    "science/space": "telescope orbit comet",
    "health/medicine": "vaccine clinic patients",
}


def hours(count):
    return timedelta(hours=count)


def newsroom(each=12, at=NOON):
    """Separate stories with ids such as chess-0, from the twelve hours before `at`."""
    rng = random.Random(0)

    def names(count):
        return " ".join("".join(rng.choices("bdfgklmnprtaeiou", k=8)) for _ in range(count))

    return [
        Article(
            id=f"{category.partition('/')[2]}-{number}",
            title=f"{names(4).title()} {words.split()[0]}",
            summary=f"{names(9)} {words.partition(' ')[2]}.",
            source=f"Outlet {rng.randrange(6)}",
            category=category,
            published=at - hours(rng.uniform(0.1, 12)),
        )
        for number in range(each)
        for category, words in SUBJECTS.items()
    ]


def reads(user, subject, count, at=NOON):
    return [
        Event(user, f"{subject}-{number}", at + timedelta(minutes=number - count))
        for number in range(count)
    ]


def edition(install, user, at=NOON, **query):
    """The edition as ids and rounded scores, for comparing."""
    items = recommend.edition(install, user, at, Query(**query))
    return [(item.article.id, round(item.score, 4)) for item in items]


def titles(install, user, at=NOON):
    """Every title that may be offered to the user, with other coverage and those shown before."""
    items = recommend.edition(install, user, at, Query(size=100, repeats=True))
    return sorted(article.title for item in items for article in (item.article, *item.also))


def export_of(install, user):
    return json.loads(b"".join(exports.export(install, user)))
