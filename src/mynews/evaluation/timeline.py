"""A log as the steps that a live server would have gone through, each knowing only its past."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Self

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType
from mynews.domain.times import DAY, Seconds
from mynews.engine.documents import SUMMARY_CHARACTERS, Document
from mynews.engine.stories.analyser import Analyser
from mynews.engine.stories.groups import Assignment
from mynews.engine.text.tokens import article_terms
from mynews.evaluation.logs import Log
from mynews.evaluation.regrouping import Grouped
from mynews.evaluation.trials import Trial, next_reads, shown_lists, without_repeat_reads
from mynews.service.progress import Progress, silent

HISTORY_AGE = 7 * DAY
"""How long before a log begins the reads without a time, and their articles, are taken to be."""
_BATCH = 500
"""A whole archive may arrive at once, and the cost of a batch grows with its square."""


@dataclass(slots=True)
class Step:
    """What happens at one moment, in the order of these fields."""

    at: Seconds
    regrouped: list[Document] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    histories: dict[str, list[str]] = field(default_factory=dict)
    trial: Trial | None = None
    events: list[Event] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Timeline:
    name: str
    steps: list[Step]
    shown: bool
    """Whether the trials are lists that were shown, rather than picks from everything."""
    encoded: int = 0
    """How many of the articles the encoder understood. The others have TF-IDF vectors."""

    @property
    def history_time(self) -> Seconds:
        return self.steps[0].at - HISTORY_AGE

    def trials(self) -> list[Trial]:
        return [step.trial for step in self.steps if step.trial]

    def documents(self) -> dict[str, Document]:
        return {document.id: document for step in self.steps for document in step.documents}

    def with_documents(self, documents: Mapping[str, Document]) -> Self:
        """The same timeline, with another form of each article. Later changes of story remain."""

        def regrouped(old: Document) -> Document:
            new = documents[old.id]
            assert old.analysis
            assert new.analysis
            return replace(new, analysis=Assignment.of(old.analysis).given_to(new.analysis))

        steps = [
            replace(
                step,
                documents=[documents[document.id] for document in step.documents],
                regrouped=list(map(regrouped, step.regrouped)),
            )
            for step in self.steps
        ]
        return replace(self, steps=steps)


def build_timeline(
    log: Log,
    analyser: Analyser,
    *,
    until: Seconds = float("inf"),
    use_showings: bool = True,
    progress: Progress = silent,
) -> Timeline:
    """`analyser` must be new, as it learns from the articles in the order of their arrival."""
    arrivals = Arrivals(log.articles, analyser)
    return timeline_with(log, arrivals, until=until, use_showings=use_showings, progress=progress)


def timeline_with(
    log: Log,
    arrivals: "Arrivals",
    *,
    until: Seconds = float("inf"),
    use_showings: bool = True,
    progress: Progress = silent,
) -> Timeline:
    """`build_timeline`, for a caller that goes on to take later articles from `arrivals`."""
    events = _in_order(log.events)
    trials = shown_lists(events) if use_showings else {}
    shown = bool(trials)
    if not shown:
        events = without_repeat_reads(events, log.histories)
        trials = next_reads(events, [user for user, reads in log.histories.items() if reads])

    steps = [step for step in _steps(events, trials) if step.at < until]
    histories = dict(log.histories)
    for done, step in enumerate(steps):
        progress("Analysing articles", done, len(steps))
        first = step.events[0]
        arrivals.published_by(step.at)
        if history := histories.pop(first.user, None):
            step.histories[first.user] = history
            arrivals.mentioned(history, steps[0].at - HISTORY_AGE)
        if step.trial and step.trial.candidates:
            arrivals.mentioned(step.trial.candidates, step.at, shown=True)
        elif not step.trial:
            arrivals.mentioned([event.article for event in step.events], step.at)
        step.documents = arrivals.take()
        step.regrouped = arrivals.grouped.take_changed()
        # An article known only from this read was no candidate for it, and arrives just after.
        arrivals.mentioned([event.article for event in step.events], step.at)
    return Timeline(log.name, steps, shown, arrivals.encoded)


def _in_order(events: list[Event]) -> list[Event]:
    """By time, with retries left out. Within one moment, a list is shown before it is read."""
    first: dict[object, Event] = {}
    for place, event in enumerate(sorted(events, key=lambda e: (e.at, e.type != EventType.SHOWN))):
        first.setdefault((event.user, event.id) if event.id else place, event)
    return list(first.values())


def _steps(events: list[Event], trials: dict[int, Trial]) -> Iterator[Step]:
    """A step holds one user's events at one moment, and a trial always opens a new one."""
    for (_, at), places in groupby(range(len(events)), lambda p: (events[p].user, events[p].at)):
        step = None
        for place in places:
            if step and place in trials:
                yield step
                step = None
            step = step or Step(at.timestamp(), trial=trials.get(place))
            step.events.append(events[place])
        assert step
        yield step


class Arrivals:
    """An article arrives when it is published, or when the log first mentions it if sooner."""

    def __init__(self, articles: list[Article], analyser: Analyser) -> None:
        self.encoded = 0
        self._analyser = analyser
        self._waiting = {article.id: article for article in articles}
        times = [(a.published.timestamp(), a.id) for a in self._waiting.values() if a.published]
        self._schedule = sorted(times, reverse=True)
        self.grouped = Grouped()
        self._arrived: list[tuple[Article, Document]] = []

    def published_by(self, now: Seconds) -> None:
        while self._schedule and self._schedule[-1][0] <= now:
            self.mentioned([self._schedule.pop()[1]], now)

    def mentioned(self, ids: Iterable[str], at: Seconds, *, shown: bool = False) -> None:
        for article_id in ids:
            if article := self._waiting.pop(article_id, None):
                # One that is being shown is out, whatever its date says.
                time = article.published.timestamp() if article.published and not shown else at
                self._arrived.append((article, _document(article, time)))

    def take(self) -> list[Document]:
        """Those that have arrived since the last call, analysed."""
        arrived, self._arrived = self._arrived, []
        for start in range(0, len(arrived), _BATCH):
            self._analyse(arrived[start : start + _BATCH])
        return self.grouped.take([article.id for article, _ in arrived])

    def _analyse(self, batch: list[tuple[Article, Document]]) -> None:
        articles, documents = zip(*batch, strict=True)
        encoded = self._analyser.encode(articles)
        self.encoded += sum(embedding is not None for embedding in encoded.embeddings)
        analyses, changes = self._analyser.analyse_and_regroup(
            articles, documents, encoded, {}, lambda *_: True
        )
        for change in changes:
            self.grouped.apply(change)
        self.grouped.add(replace(d, analysis=a) for d, a in zip(documents, analyses, strict=True))


def _document(article: Article, time: Seconds) -> Document:
    return Document(
        article.id,
        article.title,
        article.source,
        time,
        article_terms(article),
        dated=article.published is not None,
        summary=article.summary[:SUMMARY_CHARACTERS],
        extra=article.extra,
    )
