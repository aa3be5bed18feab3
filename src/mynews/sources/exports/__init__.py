"""Subscriptions, reads and stars exported from another feed reader."""

from mynews.sources.exports.export_file import read_export, unpacked_size
from mynews.sources.exports.history import Export, ExportedArticle
from mynews.sources.exports.miniflux import count_miniflux, fetch_miniflux

__all__ = [
    "Export",
    "ExportedArticle",
    "count_miniflux",
    "fetch_miniflux",
    "read_export",
    "unpacked_size",
]
