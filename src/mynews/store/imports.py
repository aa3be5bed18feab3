"""The links of imported articles, and replacing an import when a feed has the same article."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, exists, select

from mynews.domain.times import Seconds
from mynews.store import articles as stored_articles
from mynews.store import dedup, full_texts, origins, transfers
from mynews.store.articles import ID_IN_VALUES
from mynews.store.database import rows_for
from mynews.store.dialects import dialect_of
from mynews.store.full_texts import FullText
from mynews.store.tables import articles, imports
from mynews.store.visibility import offered_to

# Where many entries share a link, it identifies none of them and `link` is null.
_SAME = (imports.c.url == articles.c.url) & articles.c.link.is_not(None)
_ANY = select(exists().select_from(imports))
_IMPORTERS = select(imports.c.user).where(ID_IN_VALUES, _SAME).distinct()


def known_links(db: Connection, user: str) -> dict[str, str]:
    """By link, the articles that the user has imported before or gets from their feeds."""
    offered = select(articles.c.url, articles.c.id).where(
        articles.c.link.is_not(None), offered_to(user)
    )
    imported = select(imports.c.url, imports.c.article).where(
        imports.c.user == user, imports.c.article == articles.c.id
    )
    return dict([*db.execute(offered), *db.execute(imported)])


def save_links(db: Connection, user: str, by_link: Mapping[str, str]) -> None:
    insert = dialect_of(db).insert(imports)
    upsert = insert.on_conflict_do_update(index_elements=["url", "user"], set_=insert.excluded)
    if by_link:
        db.execute(upsert, [{"url": url, "user": user, "article": a} for url, a in by_link.items()])


def replace_copies(db: Connection, ids: Collection[str], now: Seconds) -> None:
    """Replace any user's imported copies of these newly arrived articles, keeping the marks."""
    if ids and db.scalar(_ANY):
        for user in sorted({user for (user,) in rows_for(db, _IMPORTERS, ids)}):
            _replace_for_user(db, user, ids, now)


def _replace_for_user(db: Connection, user: str, ids: Collection[str], now: Seconds) -> None:
    copy = articles.alias()
    query = select(copy.c.id, articles.c.id).where(ID_IN_VALUES, _SAME, imports.c.user == user)
    query = query.where(offered_to(user), copy.c.id == imports.c.article)
    pairs = rows_for(db, query.where(copy.c.origin == origins.of_user(user)), ids)
    found = stored_articles.find_visible(db, user, {id for pair in pairs for id in pair})
    replacements = {
        old: new for old, new in pairs if dedup.same_with_one_link(found[old], found[new])
    }
    transfers.move_marks(db, user, replacements, now)
    for imported, replacement in ((found[old], found[new]) for old, new in replacements.items()):
        if len(imported.html) > len(replacement.html):
            full_texts.put(
                db, user, replacement.id, FullText(imported.html, imported.body or imported.summary)
            )
    stored_articles.remove(db, replacements)
    save_links(db, user, {found[id].url: id for id in replacements.values()})
