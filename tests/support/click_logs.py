"""Invented click logs in which each user keeps to one subject."""

import csv
import random
from datetime import UTC, datetime, timedelta

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType
from mynews.engine.stories.analyser import Analyser
from mynews.evaluation.logs import Log
from mynews.evaluation.timeline import build_timeline
from mynews.sources.models.taxonomy import load_taxonomy

START = datetime(2026, 3, 2, tzinfo=UTC)
SUBJECTS = {
    "sport/chess": "chess gambit bishop rook checkmate grandmaster endgame pawn",
    "sport/rugby": "rugby scrum tackle lineout flanker conversion maul prop",
    "business/banks": "bank loan mortgage lender deposit credit rates bond",
    "science/space": "rocket orbit comet lunar telescope astronaut probe galaxy",
}


def click_log(users=12, days=4, impressions=True, categories=True):
    """Each day, each user is shown eight of the day's 24 articles and reads two."""
    chance, articles, events = random.Random(0), [], []
    subjects = list(SUBJECTS)
    for day in range(days):
        dawn = START + timedelta(days=day)
        news = {subject: [] for subject in subjects}
        for subject in subjects * 6:
            name = f"a{chance.getrandbits(32):x}"
            title = " ".join([*chance.sample(SUBJECTS[subject].split(), 4), name])
            category = subject if categories else ""
            published = dawn + timedelta(seconds=chance.randrange(3600))
            articles.append(Article(name, title, category=category, published=published))
            news[subject].append(name)
        for number in range(users):
            user, at = f"u{number}", dawn + timedelta(seconds=chance.randrange(7200, 80_000))
            offer = {subject: chance.sample(news[subject], 2) for subject in subjects}
            request = f"{user}-{day}" if impressions else ""
            for article in [a for pair in offer.values() for a in pair] if impressions else []:
                events.append(Event(user, article, at, EventType.SHOWN, request))
            for minute, article in enumerate(offer[subjects[number % 4]], start=1):
                events.append(
                    Event(user, article, at + timedelta(minutes=minute), request_id=request)
                )
    return Log("clicks", articles, events)


def timeline_of(log, **options):
    return build_timeline(log, Analyser(None, load_taxonomy(None)), **options)


def write_log(log, folder):
    tables = {
        "articles": (log.articles, ["id", "title", "category", "published"]),
        "events": (log.events, ["user", "article", "at", "type", "request_id"]),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (records, columns) in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            rows = [[getattr(record, column) for column in columns] for record in records]
            csv.writer(file).writerows([columns, *rows])
    return folder
