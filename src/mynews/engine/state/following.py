"""The threads that one user follows, or has had enough of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mynews.domain.events import ThreadStance
from mynews.engine.archive import State
from mynews.engine.documents import Document

Find = Callable[[Iterable[str]], dict[str, Document]]


@dataclass(frozen=True, slots=True)
class FollowingConfig:
    most_threads: int = 200
    """For each stance. Past this many, the oldest is dropped."""


class ThreadChoice(NamedTuple):
    stance: ThreadStance
    articles: tuple[str, ...]
    """The thread's articles on which the user took a stance, oldest first."""


class Following:
    """Stances are kept by article, since a thread's id changes when it is merged or corrected."""

    def __init__(self, config: FollowingConfig) -> None:
        self._config = config
        self._stances: dict[str, ThreadStance] = {}
        """By article id, oldest first."""
        self._documents: dict[str, Document] = {}
        """Held only so that `find` has them in memory, even after they are evicted."""

    def __len__(self) -> int:
        return len(self._stances)

    def set(self, article: str, stance: ThreadStance | None) -> None:
        self._stances.pop(article, None)
        if stance:
            self._stances[article] = stance
            alike = [id_ for id_, each in self._stances.items() if each == stance]
            for surplus in alike[: -self._config.most_threads]:
                del self._stances[surplus]

    def threads(self, find: Find) -> dict[str, ThreadChoice]:
        """By each thread's current id. Where threads have been merged, the latest stance holds."""
        self._documents = find(self._stances)
        threads: dict[str, ThreadChoice] = {}
        for article, stance in self._stances.items():
            if document := self._documents.get(article):
                analysis = document.analysis
                thread = (analysis.thread or analysis.story) if analysis else article
                earlier = threads.pop(thread).articles if thread in threads else ()
                threads[thread] = ThreadChoice(stance, (*earlier, article))
        return threads

    def state(self) -> State:
        return {"stances": [[id_, stance.value] for id_, stance in self._stances.items()]}

    def load(self, state: State) -> None:
        self._stances = {article: ThreadStance(stance) for article, stance in state["stances"]}
