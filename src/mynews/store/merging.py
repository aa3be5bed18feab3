"""Turning a feed's entries into articles: each once, however often and wherever it appears."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from mynews.domain.articles import Article
from mynews.domain.feeds import Entry
from mynews.domain.times import Seconds
from mynews.store import articles, entries, identity, imports, log, origins, tables, versions
from mynews.store.database import VALUES, rows_for
from mynews.store.hashes import fingerprint, short_id
from mynews.store.identity import Wording
from mynews.store.tables import texts

Stored = dict[str, Row[*tuple[Any, ...]]]

_LINKED = (
    select(*tables.articles.c["link", "id", "origin", "published", "title", "summary", "body"])
    .where(tables.articles.c.link.in_(VALUES))
    .order_by(tables.articles.c.number)
)


@dataclass(frozen=True, slots=True)
class Scope:
    """Where entries come from. Keys are compared only within one scope."""

    name: str
    public: bool = True
    """Whether its articles reach everybody. Otherwise they are posted to subscriptions."""
    private: bool = False

    def link(self, entry: Entry) -> int | None:
        # A private feed's links match only its own, so its text joins no other feed's article.
        within = self.name if self.private else ""
        return fingerprint(within, entry.link) if entry.link else None


class Merged(NamedTuple):
    ids: list[str]
    """One for each entry. Some may be of pruned articles."""
    new: list[str]
    """Those that the scope has not listed before."""
    added: list[str]
    """Those that were not stored before."""
    changed: list[str]


def merge(
    db: Connection, scope: Scope, given: Sequence[Entry], now: Seconds, restore: bool = False
) -> Merged:
    """Store one poll's entries. What was pruned stays so, unless asked to `restore` it."""
    recognised = entries.recognise(db, scope.name, given)
    unchanged, edited, _, others = recognised
    known = unchanged | edited
    unknown = {place: entry for place, entry in enumerate(given) if place not in known}
    joined, made = _identify(db, scope, unknown, others)
    ids = known | joined | made
    fresh = {ids[place]: given[place] for place in sorted([*edited, *unknown])}
    wanted = {ids[place]: entry for place, entry in enumerate(given)} if restore else fresh
    new = [ids[place] for place in unknown]

    stored = articles.stored_rows(db, wanted.keys() - made.values())
    missing = [id for id in (wanted if restore else new) if id not in stored]
    rows = [_content(scope, wanted[id], now) | {"id": id} for id in missing]
    articles.add(db, rows, now, scope.name, scope.public)
    changed = _update(db, scope, {id: e for id, e in fresh.items() if id in stored}, stored, now)
    entries.remember(db, scope.name, recognised, ids)
    if scope.public:
        articles.edit(db, {id: {"public": True} for id in joined.values()}, stored)
        imports.recognise(db, new, now)
    return Merged([ids[place] for place in range(len(given))], new, missing, changed)


def _identify(
    db: Connection, scope: Scope, unknown: dict[int, Entry], others: set[str]
) -> tuple[dict[int, str], dict[int, str]]:
    """Ids for the entries that are new to the scope: of other feeds' articles, and new ones."""
    links = {place: scope.link(entry) for place, entry in unknown.items()}
    by_link = defaultdict[int | None, list[Row[*tuple[Any, ...]]]](list)
    for row in rows_for(db, _LINKED, set(links.values()) - {None}):
        if row.id not in others and row.origin != scope.name:
            by_link[row.link].append(row)
    # Any feed with this link, key, title and date makes the same id, on every install.
    wanted = {
        place: short_id(links[place] or scope.name, e.key, e.article.title, e.article.published)
        for place, e in unknown.items()
    }
    taken = others | articles.existing(db, wanted.values())
    joined, made = {}, {}
    for place, entry in unknown.items():
        if same := [row.id for row in by_link[links[place]] if _is_same(row, entry.article)]:
            joined[place] = same[0]
            continue
        id = wanted[place]
        while id in taken or (id != wanted[place] and articles.existing(db, [id])):
            id = short_id(id, scope.name)
        made[place] = id
        taken.add(id)
    return joined, made


def _is_same(row: Row[*tuple[Any, ...]], article: Article) -> bool:
    published = identity.date_of(article)
    was = Wording.of(row.title, row.summary, row.body)
    return identity.across_feeds(was, identity.wording_of(article), row.published, published)


def _update(
    db: Connection, scope: Scope, given: dict[str, Entry], stored: Stored, now: Seconds
) -> list[str]:
    """Give stored articles this scope's text, as their main one or as a version."""
    rivals = [(stored[id], e.article) for id, e in given.items() if stored[id].origin != scope.name]
    ceded = origins.ceded_to(db, scope.name, rivals)
    for row, article in rivals:
        if row.id in ceded:
            versions.remove(db, (texts.c.article == row.id) & (texts.c.origin == scope.name))
            versions.put(
                db, row.id, row.origin, **_version(articles.find(db, [row.id])[row.id], now)
            )
        else:
            versions.put(db, row.id, scope.name, **_version(article, now))
    log.append_changes(db, log.Kind.ARTICLE, [row.id for row, _ in rivals])
    edits = {
        id: _content(scope, entry, stored[id].time) | {"origin": scope.name}
        for id, entry in given.items()
        if stored[id].origin == scope.name or id in ceded
    }
    return articles.edit(db, edits, stored)


def _version(article: Article, latest: Seconds) -> dict[str, object]:
    date = identity.date_of(article)
    fields = {name: getattr(article, name) for name in versions.FIELDS}
    return fields | {"published": None if date is None else min(date, latest)}


def _content(scope: Scope, entry: Entry, latest: Seconds) -> dict[str, Any]:
    columns = articles.content(entry.article) | {"link": scope.link(entry)}
    # Neither a date in the future nor a later edit's date may lift an article to the top.
    if columns["published"] is not None:
        columns["published"] = min(columns["published"], latest)
    return columns
