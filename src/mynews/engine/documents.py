"""An article in the form that the engine indexes, and the array types that the engine uses."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mynews.domain.overrides import Override, OverrideAction
from mynews.domain.subjects import SUBJECT_NAMES, SUBJECTS
from mynews.domain.times import Seconds

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
"""Indices into an array or a list."""
Terms = NDArray[np.int32]
"""Hashed terms in the order of the text, the title's first, with repeats."""

SubjectTags = NDArray[np.void]
"""`TAGS` places in `SUBJECTS`, nearest first. Their weights have unit length, or are all zero."""

TAGS = 8
SUBJECT_TAG = np.dtype([("id", "<u2"), ("weight", "<f4")])
UNTAGGED: SubjectTags = np.zeros(TAGS, SUBJECT_TAG)
UNTAGGED["id"] = range(TAGS)
CLEAR_SUBJECT = 0.6
SUMMARY_CHARACTERS = 1_000


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    """What is computed once for each article, and then stored."""

    vector: Floats
    """Unit length, shape (dimensions,)."""
    category: str
    story: str
    original: str
    """The id of the first article of which this is a near copy, or else its own id."""
    format: str = ""
    """A value of `Format`, or "" for an ordinary article."""
    language: str = ""
    """An ISO 639-1 code, or "" if the text does not settle it."""
    url_section: str = ""
    """The link's host and section, such as ``example.org/sport``, or "" if there is no link."""
    subjects: SubjectTags = field(default_factory=lambda: UNTAGGED)
    thread: str = ""
    """The id shared by the stories of one running event. Empty stands for the story's id."""
    first_story: str = ""
    """Its story before any regrouping. Profiles keep this one, which is the same whenever they
    catch up."""
    subject: str = field(init=False)
    """The name of the nearest subject, if it stands out from the others; else ""."""

    def __post_init__(self) -> None:
        nearest, weight = self.subjects.item(0)
        subject = SUBJECT_NAMES[nearest] if weight >= CLEAR_SUBJECT else ""
        object.__setattr__(self, "subject", subject)
        object.__setattr__(self, "first_story", self.first_story or self.story)

    def topics(self) -> Floats:
        """The vector, followed by a weight for every subject."""
        topics = np.zeros(len(self.vector) + len(SUBJECTS), np.float32)
        topics[: len(self.vector)] = self.vector
        topics[len(self.vector) :][self.subjects["id"]] = self.subjects["weight"]
        return topics


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Document:
    id: str
    title: str
    source: str
    time: Seconds
    """When it was published. If it is not `dated`, when it arrived or an earlier estimate."""
    terms: Terms
    analysis: Analysis | None = None
    """None until the article is analysed; meanwhile it ranks on words and freshness."""
    dated: bool = True
    feeds: frozenset[int] | None = None
    """The feeds whose subscribers may see it. None is everyone; an empty set is nobody."""
    summary: str = ""
    """The first `SUMMARY_CHARACTERS` of the article's summary."""
    extra: dict[str, Any] | None = None
    versions: tuple["Document", ...] = ()
    """Where readers' feeds gave them different texts: each text with its own `feeds`."""
    overrides: tuple[Override, ...] = ()

    def override(self, action: OverrideAction) -> Override | None:
        return next((each for each in self.overrides if each.action == action), None)

    def end_of(self, *actions: OverrideAction, default: Seconds = -np.inf) -> Seconds:
        """The latest end time of its overrides with these actions."""
        if not self.overrides:
            return default
        return max((each.end for each in self.overrides if each.action in actions), default=default)

    @property
    def embargo_end(self) -> Seconds:
        """Its text, if it has any, is withheld until its date and while editors hide it."""
        hidden_until = self.end_of(OverrideAction.HIDE) if self.title else -np.inf
        return max(self.time if self.dated else -np.inf, hidden_until)

    @property
    def is_private(self) -> bool:
        """Whether it is one user's import or typed interest, which is offered to nobody."""
        return self.feeds == frozenset()

    def is_published(self, now: Seconds) -> bool:
        return self.embargo_end <= now

    def quotable_at(self, now: Seconds) -> Self:
        """The document, without its text if it is still under embargo."""
        return self if self.is_published(now) else replace(self, title="", summary="")
