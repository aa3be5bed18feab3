"""The tables. Times are seconds since 1970 in UTC. A change here needs a migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

from mynews.domain.experiments import REQUEST_PREFIX
from mynews.store.media_column import MediaList

metadata = MetaData()

# SQLite numbers rows only through a column declared INTEGER, which there holds 64 bits.
Serial = BigInteger().with_variant(Integer(), "sqlite")

meta = Table(
    "meta",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

_IS_MERGE = text("kind = 'merge'")
_MERGED = text("merged IS NOT NULL")

# Every change, event and action, in commit order. All learned state is derived from this.
log = Table(
    "log",
    metadata,
    Column("number", Serial, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("type", Text),
    Column("user", Text),
    Column("target", Text),
    Column("at", Double),
    Column("weight", Double),
    Column("request_id", Text),
    Column("position", BigInteger),
    Column("detail", Text),  # an event's own id, or an action's detail
    Column("fingerprint", BigInteger),  # the same for every delivery of one event
    Column("placement", Text),
    Column("dwell", Double),
    Column("merged", BigInteger),  # the merge entry that took it from a visitor; see `visitors`
    Index("log_by_merge", "merged", sqlite_where=_MERGED, postgresql_where=_MERGED),
    Index("log_merges", "target", sqlite_where=_IS_MERGE, postgresql_where=_IS_MERGE),
    Index("log_by_user", "user", "number"),
    Index("log_once", "user", "fingerprint", unique=True),
)

# What was learned from the log up to `position`: the shared state under "", then each reader's.
states = Table(
    "states",
    metadata,
    Column("user", Text, primary_key=True),
    Column("position", BigInteger, nullable=False),
    Column("version", Integer, primary_key=True),  # of the model
    Column("checksum", BigInteger, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

# Long columns come last, so that reading the short ones does not have to skip over them.
articles = Table(
    "articles",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("public", Boolean, nullable=False),  # else only its feeds' subscribers see it
    Column("time", Double, nullable=False),  # the time used for ranking and sorting
    Column("published", Double),
    Column("arrived", Double, nullable=False),
    Column("logged", BigInteger, nullable=False),  # the log's number for its arrival
    Column("analysed", BigInteger),  # and for its first analysis
    Column("pending", Boolean, nullable=False),  # its present text awaits analysis
    Column("origin", Text, nullable=False),  # the source of its main text; see `origins`
    Column("link", BigInteger),  # a hash of its link, for matching it in other feeds
    Column("story", Text, nullable=False),
    Column("original", Text, nullable=False),
    Column("category", Text, nullable=False),
    Column("given_category", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("vector", LargeBinary),
    Column("url", Text, nullable=False),
    Column("image", Text, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("extra", JSON(none_as_null=True)),
    Column("summary", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("html", Text, nullable=False),
    # These are short, but a migration can add columns only at the end.
    Column("format", Text, nullable=False, server_default=""),
    Column("language", Text, nullable=False, server_default=""),
    Column("url_section", Text, nullable=False, server_default=""),
    Column("subjects", LargeBinary),
    Column("thread", Text, nullable=False, server_default=""),
    Column("former_groups", JSON(none_as_null=True)),  # see `regrouping`
    Column("author", Text, nullable=False, server_default=""),
    Column("comments", Text, nullable=False, server_default=""),
    Column("media", MediaList, nullable=False, server_default=""),
    Column("delivered", Double, nullable=False, server_default="0"),  # see `deliveries`
    # Two covering indexes, so that list queries need not read the long rows.
    Index("articles_by_time", "time", "number", "arrived", "public", "id"),
    Index("articles_by_id", "id", "time", "arrived", "number"),
    Index("articles_public", "public", "id"),
    Index("articles_by_delivery", "public", "delivered", "time", "number"),
    Index("articles_by_link", "link"),
    Index("articles_by_story", "story"),
    Index("articles_by_thread", "thread"),
    Index("articles_by_analysis", "analysed"),
    Index("articles_pending", "pending", "time"),
    sqlite_autoincrement=True,  # phone clients keep numbers, so none is ever used again
)

# Editors' overrides. A row outlives its article, so that sending the article again undoes nothing.
overrides = Table(
    "overrides",
    metadata,
    Column("article", Text, primary_key=True),
    Column("action", Text, primary_key=True),
    Column("number", BigInteger, nullable=False),  # of its entry in the log
    Column("created", Double, nullable=False),
    Column("until", Double),
    Column("position", Integer),
    Column("factor", Double),
    Index("overrides_by_number", "number"),
    sqlite_with_rowid=False,
)

# The queue of articles whose current text is not yet in the full-text index.
unindexed = Table(
    "unindexed",
    metadata,
    Column("number", Serial, primary_key=True, autoincrement=False),
)

# An article's other texts: another feed's version, or its page as fetched for one reader.
texts = Table(
    "texts",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("article", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("hidden", Boolean, nullable=False, server_default="0"),  # the feed's text is preferred
    Column("problem", Text, nullable=False, server_default=""),  # why fetching the page failed
    Column("published", Double),
    Column("source", Text, nullable=False, server_default=""),
    Column("title", Text, nullable=False, server_default=""),
    Column("url", Text, nullable=False, server_default=""),
    Column("image", Text, nullable=False, server_default=""),
    Column("summary", Text, nullable=False, server_default=""),
    Column("body", Text, nullable=False),
    Column("html", Text, nullable=False),
    Column("author", Text, nullable=False, server_default=""),
    Column("comments", Text, nullable=False, server_default=""),
    Column("media", MediaList, nullable=False, server_default=""),
    Index("texts_by_article", "article", "origin", unique=True),
    Index("texts_by_origin", "origin"),
    sqlite_autoincrement=True,
)

# A feed's address and polling state, shared by its subscribers. Readers never see its id.
feeds = Table(
    "feeds",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("url", Text, nullable=False, unique=True),
    Column("host", Text, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("title", Text, nullable=False, server_default=""),
    Column("site_url", Text, nullable=False, server_default=""),
    Column("etag", Text, nullable=False, server_default=""),
    Column("last_modified", Text, nullable=False, server_default=""),
    Column("digest", BigInteger),  # of the last body that was stored
    Column("interval", Double),
    Column("due", Double),  # null after the server answers 410 Gone
    Column("paused_until", Double, nullable=False, server_default="0"),
    Column("succeeded", Double),
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("error", Text, nullable=False, server_default=""),
    Column("quiet", Boolean, nullable=False, server_default="0"),  # it posts every few days or less
    Column("polled", Double, nullable=False, server_default="0"),  # whatever the outcome
    Column("ttl", Double, nullable=False, server_default="0"),  # the feed's minimum poll interval
    Column("lease", Text, nullable=False, server_default=""),  # of the refresh that has claimed it
    sqlite_autoincrement=True,
)

# The items seen in a feed or saved feed, whose origin is in `scope`, with a row for each title
# that one has had. A row outlives its article, as a tombstone, until `entries.trim` takes it.
entries = Table(
    "entries",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("article", Text, primary_key=True),
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("title", BigInteger, primary_key=True),  # 0 if nothing but the key is known
    Column("digest", BigInteger),  # of the whole item, in its latest form only
    Column("link", BigInteger),
    Column("text", BigInteger),
    Column("published", Double),
    sqlite_with_rowid=False,
)

subscriptions = Table(
    "subscriptions",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("user", Text, nullable=False),
    Column("number", BigInteger, nullable=False),  # the feed's id in the reader's pages and apps
    Column("feed", BigInteger, nullable=False),
    Column("active", Boolean, nullable=False),  # false once they have stopped following it
    Column("title", Text, nullable=False),  # the reader's own name for it, if any
    Column("folders", JSON, nullable=False),
    Column("since", Double, nullable=False),
    Column("started", Double),  # the first successful poll after `since`
    Column("never_miss", Boolean, nullable=False),
    Column("full_text", Boolean, nullable=False),
    Index("subscriptions_by_user", "user", "number", unique=True),
    Index("subscriptions_by_feed", "feed", "user", unique=True),
    sqlite_autoincrement=True,  # the log names ids, so none is ever used again
)

# Addresses that a reader's feed has moved from.
aliases = Table(
    "aliases",
    metadata,
    Column("user", Text, primary_key=True),
    Column("url", Text, primary_key=True),
    Column("subscription", BigInteger, nullable=False),
)

# The articles that each subscription has received: those that its feed listed while it was active.
postings = Table(
    "postings",
    metadata,
    Column("subscription", BigInteger, primary_key=True, autoincrement=False),
    Column("article", Text, primary_key=True),
    Column("delivered", Double, nullable=False, server_default="0"),  # see `deliveries`
    Index("postings_by_article", "article", "delivered"),
    Index("postings_by_delivery", "delivered"),
    sqlite_with_rowid=False,
)

# Each reader's current read, star and rating state for an article, kept in step with the log.
_STARRED = text("starred IS NOT NULL")

marks = Table(
    "marks",
    metadata,
    Column("user", Text, primary_key=True),
    Column("article", Text, primary_key=True),
    Column("read", Double),
    Column("weight", Double),  # of the strongest read
    Column("starred", Double),
    Column("rating", Integer),  # 1 liked, -1 disliked
    Column("separated", Double),  # "not the same story"
    Column("dwell", Double),  # the longest that was reported with a read
    Index("marks_by_article", "article"),
    Index("marks_by_star", "user", "starred", sqlite_where=_STARRED, postgresql_where=_STARRED),
    sqlite_with_rowid=False,
)

accounts = Table(
    "accounts",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("user", Text, nullable=False, unique=True),
    Column("password_hash", Text, nullable=False),
    Column("preferences", JSON, nullable=False),
)

# API keys, sessions and other bearer secrets. Only their hashes are kept.
tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("user", Text),
    Column("name", Text, nullable=False),
    Column("scopes", JSON, nullable=False),
    Column("created", Double, nullable=False),
    Column("expires", Double),
    Index("tokens_by_user", "user"),
    Index("tokens_by_expiry", "expires"),
)

editions = Table(
    "editions",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("user", Text, nullable=False),
    Column("made", Double, nullable=False),
    Column("shown", Double),
    Column("request_id", Text, nullable=False),
    Column("slots", JSON, nullable=False),  # ids and reasons; the text stays with the articles
    Column("left_out", JSON(none_as_null=True)),
    Index("editions_by_user", "user", "number"),
    sqlite_autoincrement=True,  # phone clients keep ids that are made from these numbers
)

# The stories of editions that a reader's apps have been given, under the numbers that they hold.
edition_entries = Table(
    "edition_entries",
    metadata,
    Column("user", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("article", Text, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("made", Double, nullable=False),  # its edition's time
    Column("delivered", Double, nullable=False),
    Column("starred", Double),  # when its article was last starred through this entry
    sqlite_with_rowid=False,
)

# A reader's imported articles by link, for matching them when a feed has the same article.
imports = Table(
    "imports",
    metadata,
    Column("url", Text, primary_key=True),
    Column("user", Text, primary_key=True),
    Column("article", Text, nullable=False),
    sqlite_with_rowid=False,
)

# Each reader's latest import, which runs in the background.
import_jobs = Table(
    "import_jobs",
    metadata,
    Column("user", Text, primary_key=True),
    Column("lease", Text, nullable=False),  # held by the process that runs it
    Column("done", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("outcome", JSON(none_as_null=True)),  # null until it ends
)

# Where a reader's editions are mailed, and how far that has got.
recipients = Table(
    "recipients",
    metadata,
    Column("user", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Column("key", Text, nullable=False, unique=True),  # the secret in its unsubscribe link
    Column("served", Double),  # no mail is owed for times up to this; null until it is confirmed
    Column("edition", BigInteger, nullable=False),  # the number of the last one served
    Column("attempts", Integer, nullable=False),
    Column("retry", Double, nullable=False),
    Column("sent", Double),
    Column("problem", Text, nullable=False),
)

# The IMAP folder that a reader's newsletters come from, and how far it has been read.
mailboxes = Table(
    "mailboxes",
    metadata,
    Column("user", Text, primary_key=True),
    Column("key", Text, nullable=False),  # new at each change, which ends a check that is under way
    Column("host", Text, nullable=False),
    Column("port", Integer, nullable=False),
    Column("security", Text, nullable=False),
    Column("login", Text, nullable=False),
    Column("password", Text, nullable=False),  # empty in a backup
    Column("folder", Text, nullable=False),
    Column("validity", BigInteger),  # the folder's UIDVALIDITY
    Column("last_uid", BigInteger, nullable=False),
    Column("failed_uid", BigInteger, nullable=False),  # the message on which the last check failed
    Column("due", Double, nullable=False),
    Column("succeeded", Double),
    Column("failures", Integer, nullable=False),
    Column("problem", Text, nullable=False),
    Column("skipped", JSON, nullable=False),  # why each of the latest unreadable messages was
)

# For each erasure, the numbers that the user's first log entry and account had.
erasures = Table(
    "erasures",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("entry", BigInteger),
    Column("account", BigInteger),
)

# A running job. Its process renews the lease until the job ends or the process dies.
leases = Table(
    "leases",
    metadata,
    Column("id", Text, primary_key=True),
    Column("purpose", Text, nullable=False),
    Column("renewed", Double, nullable=False),
)

# The sign bits of each article's vector, for semantic search. The full-text table differs between
# the databases, so the dialect creates it.
signs = Table(
    "signs",
    metadata,
    Column("turn", Serial, primary_key=True),  # a sequence number, which grows with each analysis
    Column("number", BigInteger, nullable=False, unique=True),
    Column("bits", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

experiments = Table(
    "experiments",
    metadata,
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("variants", JSON, nullable=False),
    Column("started", Double, nullable=False),
    Column("stopped", Double),
    Index("experiments_by_stop", "stopped"),
)

# Each user's counts in an experiment, kept in step with the log. `unit` stands for the id that was
# assigned, so a visitor who is merged into another user stays in the variant that served them.
experiment_counts = Table(
    "experiment_counts",
    metadata,
    Column("experiment", Text, primary_key=True),  # its key
    Column("variant", Integer, primary_key=True, autoincrement=False),
    Column("unit", BigInteger, primary_key=True, autoincrement=False),
    Column("placement", Text, primary_key=True),
    Column("user", Text, nullable=False),
    Column("impressions", BigInteger, nullable=False),
    Column("clicks", BigInteger, nullable=False),
    Index("experiment_counts_by_user", "user"),
    sqlite_with_rowid=False,
)

# A query uses the partial index only if it has this very condition.
IN_EXPERIMENT = text(f"substr(request_id, 1, {len(REQUEST_PREFIX)}) = '{REQUEST_PREFIX}'")
Index(
    "log_by_experiment_list",
    log.c.request_id,
    sqlite_where=IN_EXPERIMENT,
    postgresql_where=IN_EXPERIMENT,
)
