"""Briefs for a reader, from the reports that they may see."""

from collections.abc import Collection, Container, Sequence
from datetime import datetime

from mynews.domain.articles import Article, Item, Sentence
from mynews.engine.briefs.selection import brief
from mynews.service import articles
from mynews.service.install import Install
from mynews.service.learning.article_cache import ArticleCache
from mynews.store import briefs, marks

Brief = tuple[Sentence, ...]

READS_COMPARED = 30
"""A sentence is compared with this many of the latest reports that were read in its thread."""


def of_article(install: Install, user: str, id: str, at: datetime) -> Brief:
    """The brief of an article's story. Having opened this one article makes nothing less new."""
    others = [report for report in articles.timeline(install, user, id) if report.id != id]
    reports = _quotable(install, user, [[articles.article(install, user, id), *others[::-1]]], at)
    read = _read_of_each(install, user, reports, at)
    return brief(reports[0], [report for report in read[0] if report.id != id])


def of_stories(
    install: Install, user: str, stories: Sequence[Sequence[Article]], at: datetime
) -> list[Brief]:
    """A brief for each story, given as reports that were loaded for this reader, the lead first."""
    quotable = _quotable(install, user, stories, at)
    return list(map(brief, quotable, _read_of_each(install, user, quotable, at)))


def added_to(
    install: Install,
    user: str | None,
    items: Sequence[Item],
    at: datetime,
    cache: ArticleCache,
    *,
    public: bool = False,
    unopened: Container[str] = (),
) -> list[Item]:
    """Items that the engine has just ranked, with briefs. An update with nothing new is not one.

    `unopened` has the ids of any in whose threads the user is known to have opened nothing.
    """
    threads = {item.article.thread for item in items if item.article.id not in unopened}
    reads, briefed = _read(install, user, threads, at, public), []
    for item in items:
        reports, read = (item.article, *item.also), reads.get(item.article.thread)
        news = brief(reports, read, only_new=True) if item.update and read else ()
        told = news or (brief(reports, read) if read else cache.brief(reports))
        briefed.append(
            Item(item.article, item.score, item.reason, item.also, bool(news), item.section, told)
        )
    return briefed


def unquotable(install: Install, user: str, reports: Collection[Article], at: datetime) -> set[str]:
    """The ids of those that are under embargo, or that the reader's rules and mutes exclude."""
    embargoed = {report.id for report in reports if _is_embargoed(report, at)}
    return embargoed | articles.ruled_out(install, user, [report.id for report in reports], at)


def _quotable(
    install: Install, user: str, stories: Sequence[Sequence[Article]], at: datetime
) -> list[list[Article]]:
    hidden = unquotable(install, user, [report for story in stories for report in story], at)
    with install.database.read() as db:
        marked = marks.of(db, user, [report.id for story in stories for report in story[1:]])
    return [
        [report for report in story if report.id not in hidden and not marked[report.id].separated]
        for story in stories
    ]


def _read_of_each(
    install: Install, user: str, stories: Sequence[Sequence[Article]], at: datetime
) -> list[list[Article]]:
    threads = [story[0].thread if story else "" for story in stories]
    reads = _read(install, user, set(threads), at)
    return [reads.get(thread, []) for thread in threads]


def _read(
    install: Install, user: str | None, threads: set[str], at: datetime, public: bool = False
) -> dict[str, list[Article]]:
    """By thread, what the user has opened in it and may still see."""
    if not (user and threads):
        return {}
    viewer, learner = None if public else user, install.learner
    with install.database.read() as db:
        opened = briefs.opened(db, user, viewer, threads)
    ids = [id for latest in opened.values() for id in latest[:READS_COMPARED]]
    visible = learner.ask(lambda _: learner.articles.find(viewer, ids)) if ids else {}
    found = {id: report for id, report in visible.items() if not _is_embargoed(report, at)}
    return {thread: [found[id] for id in each if id in found] for thread, each in opened.items()}


def _is_embargoed(report: Article, at: datetime) -> bool:
    return report.published is not None and report.published > at
