"""The readers in memory: loaded when wanted, and dropped when saved and idle."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable

from mynews.engine.archive import Archive, State
from mynews.engine.documents import Document
from mynews.engine.memory.reader import Reader
from mynews.engine.tuning import Tuning


class Readers:
    def __init__(
        self,
        archive: Archive,
        tuning: Tuning,
        find: Callable[[Iterable[str]], dict[str, Document]],
    ) -> None:
        self._archive, self._tuning, self._find = archive, tuning, find
        self._saved: OrderedDict[str, Reader] = OrderedDict()
        """The least recently used first."""
        self._saved_bytes = 0
        self._changed: dict[str, Reader] = {}
        self._changed_since_snapshot: set[str] = set()
        self._erased: set[str] = set()
        """The archive may still hold what they were, so it is not asked."""

    def __len__(self) -> int:
        return len(self._saved) + len(self._changed)

    @property
    def unsaved(self) -> int:
        return len(self._changed)

    def get(self, user: str | None) -> Reader:
        """A reader to look at. A stranger gets a blank one, which is not kept."""
        if user is None or (user in self._erased and user not in self._changed):
            return Reader(user, self._tuning.tree)
        if user in self._changed:
            return self._changed[user]
        if user in self._saved:
            self._saved.move_to_end(user)
            return self._saved[user]
        state = self._archive.reader(user)
        if state is None:
            return Reader(user, self._tuning.tree)
        reader = self._restore(user, state)
        self._hold(user, reader)
        self._drop_idle()
        return reader

    def edit(self, user: str) -> Reader:
        """A reader to change."""
        self._changed_since_snapshot.add(user)
        if user not in self._changed:
            self._changed[user] = self.get(user)
            self._release(user)
        return self._changed[user]

    def has_account(self, user: str) -> bool:
        return self._archive.has_account(user)

    def erase(self, user: str) -> None:
        self._release(user)
        self._changed.pop(user, None)
        self._erased.add(user)

    def reload(self, articles: Collection[str]) -> None:
        """Let those who hold edited or removed articles see them as a newly loaded reader would."""
        if not articles:
            return
        for user, reader in [*self._saved.items(), *self._changed.items()]:
            if not reader.history.marks.keys().isdisjoint(articles):
                self._release(user)
                if user in self._changed:
                    self._changed[user] = self._restore(user, reader.state())

    def snapshot(self) -> dict[str, State]:
        self._changed_since_snapshot.clear()
        return {user: reader.state() for user, reader in self._changed.items()}

    def saved(self) -> None:
        for user in [user for user in self._changed if user not in self._changed_since_snapshot]:
            self._hold(user, self._changed.pop(user))
            self._erased.discard(user)
        self._drop_idle()

    def _restore(self, user: str, state: State) -> Reader:
        return Reader.restore(user, self._tuning.tree, state, self._find)

    def _hold(self, user: str, reader: Reader) -> None:
        self._saved[user] = reader
        self._saved_bytes += reader.bytes

    def _release(self, user: str) -> None:
        if reader := self._saved.pop(user, None):
            self._saved_bytes -= reader.bytes

    def _drop_idle(self) -> None:
        most, most_bytes = self._tuning.active_readers, self._tuning.reader_bytes
        while len(self._saved) > most or self._saved_bytes > most_bytes:
            self._release(next(iter(self._saved)))
