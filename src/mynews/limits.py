"""The stated limits on input. Each is well above what real users bring."""

MEGABYTE = 1024 * 1024

FEED_BYTES = 32 * MEGABYTE
"""One feed, page or OPML file, after decompression."""

REQUEST_BYTES = 64 * MEGABYTE
"""One HTTP request body."""

NESTING = 200
"""Depth of XML elements or JSON values."""

ARTICLE_CHARACTERS = 1_000_000
"""An article's title, summary and body together."""

NAME_CHARACTERS = 256
"""An id, a user's name, a category or a source."""

BATCH = 1_000
"""Articles or events in one API request."""
