"""Fetching from the web: conditional, polite, bounded, and kept out of the private network."""

from mynews.sources.fetch.errors import FetchError
from mynews.sources.fetch.fetcher import Fetched, Fetcher

__all__ = ["FetchError", "Fetched", "Fetcher"]
