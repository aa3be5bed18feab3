"""Which story and thread each recent article is in, and the changes that are made to them."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np

from mynews.engine.documents import Analysis

Level = Literal["story", "thread"]
LEVELS: tuple[Level, ...] = ("story", "thread")


@dataclass(frozen=True, slots=True)
class Assignment:
    story: str
    thread: str
    original: str
    """The id of the first article of which this is a near copy, or else its own id."""

    @classmethod
    def alone(cls, article_id: str) -> Self:
        """A new story, in no thread."""
        digest = hashlib.blake2b(article_id.encode(errors="replace"), digest_size=8).hexdigest()
        return cls(digest, digest, article_id)

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        return cls(analysis.story, analysis.thread or analysis.story, analysis.original)

    def given_to(self, analysis: Analysis) -> Analysis:
        return replace(analysis, story=self.story, thread=self.thread, original=self.original)

    def at(self, level: Level) -> str:
        return self.story if level == "story" else self.thread


class Merge(NamedTuple):
    """Every article of one story or thread, however old, takes the id of another."""

    level: Level
    old: str
    new: str

    def applied(self, article_id: str, assignment: Assignment) -> Assignment:
        if assignment.at(self.level) != self.old:
            return assignment
        return replace(assignment, **{self.level: self.new})


class Move(NamedTuple):
    """One article leaves its story for another of the same thread."""

    article: str
    story: str

    def applied(self, article_id: str, assignment: Assignment) -> Assignment:
        if article_id != self.article:
            return assignment
        return replace(assignment, story=self.story)


Regrouping = Merge | Move


class Groups:
    """The assignment of each row of a window."""

    def __init__(self, capacity: int) -> None:
        self._assignments: dict[int, Assignment] = {}
        self.codes = {level: np.zeros(capacity, np.int64) for level in LEVELS}
        """The hash of each row's story and thread, so that whole arrays can be compared."""
        self._members = {level: defaultdict[str, set[int]](set) for level in LEVELS}
        self._copies = Counter[str]()

    def __getitem__(self, row: int) -> Assignment:
        return self._assignments[row]

    def __setitem__(self, row: int, assignment: Assignment) -> None:
        if row in self._assignments:
            del self[row]
        self._assignments[row] = assignment
        self._copies[assignment.original] += 1
        for level in LEVELS:
            self.codes[level][row] = hash(assignment.at(level))
            self._members[level][assignment.at(level)].add(row)

    def __delitem__(self, row: int) -> None:
        assignment = self._assignments.pop(row)
        self._copies[assignment.original] -= 1
        if not self._copies[assignment.original]:
            del self._copies[assignment.original]
        for level, members in self._members.items():
            members[assignment.at(level)].remove(row)
            if not members[assignment.at(level)]:
                del members[assignment.at(level)]

    def apply(self, merge: Merge) -> Merge:
        for row in list(self._members[merge.level].get(merge.old, ())):
            self[row] = replace(self[row], **{merge.level: merge.new})
        return merge

    def fellows(self, level: Level, row: int) -> set[int]:
        """The rows of this row's story or thread, with itself."""
        return self._members[level][self[row].at(level)]

    def has_copies(self, row: int) -> bool:
        return self._copies[self[row].original] > 1

    def repeat_share(self, prior_articles: int) -> float:
        """The share of articles that are not the first of their story. Copies are not counted."""
        distinct = len(self._copies)
        return (distinct - len(self._members["story"])) / (distinct + prior_articles)
