"""Format 2: each reader has their own postings and feed numbers, and each feed its own text.

It also removes what format 1 kept of erased readers: their folders' names among articles' tags, and
the feeds that only they followed.
"""

import time
from html import unescape
from typing import Any

import nh3
import sqlalchemy as sa
from alembic import op

from mynews.store.dedup import ItemText, signature_of
from mynews.store.dialects import dialect_of
from mynews.store.search_text import searchable

revision = "2"
down_revision = "1"

Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
PAGE = 2_000
REPLACED = ("subscriptions", "postings", "aliases", "entries")


def upgrade() -> None:
    for index in ("subscriptions_by_feed", "postings_by_article"):
        op.drop_index(index)
    for name in REPLACED:
        op.rename_table(name, f"old_{name}")
    _create_tables()
    _change_feeds()
    _copy_subscriptions()
    _copy_entries()
    _remove_what_erased_readers_left()
    _copy_full_texts()
    for name in (*(f"old_{name}" for name in REPLACED), "full_texts"):
        op.drop_table(name)
    op.drop_column("feeds", "started")
    # This has the file rewritten, as after erasing an account.
    op.execute("INSERT INTO erasures (account) SELECT 0 FROM log LIMIT 1")
    op.execute("INSERT INTO unindexed SELECT number FROM articles WHERE pending")
    op.execute("DELETE FROM states")  # they name feeds, and are learned again from the log
    _read_clock()
    _expire_uncalibrated_vectors()
    dialect_of(op.get_bind()).scrub_words(op.get_bind())


def _run(sql: str, **parameters: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(sql), parameters)


def _text(name: str, default: str | None = None) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), nullable=False, server_default=default)


def _create_tables() -> None:
    op.create_table(
        "subscriptions",
        sa.Column("id", Serial, primary_key=True),
        _text("user"),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("feed", sa.BigInteger(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        _text("title"),
        sa.Column("folders", sa.JSON(), nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
        sa.Column("started", sa.Double()),
        sa.Column("never_miss", sa.Boolean(), nullable=False),
        sa.Column("full_text", sa.Boolean(), nullable=False),
        sa.Index("subscriptions_by_user", "user", "number", unique=True),
        sa.Index("subscriptions_by_feed", "feed", "user", unique=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "postings",
        sa.Column("subscription", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("article", sa.Text(), primary_key=True),
        sa.Index("postings_by_article", "article"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "aliases",
        sa.Column("user", sa.Text(), primary_key=True),
        sa.Column("url", sa.Text(), primary_key=True),
        sa.Column("subscription", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "entries",
        sa.Column("scope", sa.Text(), primary_key=True),
        sa.Column("article", sa.Text(), primary_key=True),
        *(sa.Column(name, sa.BigInteger(), primary_key=True) for name in ("key", "title")),
        *(sa.Column(name, sa.BigInteger()) for name in ("digest", "link", "text")),
        sa.Column("published", sa.Double()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "texts",
        sa.Column("number", Serial, primary_key=True),
        *map(_text, ("article", "origin")),
        sa.Column("hidden", sa.Boolean(), nullable=False, server_default="0"),
        sa.Column("published", sa.Double()),
        *(_text(name, "") for name in ("problem", "source", "title", "url", "image", "summary")),
        *map(_text, ("body", "html")),
        sa.Index("texts_by_article", "article", "origin", unique=True),
        sa.Index("texts_by_origin", "origin"),
        sqlite_autoincrement=True,
    )
    op.create_table("unindexed", sa.Column("number", Serial, primary_key=True, autoincrement=False))
    op.create_table(
        "import_jobs",
        sa.Column("user", sa.Text(), primary_key=True),
        _text("lease"),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("done", "total")),
        sa.Column("outcome", sa.JSON()),
    )
    op.create_table(
        "erasures",
        sa.Column("number", Serial, primary_key=True),
        *(sa.Column(name, sa.BigInteger()) for name in ("entry", "account")),
    )
    op.create_table(
        "leases",
        sa.Column("id", sa.Text(), primary_key=True),
        _text("purpose"),
        sa.Column("renewed", sa.Double(), nullable=False),
    )


def _change_feeds() -> None:
    op.execute("ALTER TABLE feeds RENAME COLUMN number TO id")
    for name in ("polled", "ttl"):
        op.add_column("feeds", sa.Column(name, sa.Double(), nullable=False, server_default="0"))
    op.add_column("feeds", _text("lease", ""))
    # The next poll reads each feed whole, which brings back its own tags and texts.
    op.execute(
        "UPDATE feeds SET etag = '', last_modified = '', digest = NULL, "
        "polled = coalesce(succeeded, 0), due = CASE WHEN due IS NOT NULL THEN 0 END"
    )


def _copy_subscriptions() -> None:
    """Each keeps its feed's number, which apps know. One that was ended is found in the log."""
    rows = _run(
        'SELECT ever."user", feeds.id, feeds.started, own.title, own.folder, own.since, '
        "own.never_miss, own.full_text FROM feeds JOIN ("
        "  SELECT \"user\", target FROM log WHERE kind = 'action' AND type = 'subscribe'"
        '  UNION SELECT "user", CAST(feed AS TEXT) FROM old_subscriptions'
        ") AS ever ON ever.target = CAST(feeds.id AS TEXT) "
        'LEFT JOIN old_subscriptions AS own ON own."user" = ever."user" AND own.feed = feeds.id '
        "ORDER BY 2, 1"
    )
    new = [
        {"user": user, "number": feed, "feed": feed, "active": since is not None}
        | {"title": title or "", "folders": _folders(folder or ""), "since": since or 0}
        | {"started": started, "never_miss": bool(never_miss), "full_text": bool(full_text)}
        for user, feed, started, title, folder, since, never_miss, full_text in rows.all()
    ]
    op.bulk_insert(sa.Table("subscriptions", sa.MetaData(), autoload_with=op.get_bind()), new)
    op.execute(
        "INSERT INTO postings SELECT own.id, old.article "
        "FROM old_postings AS old JOIN subscriptions AS own ON own.feed = old.feed"
    )
    op.execute(
        'INSERT INTO aliases SELECT own."user", old.url, own.id '
        "FROM old_aliases AS old JOIN subscriptions AS own ON own.feed = old.feed"
    )
    op.execute(
        "UPDATE log SET target = coalesce(("
        '  SELECT CAST(own.id AS TEXT) FROM subscriptions AS own WHERE own."user" = log."user"'
        "  AND CAST(own.feed AS TEXT) = log.target"
        "), '0') WHERE kind = 'action' AND type IN ('subscribe', 'unsubscribe')"
    )


def _folders(folder: str) -> list[str]:
    """An imported name had kept the spaces around its slashes, which a typed one loses."""
    path = "/".join(filter(None, map(str.strip, folder.split("/"))))
    return [path] if path else []


def _remove_what_erased_readers_left() -> None:
    op.execute("DELETE FROM feeds WHERE id NOT IN (SELECT feed FROM subscriptions)")
    gone = "{0} LIKE 'feed:%' AND {0} NOT IN (SELECT 'feed:' || id FROM feeds)"
    _run(f"DELETE FROM entries WHERE {gone.format('scope')}")
    orphaned = gone.format("origin")
    unreached = (
        f"SELECT number FROM articles WHERE {orphaned} AND NOT public "
        "AND id NOT IN (SELECT article FROM postings) AND id NOT IN (SELECT article FROM marks)"
    )
    _run(f"DELETE FROM words WHERE rowid IN (SELECT number FROM articles WHERE {orphaned})")
    _run(f"DELETE FROM signs WHERE number IN ({unreached})")
    _run(f"DELETE FROM articles WHERE number IN ({unreached})")
    _run("DELETE FROM full_texts WHERE article NOT IN (SELECT id FROM articles)")
    # An article that another feed carries passes to that feed, and takes its name.
    heir = (
        "FROM postings JOIN subscriptions AS own ON own.id = postings.subscription "
        "JOIN feeds ON feeds.id = own.feed WHERE postings.article = articles.id "
        "ORDER BY feeds.id LIMIT 1"
    )
    _run(
        f"UPDATE articles SET source = coalesce((SELECT feeds.title {heir}), ''), "
        f"origin = coalesce((SELECT 'feed:' || feeds.id {heir}), ''), tags = '[]', pending = TRUE "
        f"WHERE {orphaned}"
    )
    # Folders' names cannot be told from a feed's own tags. With several readers, one's folder may
    # have decided the category that another sees, so those articles are analysed again.
    several = '(SELECT count(DISTINCT "user") FROM subscriptions) > 1'
    _run(
        f"UPDATE articles SET tags = '[]', pending = pending OR {several} "
        "WHERE origin LIKE 'feed:%' AND CAST(tags AS TEXT) <> '[]'"
    )


def _copy_entries() -> None:
    """An entry's traits are those of its article, if that is still here and has its text."""
    op.execute(
        "INSERT INTO entries (scope, key, article, title) "
        "SELECT scope, key, article, 0 FROM old_entries"
    )
    update = sa.text(
        "UPDATE entries SET link = :link, title = :title, text = :text, published = :published "
        "WHERE article = :id AND scope = :origin"
    )
    page = (
        "SELECT number, id, origin, url, title, summary, body, published FROM articles "
        "WHERE number > :last ORDER BY number LIMIT :size"
    )
    last = 0
    while rows := _run(page, last=last, size=PAGE).all():
        traits = [
            signature_of("", r.url, ItemText.of(r.title, r.summary, r.body), r.published)._asdict()
            | {"id": r.id, "origin": r.origin}
            for r in rows
        ]
        op.get_bind().execute(update, traits)
        last = rows[-1].number


def _copy_full_texts() -> None:
    """A fetched text that is shorter than the feed's is kept, but the feed's is shown."""
    op.execute(
        "INSERT INTO texts (article, origin, body, html) "
        "SELECT article, 'user:' || \"user\", '', html FROM full_texts"
    )
    db = op.get_bind()
    for number in _run("SELECT number FROM texts WHERE html <> '' ORDER BY 1").scalars().all():
        row = _run(
            "SELECT texts.html, articles.body, articles.summary FROM texts "
            "JOIN articles ON articles.id = texts.article WHERE texts.number = :number",
            number=number,
        ).one()
        body = " ".join(unescape(nh3.clean(row.html.replace("<", " <"), tags=set())).split())
        hidden = len(body) < len(row.body or row.summary)
        update = "UPDATE texts SET body = :body, hidden = :hidden WHERE number = :number"
        _run(update, body=body, hidden=hidden, number=number)
        words = {"number": -number, "title": "", "text": searchable(body[:50_000])}
        dialect_of(db).add_words(db, [words])


def _read_clock() -> None:
    """The trusted time starts no later than the latest article's arrival."""
    now = time.time()
    trusted = min(now, _run("SELECT max(arrived) FROM articles").scalar() or now)
    _run("INSERT INTO meta VALUES ('clock', :readings)", readings=f"{trusted} {now}")


def _expire_uncalibrated_vectors() -> None:
    """Have articles encoded again, unless their encoder is known to need no calibration."""
    method = _run("SELECT value FROM meta WHERE name = 'analysis method'").scalar()
    if method and method.partition(" with taxonomy ")[0] not in (
        "lexical",
        "Xenova/all-MiniLM-L6-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ):
        _run("UPDATE meta SET value = 'uncalibrated' WHERE name = 'analysis method'")
