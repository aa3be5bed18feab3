"""An edition's items as they are stored, and as their reader may see them now."""

from collections.abc import Iterator, Mapping, Sequence

from mynews.domain.articles import Article, Item
from mynews.domain.marks import Mark
from mynews.domain.times import moment, now
from mynews.service import briefs
from mynews.service.install import Install
from mynews.store import articles, marks
from mynews.store.briefs import Pointer
from mynews.store.editions import StoredEdition, StoredItem

SEPARATED_REASON = "You said that this is a different story."


def of(items: Sequence[Item]) -> list[StoredItem]:
    return list(map(_stored, items))


def load(
    install: Install, user: str, edition: StoredEdition
) -> tuple[tuple[Item, ...], Mapping[str, Mark]]:
    """The items, and the reader's marks on their articles."""
    with install.database.read() as db:
        found = articles.find_visible(db, user, edition.ids)
        marked = marks.of(db, user, found)
    cited = {pointer.article for item in edition.items for pointer in item.brief} & found.keys()
    at = max(now(), moment(edition.made))
    quotable = cited - briefs.unquotable(install, user, [found[id] for id in cited], at)
    items = (item for stored in edition.items for item in _items(stored, found, marked, quotable))
    return tuple(items), marked


def _stored(item: Item) -> StoredItem:
    reports = {report.id: report for report in (item.article, *item.also)}
    brief = [Pointer.to(sentence, reports[sentence.article]) for sentence in item.brief]
    return StoredItem(list(reports), item.score, item.reason, item.update, item.section, brief)


def _items(
    stored: StoredItem, found: Mapping[str, Article], marked: Mapping[str, Mark], quotable: set[str]
) -> Iterator[Item]:
    """The item's story, and after it each article that the reader has said is not part of it."""
    reports = [found[id] for id in stored.ids if id in found]
    together = [report for report in reports if not marked[report.id].separated] or reports[:1]
    if together:
        sources = quotable.intersection(report.id for report in together)
        quoted = (p.sentence(found[p.article]) for p in stored.brief if p.article in sources)
        brief = tuple(filter(None, quoted))
        update = stored.update and any(sentence.new for sentence in brief)
        lead, *also = together
        yield Item(lead, stored.score, stored.reason, tuple(also), update, stored.section, brief)
    for report in reports:
        if report not in together:
            yield Item(report, stored.score, SEPARATED_REASON, section=stored.section)
