"""An editor's overrides of the ranking, each on one public article."""

import math
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from mynews.domain.times import Seconds

DEFAULT_FACTOR = 2.0


class OverrideAction(StrEnum):
    PIN = "pin"  # stands at `position` until the end time
    BOOST = "boost"  # stands `factor` times nearer the top until the end time
    HIDE = "hide"  # is withheld everywhere until the end time
    EXPIRE = "expire"  # is offered until the end time, and can still be opened after it
    REMOVE = "remove"  # was deleted, and is not stored when it is sent again


PROMOTIONS = (OverrideAction.PIN, OverrideAction.BOOST)


@dataclass(frozen=True, slots=True)
class Override:
    """An article has at most one of each action."""

    article: str
    action: OverrideAction
    created: datetime
    until: datetime | None = None
    position: int | None = None
    """A pin's, counted from 0."""
    factor: float | None = None
    """A boost's."""

    @property
    def end(self) -> Seconds:
        """With no end time, an article expires at once and any other override lasts for ever."""
        if self.until:
            return self.until.timestamp()
        return -math.inf if self.action == OverrideAction.EXPIRE else math.inf

    def is_active(self, now: Seconds) -> bool:
        return now >= self.end if self.action == OverrideAction.EXPIRE else now < self.end
