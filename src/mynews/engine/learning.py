"""How each entry of the log changes what the engine remembers."""

from collections.abc import Sequence

import numpy as np

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.interests import Stance
from mynews.domain.times import Seconds
from mynews.engine.documents import Document
from mynews.engine.memory.articles import Articles
from mynews.engine.memory.history import Mark
from mynews.engine.memory.reader import Reader
from mynews.engine.memory.readers import Readers
from mynews.engine.memory.showings import Showing
from mynews.engine.memory.waiting import Touch, Waiting
from mynews.engine.ranking.allowance import Allowance
from mynews.engine.ranking.default import DefaultRanker
from mynews.engine.ranking.lessons import choice_of
from mynews.engine.ranking.ranker import Request

OPENED = 1.0
"""A weaker read teaches the reader's own profile, but not the crowd or the blend."""

_STANCES = {
    ActionType.BOOST: Stance.BOOSTED,
    ActionType.MUTE: Stance.MUTED,
    ActionType.RESET: Stance.NEUTRAL,
}


class Learner:
    def __init__(self, articles: Articles, readers: Readers, ranker: DefaultRanker | None) -> None:
        """`ranker` is the one whose blend is taught, if any is."""
        self._articles, self._readers, self._ranker = articles, readers, ranker
        self.waiting = Waiting()
        self.allowance = Allowance()

    def add(self, documents: Sequence[Document]) -> None:
        edited = set()
        for document in documents:
            if self._articles.add(document):
                edited.add(document.id)
            if document.analysis and (touches := self.waiting.release(document.id)):
                self._readers.reload(edited)
                edited.clear()
                for touch in touches:
                    self._settle(self._readers.edit(touch.user), document.id, touch)
        self._readers.reload(edited)

    def remove(self, ids: Sequence[str]) -> None:
        for article in ids:
            self.waiting.release(article)
        self._readers.reload(self._articles.remove(ids))

    def observe(self, event: Event) -> None:
        reader, at = self._readers.edit(event.user), event.at.timestamp()
        reader.tick(at, self._articles.index.document(event.article))
        self.allowance.earn(at)
        if event.type == EventType.SHOWN:
            self._show(reader, event, at)
            return
        mark = reader.history.mark_on(event.article)
        if event.type == EventType.READ:
            if mark.read is not None and event.weight <= mark.read:
                return
            weight = self._unless_skimmed(reader, event, at)
            mark = Mark(max(weight, mark.read or 0.0), mark.starred, mark.rating, mark.learned)
        elif event.type == EventType.STAR:
            mark = mark._replace(starred=True)
        else:
            mark = mark._replace(rating=1 if event.type == EventType.LIKE else -1)
        self._mark(reader, event.article, mark, Touch(event.user, at, event.request_id))

    def act(self, action: Action) -> None:
        reader, target = self._readers.edit(action.user), action.target
        mark = reader.history.mark_on(target)
        touch = Touch(action.user, action.at.timestamp())
        reader.tick(touch.at, None)
        match action.type:
            case ActionType.SUBSCRIBE:
                reader.feeds.add(int(target))
            case ActionType.UNSUBSCRIBE:
                reader.feeds.discard(int(target))
            case ActionType.UNREAD:
                self._mark(reader, target, mark._replace(read=None), touch)
            case ActionType.UNSTAR:
                self._mark(reader, target, mark._replace(starred=False), touch)
            case ActionType.UNRATE:
                self._mark(reader, target, mark._replace(rating=0), touch)
            case ActionType.DESCRIBE:
                self._settle(reader, target, touch._replace(interest=action.detail))
            case _:
                _steer(reader, action)

    def _unless_skimmed(self, reader: Reader, event: Event, at: Seconds) -> float:
        """The read's weight; or none, once a run of weak reads turns out to be scrolling."""
        if not 0 < event.weight < OPENED:
            return event.weight
        skimmed = reader.history.skimmed(event.article, at)
        for article in skimmed[:-1]:
            mark = reader.history.mark_on(article)
            if mark.read and mark.read < OPENED:
                self._mark(reader, article, mark._replace(read=0.0), Touch(event.user, at))
        return 0.0 if skimmed else event.weight

    def _show(self, reader: Reader, event: Event, at: Seconds) -> None:
        index = self._articles.index
        is_new = reader.showings.add(event.article, at, event.request_id, event.position)
        if is_new and (row := index.row(event.article)) is not None:
            self._articles.notice(row, at)
            self._articles.crowd.show(row, at)
            if index.analysed[row]:
                reader.context.show(index.vectors[row], at)

    def _mark(self, reader: Reader, article: str, mark: Mark, touch: Touch) -> None:
        reader.history.mark(article, mark)
        reader.history.pack(self._articles.index)
        if mark.strength != mark.learned:
            self._settle(reader, article, touch)

    def _settle(self, reader: Reader, article: str, touch: Touch) -> None:
        """Learn what the reader's mark says, or wait until the article has been analysed."""
        document = self._articles.find([article]).get(article)
        # The reader's clock may have been corrected while the touch waited.
        at = min(touch.at, reader.clock.latest)
        if document is None or document.analysis is None:
            self.waiting.add(article, touch)
        elif touch.interest is not None:
            reader.describe(document, touch.interest, at)
        else:
            mark = reader.history.mark_on(article)
            if mark.learned < OPENED <= mark.strength:
                self._count(reader, document, touch)
            elif mark.strength < OPENED <= mark.learned:
                self._uncount(touch.user, article)
            reader.learn(document, at)

    def _count(self, reader: Reader, document: Document, touch: Touch) -> None:
        articles, at = self._articles, touch.at
        if (row := articles.row_for_read(document, at)) is None:
            return
        showing = reader.showings.behind(document.id, touch.request_id)
        self._teach(reader, row, touch, showing)
        articles.crowd.read(touch.user, row, at)
        if showing:
            rows = articles.index.rows(showing.positions)
            positions = np.fromiter(showing.positions.values(), np.float32)
            articles.crowd.choose(row, rows[rows >= 0], positions[rows >= 0], at)

    def _uncount(self, user: str, article: str) -> None:
        if (row := self._articles.index.row(article)) is not None:
            self._articles.crowd.unread(user, row)

    def _teach(self, reader: Reader, row: int, touch: Touch, showing: Showing | None) -> None:
        if self._ranker is None:
            return
        at, reads = touch.at, reader.history.reads
        discreet = self._readers.has_account(touch.user)
        index = self._articles.index
        published = (index.stated if discreet else index.times)[row]
        # An import, or a read of something not yet out, was not chosen from what is live.
        is_choice = showing or (at > published and not (reads and at <= reads[-1].at))
        # Everyone spends the allowance, so it must not decide which of an account's reads teach.
        if is_choice and (discreet or self.allowance.spend(shown=showing is not None)):
            request = Request(reader, at, self._articles, self._readers, discreet=discreet)
            if choice := choice_of(self._ranker, request, row, showing):
                self._ranker.learn(request, choice)


def _steer(reader: Reader, action: Action) -> None:
    match action.type:
        case ActionType.SEPARATE:
            reader.separated.add(action.target)
        case ActionType.REJOIN:
            reader.separated.discard(action.target)
        case ActionType.FORGET:
            reader.forget(action.target, action.at.timestamp())
        case ActionType.WORD_RULE | ActionType.SOURCE_RULE:
            reader.set_rule(action.type, action.target, action.detail)
        case _:
            reader.take_stance(action.target, _STANCES[action.type])
