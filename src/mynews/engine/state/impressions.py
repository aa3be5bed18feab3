"""The lists that one user was last shown, and what they passed over in them."""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from mynews.domain.events import Event
from mynews.domain.times import Seconds
from mynews.engine.archive import State


@dataclass(frozen=True, slots=True)
class ImpressionsConfig:
    kept_lists: int = 6
    list_length: int = 200
    same_list_gap: Seconds = 60.0
    """Events with no request id belong to one list if they are this close in time."""
    kept_skips: int = 200
    kept_stories: int = 1_000
    """The stories that are remembered as shown: fifty editions' worth."""


@dataclass(slots=True)
class Impression:
    """One list that was shown."""

    request_id: str
    at: Seconds
    positions: dict[str, int] = field(default_factory=dict)
    """By article; -1 where the position was not reported."""
    unseen: list[str] = field(default_factory=list)
    """The articles that were sent, and that the user has not yet seen."""

    def seen(self) -> dict[str, int]:
        return {id_: place for id_, place in self.positions.items() if id_ not in self.unseen}


class ShownLists:
    __slots__ = ("_config", "lists")

    def __init__(self, config: ImpressionsConfig) -> None:
        self._config = config
        self.lists: list[Impression] = []

    def add(self, event: Event, at: Seconds) -> tuple[bool, bool]:
        """Whether the article is new to its list, and whether it is newly seen there."""
        config, article, request_id = self._config, event.article, event.request_id
        for impression in reversed(self.lists):
            if impression.request_id == request_id and (
                request_id or abs(at - impression.at) < config.same_list_gap
            ):
                break
        else:
            impression = Impression(request_id, at)
            self.lists = [*self.lists, impression][-config.kept_lists :]
        if event.weight and article in impression.unseen:
            impression.unseen.remove(article)
            return False, True
        if article in impression.positions or len(impression.positions) >= config.list_length:
            return False, False
        impression.positions[article] = -1 if event.position is None else event.position
        if not event.weight:
            impression.unseen.append(article)
        return True, bool(event.weight)

    def source_of(self, article: str, request_id: str) -> Impression | None:
        """The list from which a read was chosen: the one it names, or else the last that had it."""
        last = None
        for each in reversed(self.lists):
            if article in each.positions:
                if each.request_id == request_id:
                    return each
                last = last or each
        return last

    def open(self, article: str, request_id: str) -> Impression | None:
        """As `source_of`, where the article now counts as seen."""
        impression = self.source_of(article, request_id)
        if impression and article in impression.unseen:
            impression.unseen.remove(article)
        return impression

    def seen_before(self, impression: Impression) -> set[str]:
        """The articles of the lists before this one."""
        earlier = takewhile(lambda each: each is not impression, self.lists)
        return {article for each in earlier for article in each.seen()}

    def saved_lists(self) -> list[list[Any]]:
        return [[i.request_id, i.at, dict(i.positions), list(i.unseen)] for i in self.lists]

    def load_lists(self, saved: list[list[Any]]) -> None:
        self.lists = [
            Impression(id_, at, dict(positions), list(unseen))
            for id_, at, positions, unseen in saved
        ]


class Impressions(ShownLists):
    def __init__(self, config: ImpressionsConfig) -> None:
        super().__init__(config)
        self.stories: dict[str, str] = {}
        """The latest articles that were sent to the user, each with its first story."""
        self.skips: dict[str, Seconds] = {}
        """The latest that they saw and did not open, each with the time."""

    def add_story(self, article: str, story: str) -> None:
        remember(self.stories, article, story, self._config.kept_stories)

    def add_skip(self, article: str, at: Seconds) -> None:
        remember(self.skips, article, at, self._config.kept_skips)

    def redate(self, after: Seconds, to: Seconds) -> None:
        self.skips = {article: to if at > after else at for article, at in self.skips.items()}
        for impression in self.lists:
            impression.at = to if impression.at > after else impression.at

    def state(self) -> State:
        return {
            "lists": self.saved_lists(),
            "stories": dict(self.stories),
            "skips": dict(self.skips),
        }

    def load(self, state: State) -> None:
        self.load_lists(state["lists"])
        self.stories, self.skips = dict(state["stories"]), dict(state["skips"])


def remember(latest: dict[str, Any], key: str, value: object, most: int) -> None:
    """Put a key last, and drop the first if there are then too many."""
    latest.pop(key, None)
    latest[key] = value
    if len(latest) > most:
        del latest[next(iter(latest))]
