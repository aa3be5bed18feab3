"""The users' states in memory: loaded on demand, and dropped when they are saved and idle."""

from collections import OrderedDict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Document
from mynews.engine.state.articles import Articles
from mynews.engine.state.history import Read
from mynews.engine.state.user import UserConfig, UserState
from mynews.limits import MEGABYTE


@dataclass(frozen=True, slots=True)
class UserCacheConfig:
    """Saved users are dropped from memory past either limit, least recently used first."""

    most_users: int = 5_000
    most_bytes: int = 750 * MEGABYTE


class UserCache:
    def __init__(self, articles: Articles, config: UserCacheConfig, user: UserConfig) -> None:
        self._articles, self._config, self._user_config = articles, config, user
        self._saved: OrderedDict[str, UserState] = OrderedDict()
        self._saved_bytes = 0
        self._changed: dict[str, UserState] = {}
        self._changed_since_snapshot: set[str] = set()
        self._erased: set[str] = set()
        """The archive may still hold their old state, so it is not asked."""
        self._anonymous_peers: dict[int, UserState] = {}
        """The last that were asked for, so that what rankers cache about them stays valid."""

    def __len__(self) -> int:
        return len(self._saved) + len(self._changed)

    @property
    def unsaved(self) -> int:
        return len(self._changed)

    def get(self, user: str | None) -> UserState:
        """A state to read. An unknown user gets a blank one, which is not kept."""
        if user is None:
            return UserState(None, self._user_config)
        if user in self._changed:
            return self._changed[user]
        if user in self._saved:
            self._saved.move_to_end(user)
            return self._saved[user]
        reader = UserState(user, self._user_config)
        if user not in self._erased and (state := self._articles.archive.reader(user)):
            reader.load(state, self._articles.find)
            self._hold(user, reader)
            self._drop_idle()
        return reader

    def edit(self, user: str) -> UserState:
        """A state to change."""
        self._changed_since_snapshot.add(user)
        if user not in self._changed:
            self._changed[user] = self.get(user)
            self._release(user)
        return self._changed[user]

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
        self._changed.pop(user, None)
        self._erased.add(user)

    def clear(self, user: str) -> None:
        """Make the user blank, so that the next checkpoint removes their saved state."""
        self.edit(user)
        self._changed[user] = UserState(user, self._user_config)

    def reload(self, articles: Collection[str]) -> None:
        """Reload the users whose profiles rest on any of these edited or removed articles."""
        if not articles:
            return
        for user, reader in [*self._saved.items(), *self._changed.items()]:
            if reader.history.rests_on(articles):
                self._release(user)
                if user in self._changed:
                    self._changed[user] = UserState(user, self._user_config)
                    self._changed[user].load(reader.state(), self._articles.find)

    def snapshot(self) -> dict[str, State]:
        self._changed_since_snapshot.clear()
        return {user: {} if r.is_blank else r.state() for user, r in self._changed.items()}

    def saved(self) -> None:
        for user in [user for user in self._changed if user not in self._changed_since_snapshot]:
            self._hold(user, self._changed.pop(user))
            self._erased.discard(user)
        self._drop_idle()

    def _hold(self, user: str, reader: UserState) -> None:
        self._saved[user] = reader
        self._saved_bytes += reader.bytes

    def _release(self, user: str) -> None:
        if reader := self._saved.pop(user, None):
            self._saved_bytes -= reader.bytes

    def _drop_idle(self) -> None:
        config = self._config
        while len(self._saved) > config.most_users or self._saved_bytes > config.most_bytes:
            self._release(next(iter(self._saved)))
