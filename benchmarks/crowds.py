"""What a publisher's crowd does to lists: python -m benchmarks.crowds LOG --test-from TIME

On a log of impressions, it replays 700 of them, and then sends a breaking story's readers, crawlers
and one busy visitor. On a log of reads, it scores read-next at five.
"""

import argparse
import random
from collections import Counter
from itertools import islice
from pathlib import Path

from benchmarks.ablation import timeline_of
from mynews.domain.events import Event, EventType
from mynews.domain.queries import Query
from mynews.domain.times import Seconds, moment
from mynews.engine.engine import Engine
from mynews.engine.ranking.scorer import LinearScorer
from mynews.evaluation.replay import Replay
from mynews.evaluation.timeline import Timeline
from mynews.sources.times import parse_time

FIVE = Query(size=5, repeats=True)


def read_next(timeline: Timeline, start: Seconds, end: Seconds, every: int) -> None:
    reads = [event for step in timeline.steps for event in step.events]
    previous, last = {}, {}
    for read in reads:
        previous[read.user, read.article], last[read.user] = last.get(read.user), read.article
    replay, counts = Replay(timeline, {"default": LinearScorer()}), Counter[str]()
    for number, trial in enumerate(replay):
        [wanted], engine, at = trial.wanted, replay.engine, trial.at
        if at >= end:
            break
        if at < start or number % every or not (read := previous[trial.user, wanted]):
            continue
        lists = {
            "read-next": engine.read_next(read, None, at, FIVE),
            "read-next with the user": engine.read_next(read, trial.user, at, FIVE),
            "a visitor's recommendations": engine.recommend_after([read], at, FIVE),
            "text alone": engine.related(read, None, at, FIVE),
        }
        counts["trials"] += 1
        for name, picks in lists.items():
            counts[f"{name}, hits"] += any(pick.id == wanted for pick in picks)
            counts[f"{name}, empty"] += not picks
    print("\n".join(f"{name}: {count}" for name, count in counts.items()))


def after_700(timeline: Timeline) -> tuple[Engine, Seconds]:
    replay = Replay(timeline, {"default": LinearScorer()})
    return replay.engine, next(islice(replay, 700, None)).at


def listed(engine: Engine, at: Seconds) -> list[str]:
    return engine.scores("a stranger", None, at, size=10_000)[0]


def breaking_story(timeline: Timeline) -> None:
    engine, at = after_700(timeline)
    ids, places = listed(engine, at), {}
    story = ids[len(ids) // 2]
    for reads in range(201):
        if reads in (0, 1, 3, 10, 30, 200):
            places[reads] = listed(engine, at).index(story) + 1
        engine.observe([Event(f"reader {reads}", story, moment(at))])
    print(f"A story's place among {len(ids):,}, by its direct reads: {places}")


def displaced(timeline: Timeline, visitors: int, *, shown: bool, reading: bool) -> int:
    """How many of the top 12 leave it after 300 visits."""
    engine, at = after_700(timeline)
    ids, when = listed(engine, at), moment(at)
    for visit, other in enumerate(random.Random(0).sample(ids[12:], 300)):
        user, request = f"visitor {visit % visitors}", f"visit {visit}"
        page = [*ids[:12], other] if shown else []
        engine.observe([Event(user, id, when, EventType.SHOWN, request) for id in page])
        engine.observe([Event(user, other, when, request_id=request)] if reading else [])
    return len(set(ids[:12]) - set(listed(engine, at)[:12]))


def report(timeline: Timeline, start: Seconds, end: Seconds, every: int) -> None:
    if not timeline.shown:
        read_next(timeline, start, end, every)
        return
    breaking_story(timeline)
    print("Of the top 12, displaced by")
    print("300 visitors who only look:", displaced(timeline, 300, shown=True, reading=False))
    print("one who reads 300 directly:", displaced(timeline, 1, shown=False, reading=True))
    print("one who passes them over 300 times:", displaced(timeline, 1, shown=True, reading=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("--test-from", type=parse_time, required=True)
    parser.add_argument("--every", type=int, default=10, help="measure one read in so many")
    options = parser.parse_args()
    report(timeline_of(options.log), options.test_from.timestamp(), float("inf"), options.every)
