"""Applying a reader's "never" rules and mutes to the lists that the engine does not rank."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from mynews.domain.articles import Article
from mynews.service import articles
from mynews.service.install import Install
from mynews.service.reading.editions import Edition
from mynews.store import rules


class Timeline(NamedTuple):
    reports: list[Article]
    hidden: int


def ruled_out(install: Install, user: str, ids: Collection[str], at: datetime) -> set[str]:
    """Those of the articles that the reader's rules and mutes exclude."""
    if not ids:
        return set()
    # Most readers exclude nothing, and their pages need not wait for the engine.
    with install.database.read() as db:
        if not rules.ever_excluded(db, user):
            return set()
    return install.learner.ask(lambda engine: engine.ruled_out(user, list(ids), at.timestamp()))


def applied_to(install: Install, user: str, edition: Edition, at: datetime) -> Edition:
    """The edition without excluded other coverage. Its leads stay, since it is a fixed list."""
    coverage = [other.id for item in edition.items for other in item.also]
    hidden = ruled_out(install, user, coverage, at)
    items = (
        replace(item, also=tuple(other for other in item.also if other.id not in hidden))
        for item in edition.items
    )
    return replace(edition, items=tuple(items)) if hidden else edition


def timeline(install: Install, user: str, id: str, at: datetime) -> Timeline:
    """The article's story without excluded reports. The article itself is never hidden."""
    reports = articles.timeline(install, user, id)
    hidden = ruled_out(install, user, [report.id for report in reports if report.id != id], at)
    return Timeline([report for report in reports if report.id not in hidden], len(hidden))
