"""A user's marks on an article, and the one rule for how events and actions change them."""

from typing import Any, NamedTuple

from mynews.domain.events import ActionType, EventType

BOUNCE_SECONDS = 5.0
"""A shorter visit is a bounce: too short to have read more than the headline."""

MARK_CHANGES: dict[EventType | ActionType, tuple[str, Any]] = {
    EventType.READ: ("read", True),
    EventType.STAR: ("starred", True),
    EventType.LIKE: ("rating", 1),
    EventType.DISLIKE: ("rating", -1),
    ActionType.UNREAD: ("read", False),
    ActionType.UNSTAR: ("starred", False),
    ActionType.UNRATE: ("rating", 0),
    ActionType.SCROLLED_PAST: ("weight", 0.0),
    ActionType.SEPARATE: ("separated", True),
    ActionType.REJOIN: ("separated", False),
}
"""The field of a `Mark` that each type sets, and its new value. Other types change no mark."""


def opposites_of(type: EventType | ActionType) -> list[EventType | ActionType]:
    """The types that set the same field to another value.

    >>> [str(each) for each in opposites_of(EventType.LIKE)]
    ['dislike', 'unrate']
    """
    field, value = MARK_CHANGES[type]
    return [other for other, (its, to) in MARK_CHANGES.items() if its == field and to != value]


class Mark(NamedTuple):
    read: bool = False
    starred: bool = False
    rating: int = 0
    separated: bool = False
    """Whether the user said that the article is not part of its story."""
    weight: float = 0.0
    """The highest weight of their reads: 1 if they opened it, 0 if they only marked it as read."""
    dwell: float | None = None
    """The longest dwell time that was reported with their reads."""

    @property
    def strength(self) -> float:
        """How much the user liked it: the read's weight, plus 1 for a star and 1 for a like.

        A dislike is -1, whatever else they did. A read weighs nothing if they only ever bounced.

        >>> clicked = Mark().after(EventType.READ)
        >>> bounced = clicked.after(EventType.READ, dwell=2)
        >>> clicked.strength, bounced.strength, bounced.after(EventType.READ, dwell=40).strength
        (1.0, 0.0, 1.0)
        """
        bounced = self.dwell is not None and self.dwell < BOUNCE_SECONDS
        weight = 0.0 if bounced else self.weight
        return -1.0 if self.rating < 0 else weight + self.starred + self.rating

    def after(
        self, type: EventType | ActionType, weight: float = 1.0, dwell: float | None = None
    ) -> "Mark":
        """The mark after an event or action of this type.

        >>> mark = Mark().after(EventType.READ).after(EventType.STAR)
        >>> mark.strength, mark.after(ActionType.UNREAD).strength
        (2.0, 1.0)
        """
        if type not in MARK_CHANGES:
            return self
        field, value = MARK_CHANGES[type]
        if field == "read":
            strongest = max(self.weight, weight) if value else 0.0
            longest = longer(self.dwell, dwell) if value else None
            return Mark(value, self.starred, self.rating, self.separated, strongest, longest)
        return self._replace(**{field: value})


def longer(dwell: float | None, other: float | None) -> float | None:
    """The longer of two dwell times, either of which may be unknown."""
    return other if dwell is None or (other is not None and other > dwell) else dwell
