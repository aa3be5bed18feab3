"""Applying a reader's "never" rules and mutes to an edition that was made before them."""

from dataclasses import replace
from datetime import datetime

from mynews.service import articles
from mynews.service.install import Install
from mynews.service.reading.editions import Edition


def applied_to(install: Install, user: str, edition: Edition, at: datetime) -> Edition:
    """The edition without excluded other coverage. Its leads stay, since it is a fixed list."""
    coverage = [other.id for item in edition.items for other in item.also]
    hidden = articles.ruled_out(install, user, coverage, at)
    items = (
        replace(item, also=tuple(other for other in item.also if other.id not in hidden))
        for item in edition.items
    )
    return replace(edition, items=tuple(items)) if hidden else edition
