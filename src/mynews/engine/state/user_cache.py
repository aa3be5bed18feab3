"""The users' states in memory: loaded and caught up on demand, and dropped when idle."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mynews.domain.events import Action, Event
from mynews.domain.times import Seconds
from mynews.engine.archive import SavedUser, State
from mynews.engine.documents import Document
from mynews.engine.state import user_events
from mynews.engine.state.articles import Articles
from mynews.engine.state.history import Read
from mynews.engine.state.user import UserConfig, UserState
from mynews.limits import MEGABYTE

OnError = Callable[[str, Exception], None]
"""Called with what failed to learn and what it raised, in place of raising that."""


@dataclass(frozen=True, slots=True)
class UserCacheConfig:
    """Saved users are dropped from memory past either limit, least recently used first."""

    most_users: int = 5_000
    most_bytes: int = 750 * MEGABYTE
    entries_worth_saving: int = 20
    """A profile that has caught up on fewer is not saved, since they are as quick to replay."""
    most_behind: int = 500
    """A saved user with more events to catch up on is dropped from memory."""


class UserCache:
    def __init__(
        self,
        articles: Articles,
        config: UserCacheConfig,
        user: UserConfig,
        on_error: OnError | None = None,
    ) -> None:
        self._articles, self._config, self._user_config = articles, config, user
        self._on_error = on_error
        self._saved: OrderedDict[str, UserState] = OrderedDict()
        """Those that the archive can give again, from a saved state and its log."""
        self._saved_bytes = 0
        self._replayed: dict[str, int] = {}
        """How many entries each of those has caught up on."""
        self._changed: dict[str, UserState] = {}
        self._changed_since_snapshot: set[str] = set()
        self._copies: dict[str, State] = {}
        """Of changed users, made ahead of the next snapshot."""
        self._deferred: dict[str, list[Event]] = {}
        """Events that neither their user's profile nor the archive has."""
        self._behind: dict[str, list[Event]] = {}
        """Earlier ones, which the archive has, of the users in memory."""
        self.replayed = 0
        """Entries caught up on since the last checkpoint, which the next one saves replaying."""
        self._erased: set[str] = set()
        """The archive may still hold their old state, so it is not asked."""
        self._anonymous_peers: dict[int, UserState] = {}
        """The last that were asked for, so that what rankers cache about them stays valid."""

    def __len__(self) -> int:
        return len(self._saved) + len(self._changed)

    @property
    def unsaved(self) -> int:
        return len(self._changed)

    def defer(self, event: Event) -> None:
        """Keep an event for when its user's state is next used."""
        self._deferred.setdefault(event.user, []).append(event)

    def logged(self) -> None:
        """The archive now has the deferred events, so only those of users in memory are kept."""
        for user, events in self._deferred.items():
            if user in self._saved or user in self._changed:
                behind = self._behind.setdefault(user, [])
                behind += events
                if len(behind) > self._config.most_behind:
                    self._release(user)
        self._deferred.clear()

    def get(self, user: str | None) -> UserState:
        """A state to read. An unknown user gets a blank one, which is not kept."""
        if user is None:
            return UserState(None, self._user_config)
        if user in self._saved:
            self._saved.move_to_end(user)
        if reader := self._changed.get(user) or self._saved.get(user):
            if user in self._behind or user in self._deferred:
                self._catch_up(user, reader, self._behind.get(user, ()))
            return reader
        reader = UserState(user, self._user_config)
        saved = SavedUser() if user in self._erased else self._articles.archive.reader(user)
        if saved.state:
            reader.load(saved.state, self._articles.find)
        if saved.state or saved.entries or user in self._deferred:
            self._catch_up(user, reader, saved.entries)
        return reader

    def _catch_up(self, user: str, reader: UserState, logged: Sequence[Event | Action]) -> None:
        entries = [*logged, *self._deferred.get(user, ())]
        found = self._articles.find({user_events.article_of(entry) for entry in entries})
        replayed = self._replayed.get(user, 0) + len(entries)
        self._release(user)
        self._behind.pop(user, None)
        is_unlogged = self._deferred.pop(user, None)
        for entry in entries:
            document = found.get(user_events.article_of(entry))
            try:
                user_events.catch_up(reader, entry, document, self._articles)
            except Exception as error:
                if self._on_error is None:
                    raise
                self._on_error("A profile", error)
        if is_unlogged or user in self._changed or replayed >= self._config.entries_worth_saving:
            self._change(user, reader)
            self.replayed += len(logged)
        else:
            self._hold(user, reader)
            self._replayed[user] = replayed
            self._drop_idle()

    def edit(self, user: str) -> UserState:
        """A state to change."""
        reader = self.get(user)
        self._change(user, reader)
        return reader

    def _change(self, user: str, reader: UserState) -> None:
        self._release(user)
        self._copies.pop(user, None)
        self._changed[user] = reader
        self._changed_since_snapshot.add(user)

    def for_request(self, user: str | None, now: Seconds, *, public: bool) -> UserState:
        """The state, or a temporary copy without what a request at `now` must not reveal."""

        def find(ids: Iterable[str]) -> dict[str, Document]:
            return {id_: d.quotable_at(now) for id_, d in self._articles.find(ids).items()}

        reader = self.get(user)
        is_ahead = reader.clock.is_ahead_of(now)
        if is_ahead or now < reader.embargo_end:
            state, reader = reader.state(), UserState(user, self._user_config)
            reader.load(state, find)
        if is_ahead:
            reader.redate(now, reader.clock.correction(now))
        return reader.public_part(now) if public and reader.has_private_reads else reader

    def peers(self, user: str | None, count: int) -> list[UserState]:
        """The other users who read most recently, latest first."""
        users = self._articles.crowd.clicks.recent_users(count + 1)
        return [self.get(other) for other in users if other != user][:count]

    def anonymous_peers(self, user: str | None, count: int) -> list[UserState]:
        """As `peers`, each with nothing but their reads in the anonymous crowd."""
        crowd, documents = self._articles.anonymous_crowd(), self._articles.index.documents
        own, clicks = self._articles.crowd.clicks.number(user or ""), crowd.clicks
        self._anonymous_peers = peers = {
            number: self._anonymous_peers.get(number) or self.get(None)
            for number in crowd.users[crowd.users != own][:count].tolist()
        }
        for number, peer in peers.items():
            theirs = np.flatnonzero(clicks.users == number)[-self._user_config.history.kept_reads :]
            read = zip(clicks.rows[theirs].tolist(), clicks.times[theirs].tolist(), strict=True)
            peer.history.reads = [
                Read(documents[row], analysis, at, 1.0)
                for row, at in read
                if (analysis := documents[row].analysis)
            ]
        return list(peers.values())

    def erase(self, user: str) -> None:
        self._release(user)
        for each in (self._changed, self._copies, self._deferred, self._behind):
            each.pop(user, None)
        self._erased.add(user)

    def clear(self, user: str) -> None:
        """Make the user blank, so that the next checkpoint removes their saved state."""
        self.erase(user)
        self.edit(user)

    def reload(self, articles: Collection[str]) -> None:
        """Reload the users whose profiles rest on any of these edited or removed articles."""
        if not articles:
            return
        for user, reader in [*self._saved.items(), *self._changed.items()]:
            if reader.history.rests_on(articles):
                self._release(user)
                if user in self._changed:
                    self._copies.pop(user, None)
                    self._changed[user] = UserState(user, self._user_config)
                    self._changed[user].load(reader.state(), self._articles.find)

    def to_copy(self) -> list[str]:
        """The users of the next snapshot."""
        return list({**self._changed, **self._deferred})

    def copy(self, user: str) -> State:
        """The user's part of the next snapshot, which is kept until they change."""
        reader = self.edit(user) if user not in self._changed else self.get(user)
        if user not in self._copies:
            self._copies[user] = {} if reader.is_blank else reader.state()
        return self._copies[user]

    def snapshot(self) -> dict[str, State]:
        states = {user: self.copy(user) for user in self.to_copy()}
        self._copies.clear()
        self._changed_since_snapshot.clear()
        return states

    def saved(self) -> None:
        for user in [user for user in self._changed if user not in self._changed_since_snapshot]:
            self._hold(user, self._changed.pop(user))
            self._erased.discard(user)
        self.replayed = 0
        self._drop_idle()

    def _hold(self, user: str, reader: UserState) -> None:
        self._saved[user] = reader
        self._saved_bytes += reader.bytes

    def _release(self, user: str) -> None:
        if reader := self._saved.pop(user, None):
            self._saved_bytes -= reader.bytes
            self._replayed.pop(user, None)
            self._behind.pop(user, None)

    def _drop_idle(self) -> None:
        config = self._config
        while len(self._saved) > config.most_users or self._saved_bytes > config.most_bytes:
            self._release(next(iter(self._saved)))
