"""Turning a feed's entries into articles: each once, however often and wherever it appears."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from mynews.domain.feeds import Entry
from mynews.engine.documents import Seconds
from mynews.store import articles, imports, log, origins, tables
from mynews.store.database import VALUES, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.hashes import fingerprint, short_id
from mynews.store.tables import entries, postings

_KNOWN = select(entries.c.key, entries.c.article, entries.c.digest).where(
    entries.c.scope == bindparam("scope"), entries.c.key.in_(VALUES)
)
_LINKED = select(tables.articles.c.link, tables.articles.c.id).where(
    tables.articles.c.link.in_(VALUES)
)


@dataclass(frozen=True, slots=True)
class Scope:
    """Where entries come from. Keys are compared only within one scope."""

    name: str
    feed: int | None = None
    """The feed whose subscribers get the articles. Without one, everybody does."""
    private: bool = False

    def link(self, entry: Entry) -> int | None:
        # A private feed's links match only its own, so its text joins no other feed's article.
        within = self.name if self.private else ""
        return fingerprint(within, entry.link) if entry.link else None


def merge(
    db: Connection, scope: Scope, given: Sequence[Entry], now: Seconds
) -> tuple[list[str], list[str]]:
    """Store one poll's entries, and return the ids that are new to the scope and that changed."""
    by_key = {fingerprint(entry.key): entry for entry in given}
    digests = {key: fingerprint(entry.link, entry.article) for key, entry in by_key.items()}
    known = {row.key: row for row in rows_for(db, _KNOWN, by_key, scope=scope.name)}
    fresh = {k: e for k, e in by_key.items() if k not in known or known[k].digest != digests[k]}
    if not fresh:
        return [], []

    ids = _identify(db, scope, fresh, {key: row.article for key, row in known.items()})
    stored = articles.stored_rows(db, [ids[key] for key in fresh])
    met = [(stored[ids[key]], entry.article) for key, entry in fresh.items() if ids[key] in stored]
    ceded = origins.ceded_to(db, scope.name, [(r, a) for r, a in met if r.origin != scope.name])
    added, edits = [], {}
    for key, entry in fresh.items():
        row = stored.get(ids[key])
        if row is None and key not in known:  # with a known key, it was pruned and stays so
            added.append(_content(scope, entry, now) | {"id": ids[key]})
        elif row is not None and (row.origin == scope.name or row.id in ceded):
            edits[row.id] = _content(scope, entry, row.time) | {"origin": scope.name}
    articles.add(db, added, now, scope.name, public=scope.feed is None)
    changed = articles.edit(db, edits, stored)

    joined = [id for key in fresh if key not in known and (id := ids[key]) in stored]
    joined = [id for id in joined if stored[id].origin != scope.name]
    new = [row["id"] for row in added] + joined
    _offer(db, scope, new, joined)
    imports.recognise(db, new, now)
    insert = dialect_of(db).insert(entries)
    db.execute(
        insert.on_conflict_do_update(index_elements=["scope", "key"], set_=insert.excluded),
        [{"scope": scope.name, "key": k, "article": ids[k], "digest": digests[k]} for k in fresh],
    )
    return new, changed


def _identify(
    db: Connection, scope: Scope, fresh: dict[int, Entry], by_key: dict[int, str]
) -> dict[int, str]:
    """Each entry's article: the one with its key, else the one with its link, else a new one."""
    links = {key: scope.link(entry) for key, entry in fresh.items() if key not in by_key}
    by_link = {row.link: row.id for row in rows_for(db, _LINKED, set(links.values()) - {None})}
    ids, claimed = dict(by_key), set(by_key.values())
    for key, link in links.items():
        id = by_link.get(link)
        if id is None or id in claimed:
            id = short_id(scope.name if link is None else link, key)
        ids[key] = id
        claimed.add(id)
    return ids


def _content(scope: Scope, entry: Entry, latest: Seconds) -> dict[str, Any]:
    columns = articles.content(entry.article) | {"link": scope.link(entry)}
    # Neither a date in the future nor a later edit's date may lift an article to the top.
    if columns["published"] is not None:
        columns["published"] = min(columns["published"], latest)
    return columns


def _offer(db: Connection, scope: Scope, new: list[str], joined: list[str]) -> None:
    """Let the scope's audience see the new articles, of which `joined` were stored before."""
    if scope.feed is None:
        articles.edit(db, {id: {"public": True} for id in joined}, articles.stored_rows(db, joined))
    elif new:
        insert = dialect_of(db).insert(postings).on_conflict_do_nothing()
        db.execute(insert, [{"feed": scope.feed, "article": id} for id in new])
        log.append_changes(db, log.Kind.ARTICLE, joined)
