"""The lists that one user was last shown, and whether they chose from them or scrolled past.

Phone apps report an article that was opened and one that was scrolled past in the same way, as a
weak read (one with a weight below 1). A quick run of those, or a run down a list, is scrolling.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.state.history import History


@dataclass(frozen=True, slots=True)
class ImpressionsConfig:
    kept_lists: int = 6
    list_length: int = 200
    same_list_gap: Seconds = 60.0
    """Events with no request id belong to one list if they are this close in time."""
    kept_skips: int = 200
    kept_stories: int = 1_000
    """The stories that are remembered as shown: fifty editions' worth."""
    quick_run: int = 12
    quick_gap: Seconds = 10.0
    """More than `quick_run` weak reads, each within this gap of the last, are scrolling."""
    unbroken_run: int = 8
    shortest_list: int = 4
    """So are `unbroken_run` neighbours in a list, or all of a list of at least this length."""


@dataclass(slots=True)
class Impression:
    """One list that was shown."""

    request_id: str
    at: Seconds
    positions: dict[str, int] = field(default_factory=dict)
    """By article; -1 where the position was not reported."""
    weak_reads: dict[str, Seconds] = field(default_factory=dict)
    unseen: list[str] = field(default_factory=list)
    """The articles that were sent, and that the user has not yet seen."""

    def seen(self) -> dict[str, int]:
        return {id_: place for id_, place in self.positions.items() if id_ not in self.unseen}


class Impressions:
    def __init__(self, config: ImpressionsConfig) -> None:
        self._config = config
        self.lists: list[Impression] = []
        self.stories: dict[str, str] = {}
        """The latest articles that were sent to the user, each with its story at the time."""
        self.skips: dict[str, Seconds] = {}
        """The latest that they saw and did not open, each with the time."""
        self._quick_run: list[str] = []
        self._quick_run_at: Seconds = 0.0

    def add(
        self, article: str, at: Seconds, request_id: str, position: int | None, *, seen: bool
    ) -> tuple[bool, bool]:
        """Whether the article is new to its list, and whether it is newly seen there."""
        config = self._config
        for impression in reversed(self.lists):
            is_recent = abs(at - impression.at) < config.same_list_gap
            if impression.request_id == request_id and (request_id or is_recent):
                break
        else:
            impression = Impression(request_id, at)
            self.lists = [*self.lists, impression][-config.kept_lists :]
        if seen and article in impression.unseen:
            impression.unseen.remove(article)
            return False, True
        if article in impression.positions or len(impression.positions) >= config.list_length:
            return False, False
        impression.positions[article] = -1 if position is None else position
        if not seen:
            impression.unseen.append(article)
        return True, seen

    def add_story(self, article: str, story: str) -> None:
        _remember(self.stories, article, story, self._config.kept_stories)

    def add_skip(self, article: str, at: Seconds) -> None:
        _remember(self.skips, article, at, self._config.kept_skips)

    def redate(self, after: Seconds, to: Seconds) -> None:
        self.skips = {article: to if at > after else at for article, at in self.skips.items()}
        for impression in self.lists:
            impression.at = to if impression.at > after else impression.at

    def source_of(self, article: str, request_id: str) -> Impression | None:
        """The list from which a read was chosen: the one it names, or else the last that had it."""
        offers = [each for each in reversed(self.lists) if article in each.positions]
        named = (each for each in offers if each.request_id == request_id)
        return next(named, offers[0] if offers else None)

    def scrolled_past(
        self, article: str, at: Seconds, request_id: str, weight: float, history: History
    ) -> list[str]:
        """Record a weak read. Returns the articles that it shows to have been scrolled past."""
        impression = self.source_of(article, request_id) if request_id else None
        if impression:
            impression.weak_reads[article] = at
        if not weight:
            return []
        in_order = self._in_unbroken_run(impression, article, history) if impression else []
        return list(dict.fromkeys(self._in_quick_run(article, at) + in_order))

    def _in_quick_run(self, article: str, at: Seconds) -> list[str]:
        if abs(at - self._quick_run_at) > self._config.quick_gap:
            self._quick_run = []
        self._quick_run_at = at
        if len(self._quick_run) > self._config.quick_run:
            return [article]
        self._quick_run.append(article)
        return list(self._quick_run) if len(self._quick_run) > self._config.quick_run else []

    def _in_unbroken_run(self, impression: Impression, latest: str, history: History) -> list[str]:
        listed = {position: id_ for id_, position in impression.positions.items() if position >= 0}
        marks = {position: history.mark_on(id_) for position, id_ in listed.items()}
        opened = {position for position, mark in marks.items() if mark.weight >= 1}
        weak = {
            position: impression.weak_reads[id_]
            for position, id_ in listed.items()
            if id_ in impression.weak_reads
            and position not in opened
            and (marks[position].read or id_ == latest)
        }
        run, config = unbroken_run(weak, opened), self._config
        least = max(min(config.unbroken_run, len(listed)), config.shortest_list)
        return [listed[position] for position in run] if len(run) >= least else []

    def state(self) -> State:
        lists = [
            [i.request_id, i.at, dict(i.positions), dict(i.weak_reads), list(i.unseen)]
            for i in self.lists
        ]
        return {
            "lists": lists,
            "stories": dict(self.stories),
            "skips": dict(self.skips),
            "quick_run": [list(self._quick_run), self._quick_run_at],
        }

    def load(self, state: State) -> None:
        self.lists = [
            Impression(id_, at, dict(positions), dict(weak), list(unseen))
            for id_, at, positions, weak, unseen in state["lists"]
        ]
        self.stories, self.skips = dict(state["stories"]), dict(state["skips"])
        self._quick_run, self._quick_run_at = list(state["quick_run"][0]), state["quick_run"][1]


def _remember(latest: dict[str, Any], key: str, value: object, most: int) -> None:
    latest.pop(key, None)
    latest[key] = value
    if len(latest) > most:
        del latest[next(iter(latest))]


def unbroken_run(weak: Mapping[int, Seconds], opened: set[int]) -> list[int]:
    """The positions of the latest weak reads that have no unread position between them.

    `weak` gives the time of each position's weak read. Here 6 and 2 were picked first:

    >>> unbroken_run({6: 0, 2: 1} | {n: 9 + n for n in (0, 1, 3, 4, 5, 7, 8, 9)}, set())
    [0, 1, 3, 4, 5, 7, 8, 9]
    >>> unbroken_run({n: n for n in range(0, 20, 2)}, set())
    [18]
    """
    read = set(opened)
    run: list[int] = []

    def is_unbroken(positions: list[int]) -> bool:
        return read.issuperset(range(min(positions), max(positions)))

    for _, simultaneous in groupby(sorted(weak, key=weak.__getitem__), weak.__getitem__):
        batch = list(simultaneous)
        read.update(batch)
        run = next(filter(is_unbroken, (run + batch, batch)), [])
    return sorted(run)
