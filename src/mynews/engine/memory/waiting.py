"""Events that came before their article, or before its analysis."""

from typing import NamedTuple

from mynews.domain.times import Seconds
from mynews.engine.archive import State

CAPACITY = 50_000
"""Past this many, the longest awaited article is given up. It stays hidden from its readers."""


class Touch(NamedTuple):
    """A reader did something with an article. Their mark on it says what."""

    user: str
    at: Seconds
    request_id: str = ""
    interest: str | None = None
    """Set if the article is their own description of this interest."""


class Waiting:
    def __init__(self) -> None:
        self._touches: dict[str, list[Touch]] = {}
        self._count = 0

    def add(self, article: str, touch: Touch) -> None:
        self._touches.setdefault(article, []).append(touch)
        self._count += 1
        if self._count > CAPACITY:
            self.release(next(iter(self._touches)))

    def release(self, article: str) -> list[Touch]:
        touches = self._touches.pop(article, [])
        self._count -= len(touches)
        return touches

    def erase(self, user: str) -> None:
        for article in list(self._touches):
            for touch in self.release(article):
                if touch.user != user:
                    self.add(article, touch)

    def state(self) -> State:
        return {id_: [list(touch) for touch in touches] for id_, touches in self._touches.items()}

    def load(self, state: State) -> None:
        for article, touches in state.items():
            for touch in touches:
                self.add(article, Touch(*touch))
