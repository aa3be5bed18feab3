"""Applies each entry of the log to the engine's state.

Most events only update the crowd's counts, and their user's profile catches up when it is next
used. An entry goes to the profile at once if what it does there depends on the moment: it trains a
ranker, its article is private or not yet analysed, or it is an action or a merge.
"""

from collections.abc import Sequence

import numpy as np

from mynews.domain.events import Action, Event, EventType
from mynews.domain.marks import MARK_CHANGES, Mark
from mynews.domain.times import Seconds
from mynews.engine.documents import Document
from mynews.engine.ranking.training import Trainer
from mynews.engine.state import user_events
from mynews.engine.state.activity import Activity, ActivityConfig, RecentActivity
from mynews.engine.state.articles import Articles
from mynews.engine.state.impressions import Impression
from mynews.engine.state.pending import PendingEvents
from mynews.engine.state.user import UserState
from mynews.engine.state.user_cache import UserCache
from mynews.engine.state.user_events import PendingEvent

_UNMARKED, _OPENED = Mark(), Mark(read=True, weight=1.0)


class EventHandler:
    def __init__(
        self, articles: Articles, readers: UserCache, trainer: Trainer, config: ActivityConfig
    ) -> None:
        self._articles, self._readers, self._trainer = articles, readers, trainer
        self.pending = PendingEvents()
        self.activity = RecentActivity(config)

    def add(self, documents: Sequence[Document]) -> None:
        edited = set()
        for document in documents:
            if self._articles.add(document):
                edited.add(document.id)
            if document.analysis and (events := self.pending.pop(document.id)):
                self._readers.reload(edited)
                edited.clear()
                for event in events:
                    self._learn(self._readers.edit(event.user), document.id, event)
        self._readers.reload(edited)

    def remove(self, ids: Sequence[str]) -> None:
        for article in ids:
            self.pending.pop(article)
        self._readers.reload(self._articles.remove(ids))

    def observe(self, events: Sequence[Event]) -> None:
        articles = self._articles
        archived = articles.find(
            {e.article for e in events if articles.index.row(e.article) is None}
        )
        for event in events:
            document = articles.index.document(event.article) or archived.get(event.article)
            # A read may have evicted it.
            self._observe(event, document or articles.find([event.article]).get(event.article))

    def _observe(self, event: Event, document: Document | None) -> None:
        at, activity = event.at.timestamp(), self._activity(event.user)
        self._trainer.budget.earn(at)
        if event.type == EventType.SHOWN:
            self._show(activity, event, at)
        if document and self._can_wait(event, document, activity):
            self._readers.defer(event)
            if event.type in MARK_CHANGES:
                before = activity.marks.get(event.article, _UNMARKED)
                mark = before.after(event.type, event.weight, event.dwell)
                activity.set_mark(event.article, mark)
                change = PendingEvent(event.user, at, event.request_id)
                self._count(activity, document, change, before.strength, mark.strength)
            return
        reader = self._readers.edit(event.user)
        pending = user_events.observe(reader, event, document, self._articles)
        if event.type in MARK_CHANGES:
            activity.set_mark(event.article, reader.history.mark_on(event.article))
        if pending:
            self._learn(reader, event.article, pending)

    def _can_wait(self, event: Event, document: Document, activity: Activity) -> bool:
        if document.analysis is None or document.feeds is not None:
            return False
        if self._articles.archive.has_account(event.user):  # each read trains their own rankers
            return False
        if event.type == EventType.SHOWN:
            return True
        from_list = activity.shown.source_of(event.article, event.request_id) is not None
        return not self._trainer.budget.allows(shown=from_list)

    def act(self, action: Action) -> None:
        reader, target = self._readers.edit(action.user), action.target
        pending = user_events.act(reader, action, self._articles)
        if action.type in MARK_CHANGES:
            self._activity(action.user).set_mark(target, reader.history.mark_on(target))
        if pending:
            self._learn(reader, target, pending)

    def merge(self, visitor: str, user: str, events: Sequence[Event]) -> None:
        """Teach the user's profile the visitor's events. The crowd and rankers have had them."""
        reader, articles, activity = self._readers.edit(user), self._articles, self._activity(user)
        if not articles.archive.has_account(user):
            reader.ranker_states = self._readers.get(visitor).ranker_states | reader.ranker_states
        self._readers.clear(visitor)
        self.pending.erase(visitor)
        self.activity.erase(visitor)
        articles.crowd.merge(visitor, user)
        # Each mark is set once, or a click that the visitor took back and made again would be lost.
        marks: dict[str, Mark] = {}
        for event in (event for event in events if event.type in MARK_CHANGES):
            before = marks.get(event.article) or reader.history.mark_on(event.article)
            marks[event.article] = before.after(event.type, event.weight, event.dwell)
        documents = articles.find({event.article for event in events})
        for event in events:
            article, at = event.article, event.at.timestamp()
            # A run of earlier times would be taken as proof that the user's own were wrong.
            if at >= reader.clock.latest:
                reader.tick(at, documents.get(article))
            if event.type == EventType.SHOWN:
                self._show(activity, event, at)
                user_events.show(reader, event, documents.get(article))
            elif mark := marks.pop(article, None):
                activity.set_mark(article, mark)
                if user_events.set_mark(reader, article, mark, articles):
                    self._learn(reader, article, PendingEvent(user, at, event.request_id), True)
                if mark.strength >= 1:
                    activity.add_read(at)
                elif (row := articles.index.row(article)) is not None:
                    articles.crowd.unread(user, row)

    def _activity(self, user: str) -> Activity:
        activity, is_new = self.activity.of(user)
        if is_new:  # They may have been dropped while the crowd still counts their reads.
            for row, at in self._articles.crowd.clicks.reads_of(user):
                activity.set_mark(self._articles.index.documents[row].id, _OPENED)
                activity.add_read(at)
        return activity

    def _show(self, activity: Activity, event: Event, at: Seconds) -> None:
        is_new, _ = activity.shown.add(event, at)
        if is_new and (row := self._articles.index.row(event.article)) is not None:
            self._articles.backdate(row, at)

    def _learn(
        self, reader: UserState, article: str, event: PendingEvent, counted: bool = False
    ) -> None:
        """Update the crowd and the profile, or wait until the article has been analysed.

        `counted` says that the crowd has this read already, from a visitor who is being merged.
        """
        document = self._articles.find([article]).get(article)
        if document is None or document.analysis is None:
            self.pending.add(article, event)
            return
        if event.interest is None and not counted:
            strengths = reader.history.unlearned(article)
            self._count(self._activity(event.user), document, event, *strengths, reader)
        user_events.learn(reader, document, event)

    def _count(
        self,
        activity: Activity,
        document: Document,
        event: PendingEvent,
        before: float,
        strength: float,
        reader: UserState | None = None,
    ) -> None:
        """Give the crowd a change in a mark's strength and, with a `reader`, the rankers too."""
        articles, at = self._articles, event.at
        # A strength below 1 teaches the user's own profile, but not the crowd or the rankers.
        if strength < 1 <= before and (row := articles.index.row(document.id)) is not None:
            articles.crowd.unread(event.user, row)
        if not before < 1 <= strength or (row := articles.row_for_read(document, at)) is None:
            return
        is_within_limit = activity.add_read(at) < articles.crowd.config.reads_per_day
        if reader:
            shown = reader.impressions.source_of(document.id, event.request_id)
            self._trainer.train(reader, row, at, shown, shared=is_within_limit)
        impression = activity.shown.open(document.id, event.request_id)
        if not is_within_limit:
            return
        if impression:
            self._pass_over(activity, impression, at)
        articles.crowd.read(event.user, row, at, from_list=impression is not None)

    def _pass_over(self, activity: Activity, impression: Impression, at: Seconds) -> None:
        """An article that the user has read, or saw in another list, is not passed over again."""
        seen, others, marks = (
            impression.seen(),
            activity.shown.seen_before(impression),
            activity.marks,
        )
        counted = np.array([i not in others and marks.get(i, _UNMARKED) == _UNMARKED for i in seen])
        rows, positions = self._articles.index.rows(seen), np.fromiter(seen.values(), np.float32)
        live = rows >= 0
        self._articles.crowd.pass_over(rows[live], positions[live], counted[live], at)
