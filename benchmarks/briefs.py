"""Briefs and updates from simulated readers' editions: how many there are, and a sample to judge.

    python -m benchmarks.briefs STREAM [--seed 0] [--briefs 25] [--updates 15]

STREAM holds a folder of saved feeds for each poll, named as in 2020-08-02T1225Z. Each reader gets
an edition after every poll, and opens a third of its stories at random.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import mynews
from mynews import Article, Event, EventType, Item

READERS, OPENED = 8, 1 / 3


class Shown(NamedTuple):
    item: Item
    read: list[Article]
    """What its reader had opened in its thread."""


def simulate(stream: Path, rng: random.Random) -> Iterator[Shown]:
    opened = defaultdict[str, list[str]](list)
    with TemporaryDirectory() as home, mynews.open(home) as news:
        for poll in sorted(path for path in stream.iterdir() if path.is_dir()):
            at = datetime.strptime(poll.name, "%Y-%m-%dT%H%MZ").replace(tzinfo=UTC)
            news.ingest(poll, at=at)
            stored = {article.id: article for article in news.articles()}
            for user in map(str, range(READERS)):
                items, read = news.edition(user, at=at), [stored[id] for id in opened[user]]
                for item in items:
                    yield Shown(item, [a for a in read if a.thread == item.article.thread])
                ids, request = [item.article.id for item in items], f"{user} {poll.name}"
                news.record(
                    Event(user, id, at, EventType.SHOWN, request, n) for n, id in enumerate(ids)
                )
                chosen = [id for id in ids if rng.random() < OPENED]
                news.read(*chosen, user=user, at=at + timedelta(minutes=1))
                opened[user] += chosen


def show(number: int, item: Item, read: list[Article]) -> None:
    print(f"\n{number}. {item.article.title} [{1 + len(item.also)} reports]")
    for article in read if item.update else ():
        print(f"   had read: {article.title} | {article.summary[:250]}")
    for sentence in item.brief:
        print(f"   > {sentence.text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stream", type=Path)
    for name, default in (("seed", 0), ("briefs", 25), ("updates", 15)):
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    rng = random.Random(given.seed)
    shown = list(simulate(given.stream, rng))
    stories = {each.item.article.story: each for each in shown if not each.item.update}
    updates = {each.item.article.story: each for each in shown if each.item.update}
    several = [each for each in stories.values() if each.item.also]
    single = [each for each in stories.values() if not each.item.also]
    kinds = (
        ("Stories of several reports", several, given.briefs - given.briefs // 3),
        ("Stories of one report", single, given.briefs // 3),
        ("Updates", list(updates.values()), given.updates),
    )
    for name, group, size in kinds:
        lengths = sorted(Counter(len(each.item.brief) for each in group).items())
        print(f"\n{name}: {len(group)}. By sentences: {dict(lengths)}")
        briefed = [each for each in group if each.item.brief]
        for number, each in enumerate(rng.sample(briefed, min(size, len(briefed))), 1):
            show(number, *each)


if __name__ == "__main__":
    main()
