"""Playing a timeline through the engine that serves."""

from collections.abc import Iterator, Mapping

from mynews.domain.events import Event
from mynews.domain.times import moment
from mynews.engine.archive import MemoryArchive
from mynews.engine.engine import Engine
from mynews.engine.ranking.ranker import Ranker
from mynews.evaluation.timeline import Step, Timeline
from mynews.evaluation.trials import Trial
from mynews.service.progress import Progress, silent


class Replay:
    """Iterating stops at each trial, with `engine` knowing all that came before it and no more.

    Asking for a ranking teaches the engine nothing, so any number of rankers can share a replay.
    """

    def __init__(
        self, timeline: Timeline, rankers: Mapping[str, Ranker], progress: Progress = silent
    ) -> None:
        self._timeline, self._progress = timeline, progress
        self._archive = MemoryArchive()
        self.engine = Engine(self._archive, rankers)

    def __iter__(self) -> Iterator[Trial]:
        steps = self._timeline.steps
        for done, step in enumerate(steps):
            self._progress("Replaying", done, len(steps))
            self._prepare(step)
            if step.trial:
                yield step.trial
            self.engine.observe(step.events)

    def _prepare(self, step: Step) -> None:
        if step.documents:
            self._archive.add(step.documents)
            self.engine.add(step.documents)
        for user, history in step.histories.items():
            # Dated long ago, they teach the reader's profile but are do not count as popular now.
            long_ago = moment(self._timeline.history_time)
            self.engine.observe([Event(user, article, long_ago) for article in history])
