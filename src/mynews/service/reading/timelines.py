"""A thread as a timeline: its stories in order, and how far the reader has come."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from mynews.domain.articles import Article, Item
from mynews.domain.marks import Mark
from mynews.domain.times import moment
from mynews.service import articles, briefs
from mynews.service.install import Install
from mynews.store import listings, marks
from mynews.store.listings import ThreadRow

MOST_REPORTS = 1_000
"""Of a longer thread, the latest are listed."""
MOST_BRIEFED = 20
"""Only this many stories get a sentence: the most reported, and of equal ones the latest."""


@dataclass(frozen=True, slots=True)
class Story:
    began: datetime
    reports: list[str]
    """The lead's id, and then the others, oldest first."""
    read: list[str]
    """Those that have been read."""


@dataclass(frozen=True, slots=True)
class Timeline:
    stories: list[Story]
    """Oldest first, and never empty."""
    marks: Mapping[str, Mark]
    hidden: int
    """How many reports the reader's rules and mutes leave out."""
    is_cut: bool
    """Whether the thread has more than `MOST_REPORTS`."""

    @property
    def ids(self) -> list[str]:
        return [id for story in self.stories for id in story.reports]

    @property
    def biggest(self) -> Story:
        """The most reported story, whose headline names the thread."""
        return max(self.stories, key=lambda story: len(story.reports))

    @property
    def left_off(self) -> int:
        """How many stories there are up to the last one that was read. 0 if none was."""
        return max((place for place, story in enumerate(self.stories, 1) if story.read), default=0)

    @property
    def new(self) -> list[Story]:
        return self.stories[self.left_off :] if self.left_off else []

    def story_with(self, id: str) -> Story:
        return next(story for story in self.stories if id in story.reports)


def around(install: Install, user: str, article: Article, at: datetime) -> Timeline:
    """The thread of an article that the reader may see. That article itself is never left out."""
    with install.database.read() as db:
        rows = listings.thread(db, user, article, MOST_REPORTS + 1)
        is_cut, rows = len(rows) > MOST_REPORTS, rows[:MOST_REPORTS]
        marked = marks.of(db, user, [row.id for row in rows])
    others = [row.id for row in rows if row.id != article.id]
    hidden = articles.ruled_out(install, user, others, at)
    groups = defaultdict[tuple[str, str], list[ThreadRow]](list)
    for row in sorted(rows, key=lambda row: (row.time, row.id)):
        if row.id not in hidden:
            groups[row.story, row.id if marked[row.id].separated else ""].append(row)
    stories = [_story(group, marked) for group in groups.values()]
    return Timeline(stories, marked, len(hidden), is_cut)


def items(install: Install, user: str, timeline: Timeline, at: datetime) -> list[Item | None]:
    """Each story's reports, or None if they have just been removed.

    The main stories since the reader left off each have one sentence, which is new to them.
    """
    found = articles.find(install, user, timeline.ids)
    stories = [[found[id] for id in story.reports if id in found] for story in timeline.stories]
    unread = sorted(filter(None, stories[timeline.left_off :]), key=len)[-MOST_BRIEFED:]
    sentences, said = {}, set[str]()
    for reports, brief in zip(unread, briefs.of_stories(install, user, unread, at), strict=True):
        fresh = (s for s in brief if s.text not in said and (s.new or not timeline.left_off))
        if sentence := next(fresh, None):
            sentences[reports[0].id] = (sentence,)
            said.add(sentence.text)
    return [
        Item(each[0], 0, "", tuple(each[1:]), brief=sentences.get(each[0].id, ())) if each else None
        for each in stories
    ]


def _story(rows: Sequence[ThreadRow], marked: Mapping[str, Mark]) -> Story:
    """Its lead is the latest report that has a text, and is no live page or the like."""
    lead = max(rows, key=lambda row: (not row.format, row.has_text, row.time))
    ids = [lead.id, *(row.id for row in rows if row is not lead)]
    return Story(moment(rows[0].time), ids, [id for id in ids if marked[id].read])
