"""The lists that one reader was last shown."""

from dataclasses import dataclass, field

from mynews.domain.times import Seconds
from mynews.engine.archive import State

LISTS = 6
LIST_LENGTH = 200
SAME_LIST: Seconds = 60.0
"""Showings with no request id belong to one list if they are this close in time."""


@dataclass(slots=True)
class Showing:
    request_id: str
    at: Seconds
    positions: dict[str, int] = field(default_factory=dict)
    """By article; -1 where the position was not reported."""


class Showings:
    def __init__(self) -> None:
        self.lists: list[Showing] = []

    def add(self, article: str, at: Seconds, request_id: str, position: int | None) -> bool:
        """Whether it counts: an article is shown once in a list, however often it is reported."""
        for showing in reversed(self.lists):
            if showing.request_id == request_id and (
                request_id or abs(at - showing.at) < SAME_LIST
            ):
                break
        else:
            showing = Showing(request_id, at)
            self.lists = [*self.lists[1 - LISTS :], showing]
        if article in showing.positions or len(showing.positions) >= LIST_LENGTH:
            return False
        showing.positions[article] = -1 if position is None else position
        return True

    def behind(self, article: str, request_id: str) -> Showing | None:
        """The list from which a read was chosen: the one it names, or else the last that had it."""
        offers = [showing for showing in reversed(self.lists) if article in showing.positions]
        named = (showing for showing in offers if showing.request_id == request_id)
        return next(named, offers[0] if offers else None)

    def state(self) -> State:
        return {"lists": [[s.request_id, s.at, dict(s.positions)] for s in self.lists]}

    def load(self, state: State) -> None:
        self.lists = [Showing(id_, at, dict(positions)) for id_, at, positions in state["lists"]]
