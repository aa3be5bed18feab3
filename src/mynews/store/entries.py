"""Every item that a feed has listed, by which an item of a later poll is recognised."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, literal, or_, select, update

from mynews.domain.feeds import Entry
from mynews.store import identity, versions
from mynews.store.articles import AMONG
from mynews.store.database import PARAMETERS, VALUES, rows_for
from mynews.store.hashes import fingerprint
from mynews.store.identity import Traits, Wording
from mynews.store.tables import articles, entries

MOST_SHARING = 20
"""A link, title or text that more entries have than this picks none of them out."""

_HASHES = ("key", "link", "title", "text")
_OF_SCOPE = entries.c.scope == bindparam("scope")
_ANY = select(entries.c.key).where(_OF_SCOPE).limit(1)
_UNCHANGED = select(entries.c.digest, entries.c.article).where(
    _OF_SCOPE, entries.c.digest.in_(VALUES)
)
_SHARING = select(entries.c.article, *entries.c[Traits._fields]).where(
    _OF_SCOPE, or_(*(entries.c[name].in_(bindparam(name, expanding=True)) for name in _HASHES))
)
_OF_ARTICLE = (entries.c.scope == bindparam("in_scope")) & (entries.c.article == bindparam("id"))
_FORGET = delete(entries).where(
    _OF_ARTICLE, (entries.c.title == bindparam("new_title")) | (entries.c.title == 0)
)
_OUTDATE = update(entries).where(_OF_ARTICLE).values(digest=None)


class Known(NamedTuple):
    article: str
    traits: Traits


class Recognised(NamedTuple):
    """What is known of a poll's entries, each given by its place in the poll."""

    unchanged: dict[int, str]
    edited: dict[int, str]
    """Both give the ids of their articles."""
    rows: dict[int, dict[str, object]]
    """What to `remember` of those that are new or edited."""
    others: set[str]
    """Articles that the feed has listed as other items, so that no new item can be one of them."""


def recognise(db: Connection, scope: str, given: Sequence[Entry]) -> Recognised:
    digests = list(map(_digest, given))
    by_digest = {row.digest: row.article for row in rows_for(db, _UNCHANGED, digests, scope=scope)}
    unchanged = {place: by_digest[d] for place, d in enumerate(digests) if d in by_digest}
    rest = {place: _traits(entry) for place, entry in enumerate(given) if place not in unchanged}
    candidates = _candidates(db, scope, rest) if unchanged or has_any(db, scope) else {}
    listed = {known.article for group in candidates.values() for known in group}
    taken = set(unchanged.values())
    wordings = _wordings(db, scope, listed - taken)

    pairs = []
    for place, group in candidates.items():
        wording = identity.wording_of(given[place].article)
        for known in (known for known in group if known.article not in taken):
            was = wordings.get(known.article)
            if likeness := identity.in_one_feed(known.traits, rest[place], was, wording):
                pairs.append((likeness, known.traits.published or 0, -place, known))
    edited: dict[int, str] = {}
    for *_, place, known in sorted(pairs, key=lambda pair: pair[:3], reverse=True):
        if -place not in edited and known.article not in taken:
            edited[-place] = known.article
            taken.add(known.article)
    rows = {place: traits._asdict() | {"digest": digests[place]} for place, traits in rest.items()}
    return Recognised(unchanged, edited, rows, listed | taken)


def remember(db: Connection, scope: str, recognised: Recognised, ids: dict[int, str]) -> None:
    """An earlier headline is remembered too, in case an older copy of the feed is read again."""
    rows = recognised.rows
    if edited := recognised.edited:
        old = [{"in_scope": scope, "id": id} for id in edited.values()]
        db.execute(_OUTDATE, old)
        db.execute(
            _FORGET, [o | {"new_title": rows[p]["title"]} for o, p in zip(old, edited, strict=True)]
        )
    if rows:
        db.execute(
            insert(entries), [r | {"scope": scope, "article": ids[p]} for p, r in rows.items()]
        )


def has_any(db: Connection, scope: str) -> bool:
    return db.execute(_ANY, {"scope": scope}).first() is not None


def copy(db: Connection, old: str, new: str) -> None:
    """Give a scope that has no entries those of another."""
    rows = select(literal(new), *list(entries.c)[1:]).where(entries.c.scope == old)
    db.execute(insert(entries).from_select(list(entries.c), rows))


def remove(db: Connection, scope: str) -> None:
    db.execute(delete(entries).where(entries.c.scope == scope))


def _digest(entry: Entry) -> int:
    return fingerprint(entry.key, entry.link, entry.article)


def _traits(entry: Entry) -> Traits:
    article = entry.article
    wording, published = identity.wording_of(article), identity.date_of(article)
    return identity.traits_of(entry.key, article.url, wording, published)


def _candidates(db: Connection, scope: str, wanted: dict[int, Traits]) -> dict[int, list[Known]]:
    """For each entry, the known ones with its key, link, title or text."""
    sharing = defaultdict[tuple[str, object], dict[Known, None]](dict)
    every = list(wanted.values())
    for start in range(0, len(every), PARAMETERS):
        part = every[start : start + PARAMETERS]
        hashes = {name: list({getattr(t, name) for t in part} - {None}) for name in _HASHES}
        for article, *columns in db.execute(_SHARING, {"scope": scope, **hashes}):
            known = Known(article, Traits(*columns))
            for name, value in zip(_HASHES, known.traits, strict=False):
                sharing[name, value][known] = None
    found = {}
    for place, traits in wanted.items():
        groups = {n: sharing[n, v] for n, v in zip(_HASHES, traits, strict=False) if v is not None}
        telling = (g for name, g in groups.items() if name == "key" or len(g) <= MOST_SHARING)
        found[place] = list(dict.fromkeys(known for group in telling for known in group))
    return found


def _wordings(db: Connection, scope: str, ids: set[str]) -> dict[str, Wording]:
    """The articles' wording as this scope last gave it."""
    query = select(*articles.c["id", "title", "summary", "body"]).where(AMONG)
    given = {row.id: row._asdict() for row in rows_for(db, query, ids)}
    for id, by_origin in versions.of(db, given).items():
        given[id] = by_origin.get(scope, given[id])
    return {id: Wording.of(row["title"], row["summary"], row["body"]) for id, row in given.items()}
