"""The engine's interface to storage: checkpoints, and articles that are not in memory."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from mynews.domain.events import Action, Event
from mynews.domain.times import Seconds
from mynews.engine.documents import Document

State = dict[str, Any]
"""Saved learning: None, bool, int, float, str, bytes, lists, such dicts, and NumPy arrays."""


class Stateful(Protocol):
    def state(self) -> State: ...

    def load(self, state: State) -> None: ...


class UnusableStateError(Exception):
    """A saved state is damaged or incomplete. Replaying the log restores it."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A checkpoint. Its parts must be written in one transaction."""

    shared: State
    readers: dict[str, State]
    """Only the readers who have changed since the last checkpoint. A blank one's state is empty."""


class SavedUser(NamedTuple):
    state: State | None = None
    """As last saved, if ever."""
    entries: Sequence[Event | Action] = ()
    """Their later entries, up to the engine's last call of `logged`."""


class Archive(Protocol):
    def documents(self, ids: Sequence[str]) -> list[Document]:
        """Those of the articles that exist, in any order."""

    def reader(self, user: str) -> SavedUser: ...

    def has_account(self, user: str) -> bool: ...

    def latest(
        self, user: str | None, before: Seconds, count: int, marked: Container[str]
    ) -> list[Document]:
        """The newest unread articles up to `before` that this user may see.

        `marked` holds what they have read, for an archive that has no index of that.
        """
