"""A running event whose stories and thread are planted, so that no test depends on clustering."""

from dataclasses import replace
from datetime import timedelta

from mynews.domain.times import now
from mynews.service.reading import stored_items
from mynews.store import documents, editions, log
from mynews.store.editions import StoredItem
from tests.support.readers import deliver, follow, post

WALKOUT, TALKS, DEAL = (
    "Dockers walk out at Valmere",
    "Mediator opens talks in the town hall",
    "Port and union sign a deal",
)
SUMMARIES = {
    WALKOUT: "Some 1,400 dockers stopped work on Monday over plans for driverless cranes.",
    TALKS: "The retired judge Ines Carvalho will meet both sides at the town hall on Tuesday.",
    DEAL: "Under the deal night pay rises, and no crane driver will lose a job before 2031.",
}


def regroup(install, ids, **labels):
    """Give articles another `story` or `thread`, as a correction does."""
    with install.database.write() as db:
        found = documents.load(db, ids, log.head(db))
        documents.save_analyses(db, {d.id: replace(d.analysis, **labels) for d in found})


def strike(install, user="ann", outlets=("bugle", "clarion")):
    """Three stories, a day apart, from each outlet. Returns each story's ids, by its headline."""
    ids = {}
    for minutes, outlet in enumerate(outlets):
        start = now() - timedelta(days=2, hours=2, minutes=-minutes)
        posts = [
            post(f"{title} ({outlet})", start + timedelta(days=day), summary=text, source=outlet)
            for day, (title, text) in enumerate(SUMMARIES.items())
        ]
        ids = deliver(install, user, follow(install, user, outlet, at=now()), posts, at=now())
    stories = {title: [ids[f"{title} ({outlet})"] for outlet in outlets] for title in SUMMARIES}
    for reports in stories.values():
        regroup(install, reports, story=reports[0], thread="strike")
    return stories


def edition_of(install, stories, user="ann"):
    """Store an edition whose stories have these ids, the lead first."""
    _store(install, user, [StoredItem(ids, 1.0, "A top story.", False) for ids in stories])


def front_page(install, items, user="ann"):
    """Store an edition of these items."""
    _store(install, user, stored_items.of(list(items)))


def _store(install, user, stored):
    with install.database.write() as db:
        editions.add(db, user, stored, {}, now().timestamp())
