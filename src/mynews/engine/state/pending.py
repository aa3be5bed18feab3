"""Events that came before their article, or before its analysis."""

from mynews.engine.archive import State
from mynews.engine.state.user_events import PendingEvent

MOST_PENDING = 50_000
"""Past this many, the oldest pending events are dropped. Their articles stay marked."""


class PendingEvents:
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
