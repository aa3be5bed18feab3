"""A simulated reader, who keeps the score of their own editions.

They follow three subjects, and half way through the stream they drop one and take up a fourth.
"""

import random
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

from benchmarks.editions.streams import Label, Stream
from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.queries import Query
from mynews.domain.reasons import TypedInterest
from mynews.engine.engine import Engine
from mynews.engine.ranking.pipeline import RankedId

FRESH_POLLS = 3
PER_SUBJECT = 6
"""The stories on one subject that count as found in one edition."""
FIRST_READS = 3
OPENS = {"wanted": 0.7, "big": 0.25}
OPENS_OTHERS = 0.03


class Reader:
    def __init__(self, name: str, stream: Stream, subjects: list[str], *, types: bool) -> None:
        self.name, self.counts, self.seen = name, Counter[str](), set[str]()
        self._stream, self._subjects, self._types = stream, subjects, types
        self._random, self._big = random.Random(f"{name} {subjects}"), stream.big_events()
        self._switch = len(stream.polls) // 2

    def visit(self, engine: Engine, poll: int) -> None:
        at = self._stream.polls[poll].at
        for subject in {0: self._subjects[:3], self._switch: self._subjects[3:]}.get(poll, ()):
            (self._type if self._types else self._look_up)(engine, subject, poll, at)
        if not poll:
            return
        at, request = at + timedelta(hours=1), f"{self.name} {poll}"
        picks = engine.recommend(self.name, at.timestamp(), Query())
        events = [
            Event(self.name, pick.id, at, EventType.SHOWN, request, place)
            for place, pick in enumerate(picks)
        ]
        for place, verdict in enumerate(self._judge(picks, poll)):
            if self._random.random() < OPENS.get(verdict, OPENS_OTHERS):
                later = at + timedelta(minutes=place + 1)
                events.append(Event(self.name, picks[place].id, later, request_id=request))
        engine.observe(events)

    def most_found(self) -> int:
        """What an editor who knew the labels would find."""
        found = set[str]()
        for poll in range(1, len(self._stream.polls)):
            served = Counter[str]()
            for label in self._stream.labels.values():
                is_new = label.event not in found and 0 <= poll - label.poll < FRESH_POLLS
                if is_new and label.is_ordinary and self._serves(label, poll, served):
                    found.add(label.event)
        return len(found)

    def _follows(self, poll: int) -> set[str]:
        return set(self._subjects[:3] if poll < self._switch else self._subjects[1:])

    def _type(self, engine: Engine, subject: str, poll: int, at: datetime) -> None:
        text = self._stream.typed[subject]
        text = replace(text, id=f"{self.name} {subject}", time=at.timestamp())
        engine.add([text])
        engine.act(Action(self.name, ActionType.DESCRIBE, text.id, at, text.title))

    def _look_up(self, engine: Engine, subject: str, poll: int, at: datetime) -> None:
        on_subject = [
            id
            for id, label in self._stream.labels.items()
            if label.poll <= poll and label.is_ordinary and subject in label.subjects
            if label.event not in self.seen
        ]
        for id in self._random.sample(on_subject, min(FIRST_READS, len(on_subject))):
            self.seen.add(self._stream.labels[id].event)
            engine.observe([Event(self.name, id, at)])

    def _judge(self, picks: list[RankedId], poll: int) -> list[str]:
        verdicts, served, threads = [], Counter[str](), Counter[str]()
        for pick in picks:
            label = self._stream.labels[pick.id]
            verdicts.append(verdict := self._verdict(label, poll))
            self.seen.add(label.event)
            threads[label.thread] += bool(label.thread)
            self.counts.update(["slots", verdict])
            self.counts["found"] += verdict == "wanted" and self._serves(label, poll, served)
            self.counts["crowded"] += threads[label.thread] > 2
            if isinstance(pick.why, TypedInterest):
                phrases = {self._stream.typed[subject].title for subject in label.subjects}
                self.counts.update(matches=1, true_matches=pick.why.name in phrases)
            if (since := poll - self._switch) >= 0:
                self.counts[f"dropped {since + 1}"] += self._subjects[0] in label.subjects
                self.counts[f"taken up {since + 1}"] += self._subjects[3] in label.subjects
        return verdicts

    def _verdict(self, label: Label, poll: int) -> str:
        if label.event in self.seen:
            return "repeat"
        if not label.is_ordinary:
            return "junk"
        if poll - label.poll >= FRESH_POLLS:
            return "repeat"
        if label.subjects & self._follows(poll):
            return "wanted"
        return "big" if label.event in self._big else "other"

    def _serves(self, label: Label, poll: int, served: Counter[str]) -> bool:
        """Whether one of its subjects has room in this edition. If so, it takes that place."""
        subjects = sorted(label.subjects & self._follows(poll), key=lambda s: (served[s], s))
        served.update(subjects[:1])
        return bool(subjects) and served[subjects[0]] <= PER_SUBJECT
