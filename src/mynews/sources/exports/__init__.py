"""Subscriptions, reads and stars brought from another feed reader."""

from mynews.sources.exports.archives import read_export, unpacked_size
from mynews.sources.exports.history import Export, Saved
from mynews.sources.exports.miniflux import count_miniflux, fetch_miniflux

__all__ = ["Export", "Saved", "count_miniflux", "fetch_miniflux", "read_export", "unpacked_size"]
