"""Why an article is in a list, as facts that can be checked against the log.

`str()` gives the sentence that a reader sees.
"""

from dataclasses import dataclass
from typing import Literal

from mynews.domain.overrides import OverrideAction
from mynews.domain.times import DAY, Seconds

Verb = Literal["read", "starred", "liked"]


def quote_title(title: str, length: int = 50) -> str:
    """In quotation marks, and short enough for a phone.

    >>> quote_title("Dockers walk out at the country's largest port, as talks over pay collapse")
    "“Dockers walk out at the country's largest port…”"
    """
    if len(title) > length:
        title = title[:length].rsplit(" ", 1)[0].rstrip(",:;.–—- ") + "…"
    return f"“{title}”"


@dataclass(frozen=True, slots=True)
class AlwaysRule:
    text: str

    def __str__(self) -> str:
        return f"You asked always to see {quote_title(self.text)}."


@dataclass(frozen=True, slots=True)
class Overridden:
    action: OverrideAction

    def __str__(self) -> str:
        done = {"pin": "Pinned", "boost": "Boosted", "expire": "Marked as expired"}[self.action]
        return f"{done} by the editors."


@dataclass(frozen=True, slots=True)
class FollowedThread:
    def __str__(self) -> str:
        return "You follow this thread."


@dataclass(frozen=True, slots=True)
class TypedInterest:
    name: str

    def __str__(self) -> str:
        return f"Matches your interest in {quote_title(self.name)}."


@dataclass(frozen=True, slots=True)
class NearTypedInterest:
    name: str

    def __str__(self) -> str:
        return f"Related to {quote_title(self.name)}, which you asked for."


@dataclass(frozen=True, slots=True)
class Boosted:
    interest: str
    name: str

    def __str__(self) -> str:
        return f"You asked for more on {quote_title(self.name)}."


@dataclass(frozen=True, slots=True)
class ReadsOnSubject:
    name: str
    articles: tuple[str, ...]
    """Two or more that the reader has read, whose main subject is the same as this one's."""

    def __str__(self) -> str:
        return f"You have read {len(self.articles)} articles on {quote_title(self.name)}."


@dataclass(frozen=True, slots=True)
class SimilarTo:
    article: str
    title: str
    verb: Verb
    is_loose: bool = False

    def __str__(self) -> str:
        if self.is_loose:
            return f"Loosely related to {quote_title(self.title)}, which you {self.verb}."
        return f"Because you {self.verb} {quote_title(self.title)}."


@dataclass(frozen=True, slots=True)
class ReadsFromSource:
    source: str
    articles: tuple[str, ...]

    def __str__(self) -> str:
        return f"You have read {len(self.articles)} articles from {self.source}."


@dataclass(frozen=True, slots=True)
class Coverage:
    sources: int
    is_top_story: bool = False

    def __str__(self) -> str:
        start = "A top story, covered" if self.is_top_story else "Covered"
        return f"{start} by {self.sources} sources."


@dataclass(frozen=True, slots=True)
class Popular:
    when: Literal["right now", "today", "this week"]

    def __str__(self) -> str:
        return f"Popular with readers {self.when}."


@dataclass(frozen=True, slots=True)
class ReadTogether:
    def __str__(self) -> str:
        return "Read by people who read like you."


@dataclass(frozen=True, slots=True)
class Exploring:
    subject: str
    """It may be empty."""

    def __str__(self) -> str:
        return f"Something different: {self.subject}." if self.subject else "Something different."


@dataclass(frozen=True, slots=True)
class Recent:
    age: Seconds
    section: str
    """As a heading. It may be empty."""

    def __str__(self) -> str:
        days = int(self.age // DAY)
        when = {0: "From the last 24 hours", 1: "A day old"}.get(days, f"{days} days old")
        return f"{when}, in {self.section}." if self.section else f"{when}."


Fact = (
    AlwaysRule
    | Overridden
    | FollowedThread
    | TypedInterest
    | NearTypedInterest
    | Boosted
    | ReadsOnSubject
    | SimilarTo
    | ReadsFromSource
    | Coverage
    | Popular
    | ReadTogether
    | Exploring
    | Recent
)
