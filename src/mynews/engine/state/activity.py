"""The little about each recently active user that counting their events for the crowd needs.

It stands in for their profile, which is far larger and may not be in memory.
"""

from bisect import bisect, insort
from dataclasses import dataclass, field

from mynews.domain.marks import Mark
from mynews.domain.times import DAY, Seconds
from mynews.engine.archive import State
from mynews.engine.state.impressions import ImpressionsConfig, ShownLists, remember


@dataclass(frozen=True, slots=True)
class ActivityConfig:
    lists: ImpressionsConfig = field(default_factory=ImpressionsConfig)
    kept_marks: int = 200
    most_entries: int = 200_000
    """Marks and impressions of all users together. Those least recently active are dropped."""
    trim_every: int = 20_000
    """In events."""


class Activity:
    __slots__ = ("_config", "_read_times", "marks", "shown")

    def __init__(self, config: ActivityConfig) -> None:
        self._config = config
        self.marks: dict[str, Mark] = {}
        self.shown = ShownLists(config.lists)
        self._read_times: list[Seconds] = []

    @property
    def size(self) -> int:
        return 1 + len(self.marks) + sum(len(each.positions) for each in self.shown.lists)

    def set_mark(self, article: str, mark: Mark) -> None:
        remember(self.marks, article, mark, self._config.kept_marks)

    def add_read(self, at: Seconds) -> int:
        """Returns how many other reads there are within a day of it."""
        times = self._read_times
        others = bisect(times, at + DAY) - bisect(times, at - DAY)
        insort(times, at)
        del times[: -self._config.kept_marks]
        return others

    def state(self) -> list[object]:
        return [dict(self.marks), list(self._read_times), self.shown.saved_lists()]


class RecentActivity:
    def __init__(self, config: ActivityConfig) -> None:
        self._config = config
        self._by_user: dict[str, Activity] = {}
        """The least recently active first."""
        self._since_trim = 0

    def of(self, user: str) -> tuple[Activity, bool]:
        """The activity of a user who has a new entry, and whether it has just been started."""
        self._since_trim += 1
        if self._since_trim >= self._config.trim_every:
            self._trim()
        held = self._by_user.pop(user, None)
        activity = self._by_user[user] = held or Activity(self._config)
        return activity, held is None

    def erase(self, user: str) -> None:
        self._by_user.pop(user, None)

    def _trim(self) -> None:
        self._since_trim, room = 0, self._config.most_entries
        for user in list(reversed(self._by_user)):
            if room > 0:
                room -= self._by_user[user].size
            else:
                del self._by_user[user]

    def state(self) -> State:
        users = {user: activity.state() for user, activity in self._by_user.items()}
        return {"users": users, "since_trim": self._since_trim}

    def load(self, state: State) -> None:
        self._since_trim = state["since_trim"]
        for user, (marks, read_times, lists) in state["users"].items():
            activity = self._by_user[user] = Activity(self._config)
            activity.marks = {article: Mark(*mark) for article, mark in marks.items()}
            activity._read_times = list(read_times)
            activity.shown.load_lists(lists)
