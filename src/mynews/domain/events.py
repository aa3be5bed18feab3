"""What readers do: events on articles, and actions that steer their own profile."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class EventType(StrEnum):
    READ = "read"
    SHOWN = "shown"
    STAR = "star"
    LIKE = "like"
    DISLIKE = "dislike"


@dataclass(frozen=True, slots=True)
class Event:
    user: str
    article: str
    at: datetime
    type: EventType = EventType.READ
    request_id: str = ""
    """Joins what was shown to what was then read."""
    position: int | None = None
    id: str = ""
    """A retry with the same id counts once."""
    weight: float = 1.0
    """How much it teaches: 1 for an article opened, 0 for one only marked as read.

    For an impression: 1 if the user saw it, and 0 if it was only sent to them.
    """
    placement: str = ""
    """Where on the site the list was, such as "home" or "read-next"."""
    dwell: float | None = None
    """Seconds spent on the article. It may follow a click, in a second read of the same article."""


class ActionType(StrEnum):
    # The target is a subscription's id.
    SUBSCRIBE = "subscribe"
    UNSUBSCRIBE = "unsubscribe"
    # The target is an article's id. The first three take back an event.
    UNREAD = "unread"
    UNSTAR = "unstar"
    UNRATE = "unrate"
    SCROLLED_PAST = "scrolled-past"  # it stays read, but the read no longer teaches
    SEPARATE = "separate"  # "not the same story"
    REJOIN = "rejoin"
    DESCRIBE = "describe"  # the article is the reader's own text, for the interest in `detail`
    # The target is any article of a thread, and `detail` a `ThreadStance`, or "" to take it back.
    THREAD = "thread"
    # The target is an interest's id; a category's id is its path.
    BOOST = "boost"
    MUTE = "mute"
    RESET = "reset"  # neither boosted nor muted
    FORGET = "forget"
    UNFORGET = "unforget"  # takes back the latest `FORGET`
    # The target is words or a source's name, and `detail` a `RuleEffect`, or "" to drop the rule.
    WORD_RULE = "word-rule"
    SOURCE_RULE = "source-rule"


class RuleEffect(StrEnum):
    ALWAYS = "always"
    NEVER = "never"


class ThreadStance(StrEnum):
    FOLLOW = "follow"
    ENOUGH = "enough"
    """No more of the thread is offered. Unlike a dislike, it teaches nothing about its subject."""


@dataclass(frozen=True, slots=True)
class Action:
    user: str
    type: ActionType
    target: str
    at: datetime
    detail: str = ""
