"""A click log replayed through a real `serve`, over the public HTTP API, beside `evaluate`.

python -m benchmarks.live_replay DATA LOG TEST_FROM [--until TIME] [--up-front] [--late-histories]

The second replay kills the server a third of the way through the test, and stops it at two thirds.
"""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import numpy as np

from benchmarks.speed.client import served
from mynews.domain.events import Event
from mynews.domain.times import iso, moment
from mynews.engine.stories.analyser import Analyser
from mynews.evaluation.comparison import OF_A_WHOLE_LIST, OF_THE_TOP, TOP
from mynews.evaluation.evaluate import evaluate
from mynews.evaluation.logs import Log, read_log
from mynews.evaluation.metrics import Ranking
from mynews.evaluation.timeline import build_timeline
from mynews.evaluation.trials import Trial
from mynews.limits import BATCH
from mynews.service.records import Record, article_record, event_record
from mynews.settings import Settings, load_settings
from mynews.sources.models.taxonomy import load_taxonomy
from mynews.sources.times import parse_time

Ranked = list[tuple[str, float]]


@dataclass(frozen=True)
class Habits:
    """The choices that the API leaves to whoever writes a replay."""

    up_front: bool = False
    """Post every article before any event, rather than each when it is first seen."""
    late_histories: bool = False
    """Date undated reads just before their user's first event, rather than long ago."""


@dataclass(frozen=True)
class Post:
    path: str
    records: list[Record]


def script(log: Log, start: datetime, until: datetime | None, habits: Habits) -> list[Post | Trial]:
    """The calls of a replay, in order."""
    end = until.timestamp() if until else float("inf")
    timeline = build_timeline(log, Analyser(None, load_taxonomy(None)), until=end)
    records = {article.id: article_record(article) for article in log.articles}
    calls: list[Post | Trial] = []

    def post(path: str, given: list[Record]) -> None:
        for record in given:
            last = calls[-1] if calls else None
            if not isinstance(last, Post) or last.path != path or len(last.records) == BATCH:
                calls.append(last := Post(path, []))
            last.records.append(record)

    if habits.up_front:
        needed = timeline.documents()
        post("articles", [record for id, record in records.items() if id in needed])
    for step in timeline.steps:
        if not habits.up_front:
            post("articles", [records[document.id] for document in step.documents])
        then = moment(step.at - 1 if habits.late_histories else timeline.history_time)
        for user, history in step.histories.items():
            post("events", [event_record(Event(user, id, then)) for id in history])
        if step.trial and step.at >= start.timestamp():
            calls.append(step.trial)
        post("events", [event_record(event) for event in step.events])
    return calls


def replay(calls: list[Post | Trial], encoder: str, restarts: bool) -> Iterator[Ranked]:
    """The server's answer to each trial."""
    trials = [call for call in calls if isinstance(call, Trial)]
    kill_at, stop_at = trials[len(trials) // 3], trials[2 * len(trials) // 3]
    with TemporaryDirectory() as home, ExitStack() as running:
        settings = Settings(home=Path(home), encoder=encoder, database_url="")
        server = running.enter_context(served(settings))
        for call in calls:
            if restarts and (call is kill_at or call is stop_at):
                if call is kill_at:
                    server.process.kill()
                running.close()
                server = running.enter_context(served(settings))
            if isinstance(call, Post):
                server.call(f"/api/v1/{call.path}", call.records)
            else:
                yield [(i["id"], i["score"]) for i in server.call(*_question(call))["items"]]


def _question(trial: Trial) -> tuple[str, Any]:
    at = iso(moment(trial.at))
    if trial.candidates:
        return "/api/v1/rank", {"user": trial.user, "articles": trial.candidates, "at": at}
    query = f"n={TOP}&variety=false&at={at}"
    return f"/api/v1/users/{quote(trial.user, '')}/recommendations?{query}", None


def figures(calls: list[Post | Trial], answers: list[Ranked]) -> dict[str, float]:
    trials = [call for call in calls if isinstance(call, Trial)]
    rankings = []
    for trial, ranked in zip(trials, answers, strict=True):
        relevant = [id in trial.wanted for id, _ in ranked]
        rankings.append(Ranking.in_order(relevant, len(trial.wanted) - sum(relevant)))
    measures = OF_A_WHOLE_LIST | OF_THE_TOP if trials[0].candidates else OF_THE_TOP
    return {name: float(np.nanmean(list(map(of, rankings)))) for name, of in measures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("log", help="a folder in DATA, such as mind or caixin")
    parser.add_argument("test_from", type=parse_time)
    parser.add_argument("--until", type=parse_time)
    parser.add_argument("--up-front", action="store_true")
    parser.add_argument("--late-histories", action="store_true")
    asked, encoder = parser.parse_args(), load_settings().encoder

    log = read_log(asked.data / asked.log)
    calls = script(log, asked.test_from, asked.until, Habits(asked.up_front, asked.late_histories))
    offline = evaluate(log, ["default"], test_from=asked.test_from, test_until=asked.until)
    steady = list(replay(calls, encoder, restarts=False))
    print(f"{'':14}{'live':>7}{'evaluate':>10}  95% interval")
    for metric, live in figures(calls, steady).items():
        known = offline.estimate("default", metric)
        print(f"{metric:14}{live:7.3f}{known.mean:10.3f}  {known.low:.3f} to {known.high:.3f}")
    pairs = list(zip(steady, replay(calls, encoder, restarts=True), strict=True))
    reordered = sum(list(dict(one)) != list(dict(other)) for one, other in pairs)
    moved = max(abs(a[1] - b[1]) for one, other in pairs for a, b in zip(one, other, strict=True))
    print(f"Restarts reordered {reordered:,} of {len(pairs):,} lists; scores moved by {moved:.1g}.")


if __name__ == "__main__":
    main()
