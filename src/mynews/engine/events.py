"""Applies each entry of the log to the engine's state."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mynews.domain.events import Action, ActionType, Event, EventType, ThreadStance
from mynews.domain.interests import Stance
from mynews.domain.marks import MARK_CHANGES, Mark
from mynews.domain.times import DAY, Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Document
from mynews.engine.ranking.training import Trainer
from mynews.engine.state.articles import Articles
from mynews.engine.state.impressions import Impression
from mynews.engine.state.user import UserState
from mynews.engine.state.user_cache import UserCache

MOST_PENDING = 50_000
"""Past this many, the oldest pending events are dropped. Their articles stay marked."""

_STANCES = {
    ActionType.BOOST: Stance.BOOSTED,
    ActionType.MUTE: Stance.MUTED,
    ActionType.RESET: Stance.NEUTRAL,
}


class PendingEvent(NamedTuple):
    """A change to a user's mark on an article, which the profile has not yet learned."""

    user: str
    at: Seconds
    request_id: str = ""
    interest: str | None = None
    """Set if the article is the user's own description of this interest."""


class PendingEvents:
    """Events that came before their article, or before its analysis."""

    def __init__(self) -> None:
        self._by_article: dict[str, list[PendingEvent]] = {}
        self._count = 0

    def add(self, article: str, event: PendingEvent) -> None:
        self._by_article.setdefault(article, []).append(event)
        self._count += 1
        if self._count > MOST_PENDING:
            self.pop(next(iter(self._by_article)))

    def pop(self, article: str) -> list[PendingEvent]:
        events = self._by_article.pop(article, [])
        self._count -= len(events)
        return events

    def erase(self, user: str) -> None:
        for article in list(self._by_article):
            for event in self.pop(article):
                if event.user != user:
                    self.add(article, event)

    def state(self) -> State:
        return {article: list(map(list, events)) for article, events in self._by_article.items()}

    def load(self, state: State) -> None:
        for article, events in state.items():
            for event in events:
                self.add(article, PendingEvent(*event))


class EventHandler:
    def __init__(self, articles: Articles, readers: UserCache, trainer: Trainer) -> None:
        self._articles, self._readers, self._trainer = articles, readers, trainer
        self.pending = PendingEvents()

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

    def observe(self, event: Event) -> None:
        """An event of a type that is not handled here teaches nothing."""
        reader, at = self._readers.edit(event.user), event.at.timestamp()
        reader.tick(at, self._articles.index.document(event.article))
        self._trainer.budget.earn(at)
        if event.type == EventType.SHOWN:
            self._show(reader, event, at)
        elif event.type in MARK_CHANGES:
            before = reader.history.mark_on(event.article)
            mark = before.after(event.type, event.weight, event.dwell)
            if event.type == EventType.READ and mark == before:
                return
            self._mark(reader, event.article, mark, PendingEvent(event.user, at, event.request_id))

    def act(self, action: Action) -> None:
        reader, target, at = self._readers.edit(action.user), action.target, action.at.timestamp()
        reader.tick(at, None)
        match action.type:
            case ActionType.SUBSCRIBE:
                reader.feeds.add(int(target))
            case ActionType.UNSUBSCRIBE:
                reader.feeds.discard(int(target))
            case (
                ActionType.UNREAD | ActionType.UNSTAR | ActionType.UNRATE | ActionType.SCROLLED_PAST
            ):
                mark = reader.history.mark_on(target).after(action.type)
                self._mark(reader, target, mark, PendingEvent(action.user, at))
            case ActionType.SEPARATE:
                reader.separated.add(target)
            case ActionType.REJOIN:
                reader.separated.discard(target)
            case ActionType.THREAD:
                reader.following.set(target, ThreadStance(action.detail) if action.detail else None)
            case ActionType.DESCRIBE:
                self._learn(reader, target, PendingEvent(action.user, at, interest=action.detail))
            case _:
                self._steer(reader, action, at)

    def merge(self, visitor: str, user: str, events: Sequence[Event]) -> None:
        """Teach the user's profile the visitor's events. The crowd and rankers have had them."""
        reader, index, crowd = self._readers.edit(user), self._articles.index, self._articles.crowd
        if not self._articles.archive.has_account(user):
            reader.ranker_states = self._readers.get(visitor).ranker_states | reader.ranker_states
        self._readers.clear(visitor)
        self.pending.erase(visitor)
        crowd.merge(visitor, user)
        # Each mark is set once, or a click that the visitor took back and made again would be lost.
        marks: dict[str, Mark] = {}
        for event in (event for event in events if event.type in MARK_CHANGES):
            before = marks.get(event.article) or reader.history.mark_on(event.article)
            marks[event.article] = before.after(event.type, event.weight, event.dwell)
        for event in events:
            article, at = event.article, event.at.timestamp()
            # A run of earlier times would be taken as proof that the user's own were wrong.
            if at >= reader.clock.latest:
                reader.tick(at, index.document(article))
            if event.type == EventType.SHOWN:
                self._show(reader, event, at)
            elif mark := marks.pop(article, None):
                pending = PendingEvent(user, at, event.request_id)
                self._mark(reader, article, mark, pending, counted=True)
                if mark.strength < 1 and (row := index.row(article)) is not None:
                    crowd.unread(user, row)

    def _steer(self, reader: UserState, action: Action, at: Seconds) -> None:
        target = action.target
        match action.type:
            case ActionType.BOOST | ActionType.MUTE | ActionType.RESET:
                reader.set_stance(target, _STANCES[action.type])
            case ActionType.FORGET:
                reader.forget(target, at)
            case ActionType.UNFORGET:
                reader.unforget(self._articles.find)
            case ActionType.WORD_RULE | ActionType.SOURCE_RULE:
                reader.set_rule(action.type, target, action.detail)

    def _show(self, reader: UserState, event: Event, at: Seconds) -> None:
        article, impressions, seen = event.article, reader.impressions, bool(event.weight)
        is_new, is_newly_seen = impressions.add(
            article, at, event.request_id, event.position, seen=seen
        )
        row = self._articles.index.row(article)
        # An edition may hold archived articles, whose stories must not return either.
        document = self._articles.find([article]).get(article)
        analysis = document.analysis if document else None
        impressions.add_story(article, analysis.story if analysis else article)
        if seen and not reader.history.mark_on(article).strength:
            impressions.add_skip(article, at)
        if is_new and row is not None:
            self._articles.backdate(row, at)
        if is_newly_seen and row is not None and analysis:
            reader.context_map.show(analysis.vector, at)

    def _mark(
        self,
        reader: UserState,
        article: str,
        mark: Mark,
        event: PendingEvent,
        counted: bool = False,
    ) -> None:
        has_changed = reader.history.set_mark(article, mark)
        if mark.strength:
            reader.impressions.skips.pop(article, None)
        reader.history.pack(self._articles.index)
        if has_changed:
            self._learn(reader, article, event, counted)

    def _learn(
        self, reader: UserState, article: str, event: PendingEvent, counted: bool = False
    ) -> None:
        """Update the profile and the crowd, or wait until the article has been analysed.

        `counted` says that the crowd has this read already, from a visitor who is being merged.
        """
        document = self._articles.find([article]).get(article)
        # The user's clock may have been corrected while the event was pending.
        at = min(event.at, reader.clock.latest)
        if document is None or document.analysis is None:
            self.pending.add(article, event)
        elif event.interest is not None:
            reader.describe(document, event.interest, at)
        else:
            learned, strength = reader.history.take_unlearned(article)
            # A strength below 1 teaches the user's own profile, but not the crowd or the rankers.
            if learned < 1 <= strength and not counted:
                self._count_read(reader, document, event)
            elif strength < 1 <= learned and (row := self._articles.index.row(article)) is not None:
                self._articles.crowd.unread(event.user, row)
            reader.learn(document, at, learned, strength)

    def _count_read(self, reader: UserState, document: Document, event: PendingEvent) -> None:
        articles, at = self._articles, event.at
        if (row := articles.row_for_read(document, at)) is None:
            return
        impression = reader.impressions.source_of(document.id, event.request_id)
        earlier = reader.history.count_between(at - DAY, at + DAY)
        is_within_limit = earlier < articles.crowd.config.reads_per_day
        self._trainer.train(reader, row, at, impression, shared=is_within_limit)
        if impression and document.id in impression.unseen:
            impression.unseen.remove(document.id)
        if not is_within_limit:
            return
        if impression:
            self._pass_over(reader, impression, at)
        articles.crowd.read(event.user, row, at, from_list=impression is not None)

    def _pass_over(self, reader: UserState, impression: Impression, at: Seconds) -> None:
        """An article that the user has read, or saw in another list, is not passed over again."""
        seen, others = impression.seen(), reader.impressions.seen_before(impression)
        counted = np.array([id_ not in others and id_ not in reader.history for id_ in seen])
        rows, positions = self._articles.index.rows(seen), np.fromiter(seen.values(), np.float32)
        live = rows >= 0
        self._articles.crowd.pass_over(rows[live], positions[live], counted[live], at)
