"""The mail that MyNews sends, and the pages that its links open."""
