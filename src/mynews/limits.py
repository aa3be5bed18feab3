"""Limits on input, each well above what real use needs. See docs/settings.md."""

MEGABYTE = 1024 * 1024

FEED_BYTES = 32 * MEGABYTE
"""One feed, page or OPML file, after decompression."""

FILE_BYTES = 512 * MEGABYTE
"""One file of records, which is read whole so that a fault in it changes nothing."""

BACKFILL_BYTES = 16 * 1024 * MEGABYTE
"""A file of events that is streamed. One line or JSON value in it is held to `FILE_BYTES`."""

LOG_EVENTS = 30_000_000
"""Events in a log that is replayed, which is held in memory. MIND-small has under a third."""

PREDICTED_EVENTS = 500_000_000
"""Articles in the lists and dated histories of a leaderboard's test set."""

EXPORT_BYTES = 256 * MEGABYTE
"""Another reader's export, after decompression."""

REQUEST_BYTES = 64 * MEGABYTE
"""One HTTP request body."""

NESTING = 200
"""Depth of XML elements or JSON values."""

XML_TAGS = 1_000_000
"""In one document. Each costs a hundred times its own few bytes in memory."""

XML_NAMESPACES = 200
"""In scope at one element. Serialising an element repeats them all, in quadratic time."""

REPAIRED_PIECES = 250_000
"""Tags and attributes in malformed XML. Repairing it is much slower than parsing."""

FEED_ITEMS = 20_000
"""In one feed. A daily podcast's whole archive has a few thousand."""

MINIFLUX_ENTRIES = 250_000

FETCH_SECONDS = 30.0
"""One fetch, with its redirects."""

REDIRECTS = 10

PARSE_SECONDS = 60.0
"""Parsing one fetched feed or page, without its wait for a free worker."""

HTML_CHARACTERS = 8_000_000
"""One article's or page's HTML, without its inline images."""

HTML_TAGS = 100_000

TAG_ATTRIBUTES = 1_000

ARTICLE_CHARACTERS = 1_000_000
"""An article's title, summary and body together."""

NAME_CHARACTERS = 256
"""An id, a user's name, a category or a source."""

PLACEMENT_CHARACTERS = 64

DWELL_SECONDS = 7 * 24 * 3600
"""A tab may be left open for days."""

LINK_CHARACTERS = 8_192
"""An article's or image's address."""

ARTICLE_MEDIA = 100
"""Files that come with one article."""

DESCRIPTION_CHARACTERS = 2_000
"""An article's authors, or the description of one of its files."""

FEED_ADDRESS_CHARACTERS = 2_000
"""PostgreSQL cannot index much more."""

MESSAGE_BYTES = 16 * MEGABYTE
"""One newsletter, with its attachments."""

MESSAGE_PARTS = 1_000

MAIL_ADDRESS_CHARACTERS = 254
"""The most that SMTP carries."""

MAIL_REPLY_SECONDS = 30.0

MAIL_SESSION_SECONDS = 300.0
"""One connection to a mail server, however steadily it answers."""

BATCH = 1_000
"""Articles or events in one API request."""

TOKEN_SECONDS = 24 * 3600
"""A browser token's lifetime. The limits that follow are on requests with such a token."""

TOKEN_REQUEST_BYTES = 64 * 1024

TOKEN_LIST = 100

TOKEN_EVENTS_AN_HOUR = 2_000
"""For one user, however many tokens they have."""

TOKEN_REPEATS = 10
"""Impressions, or reads, of one article by one user in an hour."""

TOKEN_VOTE_REPEATS = 2
"""The same for stars, likes or dislikes."""

CONDITIONS = 100
CONDITION_KEYS = 20
"""In one list's `where`, and again in its `where_not`."""

PROMOTED = 1_000
"""Articles that are pinned or boosted at one time."""

BOOST_FACTOR = 1_000_000

KEPT_ARTICLES = 200
"""Kept by a browser for reading offline."""

STARS_IN_FEED = 200

IDS = 10_000
"""Ids in one request for a list: those to rank, to leave out, or that a visitor has read."""

EXPERIMENT_NAME_CHARACTERS = 64

VARIANTS = 10
"""In one experiment."""

SMALLEST_SHARE = 0.001
"""Of an experiment's users, for one variant."""

PLACEMENTS_IN_RESULTS = 20
"""Those with the most users. The others count only in the totals."""
