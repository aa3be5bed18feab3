"""Which stories of an edition have been read. Reading any report counts as reading its story."""

from dataclasses import dataclass

from mynews.domain.articles import Item
from mynews.domain.marks import Mark
from mynews.service.install import Install
from mynews.service.reading.editions import Edition
from mynews.store import marks


@dataclass(frozen=True, slots=True)
class ReadStories:
    edition: Edition
    reports: dict[str, list[str]]
    """By the id of its lead, the reports through which each read story was read."""

    def __len__(self) -> int:
        return len(self.reports)

    def mark_on(self, lead: str) -> Mark:
        return self.edition.marks[lead]._replace(read=lead in self.reports)

    def unread(self) -> list[Item]:
        return [item for item in self.edition.items if item.article.id not in self.reports]

    def next_unread(self, current: Item | None) -> Item | None:
        """The first unread story below this one, or else the first above it."""
        items = self.edition.items
        if current:
            place = items.index(current)
            items = items[place + 1 :] + items[:place]
        return next((item for item in items if item.article.id not in self.reports), None)


def read_in(install: Install, user: str, edition: Edition) -> ReadStories:
    """A report that the edition lacks counts too, if it was read after the edition was made."""
    marked = edition.marks
    joined = {
        item.article.id: item.article.story
        for item in edition.items
        if not marked[item.article.id].separated
    }
    with install.database.read() as db:
        later = marks.read_in_stories(db, user, set(joined.values()), edition.stored.made)
    reports = {}
    for item in edition.items:
        own = [report.id for report in (item.article, *item.also) if marked[report.id].read]
        others = [id for id in later.get(joined.get(item.article.id, ""), ()) if id not in marked]
        if own or others:
            reports[item.article.id] = own + others
    return ReadStories(edition, reports)


def item_with(edition: Edition, id: str) -> Item | None:
    """The edition's story that has this report, as its lead or beneath it."""
    holding = (i for i in edition.items if any(r.id == id for r in (i.article, *i.also)))
    return next(holding, None)
