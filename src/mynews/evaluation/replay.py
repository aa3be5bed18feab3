"""Playing a timeline through the engine that serves."""

from collections.abc import Iterator, Sequence

from mynews.domain.events import Event, EventType
from mynews.domain.times import moment
from mynews.engine.archive import MemoryArchive
from mynews.engine.engine import Engine
from mynews.engine.tuning import Tuning
from mynews.evaluation.timeline import Step, Timeline
from mynews.evaluation.trials import Trial
from mynews.service.progress import Progress, silent


class Replay:
    """Iterating stops at each trial, with `engine` knowing all that came before it and no more.

    Asking for a ranking teaches the engine nothing, so any number of rankers can share a replay.
    """

    def __init__(
        self, timeline: Timeline, tuning: Tuning | None = None, progress: Progress = silent
    ) -> None:
        self._timeline, self._progress = timeline, progress
        self._archive = MemoryArchive()
        self.engine = Engine(self._archive, tuning or Tuning())

    def __iter__(self) -> Iterator[Trial]:
        steps = self._timeline.steps
        for done, step in enumerate(steps):
            self._progress("Replaying", done, len(steps))
            self._prepare(step)
            if step.trial:
                yield step.trial
            self._observe(step.events)

    def _prepare(self, step: Step) -> None:
        if step.documents:
            self._archive.add(step.documents)
            self.engine.add(step.documents)
        for user, history in step.histories.items():
            # Dated long ago, they teach the reader's profile but are no sign of what is hot now.
            long_ago = moment(self._timeline.history_time)
            self._observe([Event(user, article, long_ago) for article in history])

    def _observe(self, events: Sequence[Event]) -> None:
        for event in events:
            if event.type is not EventType.SHOWN:
                self._archive.mark_read(event.user, [event.article])
        if events:
            self.engine.observe(events)
