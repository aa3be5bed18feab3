"""Simulated readers of a labelled stream, who move from one thread to the next."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from mynews.domain.categories import section_of
from mynews.domain.times import Seconds
from mynews.engine.documents import Document
from mynews.evaluation.streams import Stream
from mynews.evaluation.tree_paper.daily import CANDIDATES
from mynews.evaluation.tree_paper.sweep import Period


@dataclass(frozen=True, slots=True)
class ReaderConfig:
    subjects: int = 0
    """How many lasting subjects a reader has besides the thread."""
    opens: float = 0.7
    """The chance that they read an item of their thread or subjects."""
    most_of_thread: int = 10
    most_of_subject: int = 5
    """Reads in one poll."""
    stay: tuple[int, int] = (3, 5)
    """They leave a thread after this many polls, or sooner if a poll has nothing of it."""
    fewest_reports: int = 2
    """They take up a thread only if it has this many reports in this poll and in the next."""


class Phase(StrEnum):
    MOVE = "the day of a move"
    NEXT = "the day after"
    LATER = "later days"


class Visit(NamedTuple):
    """One reader at one poll."""

    at: Seconds
    reads: list[str]
    candidates: list[str]
    thread: str
    phase: Phase | None
    """None if they have not moved yet, or follow no thread."""


class Readers:
    def __init__(self, stream: Stream, documents: Mapping[str, Document]) -> None:
        self._polls = stream.polls
        self._threads: list[dict[str, list[str]]] = [defaultdict(list) for _ in stream.polls]
        self._subjects: list[dict[str, list[str]]] = [defaultdict(list) for _ in stream.polls]
        sections: dict[str, Counter[str]] = defaultdict(Counter)
        for number, poll in enumerate(stream.polls):
            for article in poll.articles:
                label, analysis = stream.labels[article.id], documents[article.id].analysis
                for subject in label.subjects:
                    self._subjects[number][subject].append(article.id)
                if label.thread and analysis:
                    self._threads[number][label.thread].append(article.id)
                    sections[label.thread][section_of(analysis.category)] += 1
        self._sections = {
            thread: max(tally, key=tally.__getitem__) for thread, tally in sections.items()
        }

    def visits(self, config: ReaderConfig, seed: int) -> Iterator[Visit]:
        chance = random.Random(seed)
        every = sorted({subject for poll in self._subjects for subject in poll})
        subjects = chance.sample(every, min(config.subjects, len(every)))

        def opened(articles: list[str], most: int) -> list[str]:
            shuffled = chance.sample(articles, len(articles))
            return [article for article in shuffled if chance.random() < config.opens][:most]

        for number, (thread, phase) in enumerate(self._course(config, chance)):
            reads = opened(self._threads[number].get(thread, []), config.most_of_thread)
            for subject in subjects:
                reads += opened(self._subjects[number].get(subject, []), config.most_of_subject)
            reads, poll = list(dict.fromkeys(reads)), self._polls[number]
            unread = [article.id for article in poll.articles if article.id not in reads]
            others = chance.sample(unread, min(CANDIDATES - len(reads), len(unread)))
            yield Visit(poll.at.timestamp(), reads, sorted(reads + others), thread, phase)

    def _course(
        self, config: ReaderConfig, chance: random.Random
    ) -> Iterator[tuple[str, Phase | None]]:
        """The thread that a reader follows at each poll, or ""."""
        followed: list[str] = []
        thread, since, until = "", 0, 0
        for number, reports in enumerate(self._threads):
            if number >= until or thread not in reports:
                choices = self._choices(number, followed, config)
                thread = chance.choice(choices) if choices else ""
                followed += [thread] if thread else []
                since, until = number, number + chance.randint(*config.stay)
            has_moved = thread and len(followed) > 1
            yield thread, list(Phase)[min(number - since, 2)] if has_moved else None

    def _choices(self, number: int, followed: list[str], config: ReaderConfig) -> list[str]:
        """New threads that are running: as in the paper, of the last one's category if any is."""
        polls = self._threads[number : number + 2]
        running = [
            thread
            for thread in polls[0]
            if thread not in followed
            and all(len(poll.get(thread, ())) >= config.fewest_reports for poll in polls)
        ]
        section = self._sections[followed[-1]] if followed else None
        return [thread for thread in running if self._sections[thread] == section] or running


def is_tested(visit: Visit, start: Seconds) -> bool:
    return bool(visit.at >= start and visit.phase and 0 < len(visit.reads) < len(visit.candidates))


def periods_of(
    visits: list[Visit], documents: Mapping[str, Document], start: Seconds
) -> list[Period]:
    """A period for each visit that is tested. Its own reads teach only the later ones."""
    periods, reads = [], list[tuple[Document, Seconds]]()
    for visit in visits:
        if is_tested(visit, start):
            analyses = [analysis for a in visit.candidates if (analysis := documents[a].analysis)]
            relevant = [article in visit.reads for article in visit.candidates]
            periods.append(Period(reads, visit.at, analyses, relevant))
            reads = []
        reads += [(documents[article], visit.at) for article in visit.reads]
    return periods
