"""The HTTP client, with conditional requests, per-host and size limits, and SSRF protection."""

from mynews.sources.fetch.errors import FetchError
from mynews.sources.fetch.fetcher import Fetched, Fetcher

__all__ = ["FetchError", "Fetched", "Fetcher"]
