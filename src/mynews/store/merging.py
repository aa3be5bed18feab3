"""Storing a feed's entries as articles, without duplicates across polls or feeds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from mynews.domain.articles import Article
from mynews.domain.feeds import Entry
from mynews.domain.times import Seconds
from mynews.store import articles, dedup, entries, imports, log, origins, tables, undated, versions
from mynews.store.database import VALUES, rows_for
from mynews.store.dedup import ItemText
from mynews.store.hashes import fingerprint, short_id
from mynews.store.tables import texts

Stored = dict[str, Row[*tuple[Any, ...]]]

_LINKED = (
    select(*tables.articles.c["link", "id", "origin", "published", "title", "summary", "body"])
    .where(tables.articles.c.link.in_(VALUES))
    .order_by(tables.articles.c.number)
)


@dataclass(frozen=True, slots=True)
class Origin:
    """The feed or saved feed that entries come from. Keys are compared only within one origin."""

    name: str
    public: bool = True
    """Whether everybody sees its articles. Otherwise only its subscribers do."""
    private: bool = False
    exact_keys: bool = False
    """Whether entries with different keys are different articles, however alike, as mail is."""

    def link(self, entry: Entry) -> int | None:
        # Hashed with the origin, so that a private feed's items never merge with another feed's.
        within = self.name if self.private else ""
        return fingerprint(within, entry.link) if entry.link else None


class Merged(NamedTuple):
    ids: list[str]
    """The article id of each entry. Some of these articles may have been pruned."""
    new: list[str]
    """The ids that this origin has not listed before."""
    added: list[str]
    """The ids of the articles that were inserted."""
    changed: list[str]


def merge(
    db: Connection, origin: Origin, given: Sequence[Entry], now: Seconds, restore: bool = False
) -> Merged:
    """Store one poll's entries. Pruned articles are added again only if `restore` is set."""
    matches = entries.match(db, origin.name, given, origin.exact_keys)
    unchanged, edited, _, others, is_first = matches
    known = unchanged | edited
    unknown = {index: entry for index, entry in enumerate(given) if index not in known}
    matched, created = _identify(db, origin, unknown, others)
    ids = known | matched | created
    fresh = {ids[index]: given[index] for index in sorted([*edited, *unknown])}
    wanted = {ids[index]: entry for index, entry in enumerate(given)} if restore else fresh
    new = [ids[index] for index in unknown]

    stored = articles.stored_rows(db, wanted.keys() - created.values())
    missing = [id for id in (wanted if restore else new) if id not in stored]
    rows = [_content(origin, wanted[id], now) | {"id": id} for id in missing]
    backlog = wanted if restore or is_first else {}
    places = {id: place for place, id in enumerate(backlog)}
    for row in (row for row in rows if row["published"] is None):
        row["time"] = undated.estimated_time(row["url"], now, places.get(row["id"]))
    articles.add(db, rows, now, origin.name, origin.public)
    changed = _update(db, origin, {id: e for id, e in fresh.items() if id in stored}, stored, now)
    entries.save(db, origin.name, matches, ids)
    if origin.public:
        articles.edit(db, {id: {"public": True} for id in matched.values()}, stored)
        imports.replace_copies(db, new, now)
    return Merged([ids[index] for index in range(len(given))], new, missing, changed)


def _identify(
    db: Connection, origin: Origin, unknown: dict[int, Entry], others: set[str]
) -> tuple[dict[int, str], dict[int, str]]:
    """Ids for new entries: those that match other feeds' articles, and newly made ones."""
    links = {index: origin.link(entry) for index, entry in unknown.items()}
    by_link = defaultdict[int | None, list[Row[*tuple[Any, ...]]]](list)
    for row in rows_for(db, _LINKED, set(links.values()) - {None}):
        if row.id not in others and row.origin != origin.name:
            by_link[row.link].append(row)
    # Any feed with this link, key, title and date makes the same id, on every install.
    wanted = {
        index: short_id(links[index] or origin.name, e.key, e.article.title, e.article.published)
        for index, e in unknown.items()
    }
    taken = others | articles.existing(db, wanted.values())
    matched, created = {}, {}
    for index, entry in unknown.items():
        if same := [row.id for row in by_link[links[index]] if _is_same(row, entry.article)]:
            matched[index] = same[0]
            continue
        id = wanted[index]
        while id in taken or (id != wanted[index] and articles.existing(db, [id])):
            id = short_id(id, origin.name)
        created[index] = id
        taken.add(id)
    return matched, created


def _is_same(row: Row[*tuple[Any, ...]], article: Article) -> bool:
    published = dedup.date_of(article)
    stored_text = ItemText.of(row.title, row.summary, row.body)
    return dedup.same_across_feeds(stored_text, dedup.text_of(article), row.published, published)


def _update(
    db: Connection, origin: Origin, given: dict[str, Entry], stored: Stored, now: Seconds
) -> list[str]:
    """Store this origin's text for existing articles, as their main text or as a version."""
    conflicts = [
        (stored[id], e.article) for id, e in given.items() if stored[id].origin != origin.name
    ]
    superseded = origins.superseded_by(db, origin.name, conflicts)
    for row, article in conflicts:
        if row.id in superseded:
            versions.remove(db, (texts.c.article == row.id) & (texts.c.origin == origin.name))
            versions.put(
                db, row.id, row.origin, **_version(articles.find(db, [row.id])[row.id], now)
            )
        else:
            versions.put(db, row.id, origin.name, **_version(article, now))
    log.append_changes(db, log.Kind.ARTICLE, [row.id for row, _ in conflicts])
    edits = {
        id: _content(origin, entry, _latest_date(stored[id])) | {"origin": origin.name}
        for id, entry in given.items()
        if stored[id].origin == origin.name or id in superseded
    }
    return articles.edit(db, edits, stored)


def _latest_date(row: Row[*tuple[Any, ...]]) -> Seconds:
    """An undated article's time is only an estimate, which a date may overrule."""
    return float(row.arrived if row.published is None else row.time)


def _version(article: Article, latest: Seconds) -> dict[str, object]:
    date = dedup.date_of(article)
    fields = {name: getattr(article, name) for name in versions.FIELDS}
    return fields | {"published": None if date is None else min(date, latest)}


def _content(origin: Origin, entry: Entry, latest: Seconds) -> dict[str, Any]:
    columns = articles.content(entry.article) | {"link": origin.link(entry)}
    # Cap the date, so that a future date or a later edit cannot move an article to the top.
    if columns["published"] is not None:
        columns["published"] = min(columns["published"], latest)
    return columns
