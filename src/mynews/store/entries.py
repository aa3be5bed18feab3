"""Hashes of the items that a feed has listed, for matching the items of later polls."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import (
    Connection,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal,
    or_,
    select,
    update,
)

from mynews.domain.feeds import Entry
from mynews.store import dedup, versions
from mynews.store.articles import ID_IN_VALUES
from mynews.store.database import CHUNK_SIZE, VALUES, chunks, rows_for
from mynews.store.dedup import ItemText, Signature
from mynews.store.hashes import fingerprint
from mynews.store.tables import articles, entries

MOST_SHARING = 20
"""A link, title or text that is shared by more entries than this is not used for matching."""
TOMBSTONES_KEPT = 200
"""For each feed, beside the pruned items that it still lists, in case it lists some again."""

_HASHES = ("key", "link", "title", "text")
_OF_ORIGIN = entries.c.scope == bindparam("scope")
_ANY = select(entries.c.key).where(_OF_ORIGIN).limit(1)
_UNCHANGED = select(entries.c.digest, entries.c.article).where(
    _OF_ORIGIN, entries.c.digest.in_(VALUES)
)
_SHARING = select(entries.c.article, *entries.c[Signature._fields]).where(
    _OF_ORIGIN, or_(*(entries.c[name].in_(bindparam(name, expanding=True)) for name in _HASHES))
)
_OF_ARTICLE = (entries.c.scope == bindparam("in_scope")) & (entries.c.article == bindparam("id"))
_DELETE_REPLACED = delete(entries).where(
    _OF_ARTICLE, (entries.c.title == bindparam("new_title")) | (entries.c.title == 0)
)
_INSERT = insert(entries)
_CLEAR_DIGEST = update(entries).where(_OF_ARTICLE).values(digest=None)
_TOMBSTONES = (
    select(entries.c.article)
    .where(_OF_ORIGIN, ~exists().where(articles.c.id == entries.c.article))
    .group_by(entries.c.article)
    .order_by(func.max(entries.c.published).nulls_first(), entries.c.article)
)


class StoredEntry(NamedTuple):
    article: str
    signature: Signature


class Matches(NamedTuple):
    """A poll's entries compared with the stored ones. Keys are indexes into the poll's entries."""

    unchanged: dict[int, str]
    edited: dict[int, str]
    """In `unchanged` and `edited`, the values are article ids."""
    rows: dict[int, dict[str, object]]
    """The rows that `save` writes for new and edited entries."""
    others: set[str]
    """Articles of the feed's other items. A new item must not be matched to one of these."""
    is_first: bool
    """Whether the origin has listed nothing before."""


def match(db: Connection, origin: str, given: Sequence[Entry], exact_keys: bool = False) -> Matches:
    digests, is_first = list(map(_digest, given)), not has_any(db, origin)
    stored = [] if is_first else rows_for(db, _UNCHANGED, digests, scope=origin)
    by_digest = {row.digest: row.article for row in stored}
    unchanged = {index: by_digest[d] for index, d in enumerate(digests) if d in by_digest}
    rest = {index: _signature(entry) for index, entry in enumerate(given) if index not in unchanged}
    candidates = {} if is_first else _candidates(db, origin, rest)
    listed = {known.article for group in candidates.values() for known in group}
    taken = set(unchanged.values())
    texts = _texts(db, origin, listed - taken)

    pairs = []
    for index, group in candidates.items():
        text = dedup.text_of(given[index].article)
        for known in (known for known in group if known.article not in taken):
            old_text = texts.get(known.article)
            similarity = dedup.similarity_in_feed(known.signature, rest[index], old_text, text)
            if similarity and not (exact_keys and known.signature.key != rest[index].key):
                pairs.append((similarity, known.signature.published or 0, -index, known))
    edited: dict[int, str] = {}
    for *_, index, known in sorted(pairs, key=lambda pair: pair[:3], reverse=True):
        if -index not in edited and known.article not in taken:
            edited[-index] = known.article
            taken.add(known.article)
    rows = {
        index: signature._asdict() | {"digest": digests[index]} for index, signature in rest.items()
    }
    return Matches(unchanged, edited, rows, listed | taken, is_first)


def save(db: Connection, origin: str, matches: Matches, ids: dict[int, str]) -> None:
    """Store new and edited entries. Earlier titles stay, in case an older feed is read again."""
    rows = matches.rows
    if edited := matches.edited:
        old = [{"in_scope": origin, "id": id} for id in edited.values()]
        db.execute(_CLEAR_DIGEST, old)
        db.execute(
            _DELETE_REPLACED,
            [o | {"new_title": rows[i]["title"]} for o, i in zip(old, edited, strict=True)],
        )
    if rows:
        db.execute(_INSERT, [r | {"scope": origin, "article": ids[i]} for i, r in rows.items()])


def trim(db: Connection, origin: str, listed: Collection[str], new: int) -> None:
    """Forget the oldest pruned items that the origin no longer lists.

    Two go for each new one, so a feed that is empty or cut short for a while loses hardly any.
    """
    if new:
        unlisted = [id for id in db.scalars(_TOMBSTONES, {"scope": origin}) if id not in listed]
        for part in chunks(unlisted[:-TOMBSTONES_KEPT][: 2 * new]):
            forgotten = delete(entries).where(_OF_ORIGIN, entries.c.article.in_(VALUES))
            db.execute(forgotten, {**part, "scope": origin})


def has_any(db: Connection, origin: str) -> bool:
    return db.execute(_ANY, {"scope": origin}).first() is not None


def copy(db: Connection, old: str, new: str) -> None:
    """Copy one origin's entries to another, which must have none."""
    rows = select(literal(new), *list(entries.c)[1:]).where(entries.c.scope == old)
    db.execute(insert(entries).from_select(list(entries.c), rows))


def remove(db: Connection, origin: str) -> None:
    db.execute(delete(entries).where(entries.c.scope == origin))


def _digest(entry: Entry) -> int:
    return fingerprint(entry.key, entry.link, entry.uncleaned or entry.article)


def _signature(entry: Entry) -> Signature:
    article = entry.uncleaned or entry.article
    text, published = dedup.text_of(article), dedup.date_of(article)
    return dedup.signature_of(entry.key, article.url, text, published)


def _candidates(
    db: Connection, origin: str, wanted: dict[int, Signature]
) -> dict[int, list[StoredEntry]]:
    """For each entry, the stored entries that share its key, link, title or text."""
    sharing = defaultdict[tuple[str, object], dict[StoredEntry, None]](dict)
    every = list(wanted.values())
    for start in range(0, len(every), CHUNK_SIZE):
        part = every[start : start + CHUNK_SIZE]
        hashes = {name: list({getattr(t, name) for t in part} - {None}) for name in _HASHES}
        for article, *columns in db.execute(_SHARING, {"scope": origin, **hashes}):
            known = StoredEntry(article, Signature(*columns))
            for name, value in zip(_HASHES, known.signature, strict=False):
                sharing[name, value][known] = None
    found = {}
    for index, signature in wanted.items():
        groups = {
            n: sharing[n, v] for n, v in zip(_HASHES, signature, strict=False) if v is not None
        }
        distinctive = (g for name, g in groups.items() if name == "key" or len(g) <= MOST_SHARING)
        found[index] = list(dict.fromkeys(known for group in distinctive for known in group))
    return found


def _texts(db: Connection, origin: str, ids: set[str]) -> dict[str, ItemText]:
    """The articles' titles and texts, as last received from this origin."""
    query = select(*articles.c["id", "title", "summary", "body"]).where(ID_IN_VALUES)
    given = {row.id: row._asdict() for row in rows_for(db, query, ids)}
    for id, by_origin in versions.of(db, given).items():
        given[id] = by_origin.get(origin, given[id])
    return {id: ItemText.of(row["title"], row["summary"], row["body"]) for id, row in given.items()}
