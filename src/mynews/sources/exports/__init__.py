"""Subscriptions, reads and stars brought from another feed reader."""

from mynews.sources.exports.archives import read_export
from mynews.sources.exports.history import Export, Saved
from mynews.sources.exports.miniflux import fetch_miniflux

__all__ = ["Export", "Saved", "fetch_miniflux", "read_export"]
