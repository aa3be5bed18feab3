"""Scores editions: python -m benchmarks.editions STREAM… [--ablate] [--readers N] [--seed N]

A stream has a folder of saved feeds for each poll, named by its time (2021-09-18T1913Z); a
`labels.tsv` with `guid`, `subjects`, `kind` (`n` for an ordinary article), `event` and `thread`;
and a `subjects.json` with a phrase for each subject.
"""

import argparse
import random
from collections import Counter
from collections.abc import Collection
from itertools import product
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.editions.reader import Reader
from benchmarks.editions.streams import Stream, load_stream
from mynews.engine.engine import Engine, EngineConfig
from mynews.engine.ranking.config import DiversityConfig, ModelConfig, RankingConfig
from mynews.engine.ranking.features import FEATURES
from mynews.engine.ranking.scorer import LinearScorer
from mynews.evaluation.replay import MemoryArchive

HOUSEHOLD = 4
"""The readers of one install, who are too few to be a crowd."""


class Variant(NamedTuple):
    without: Collection[str] = ()
    """Names of features."""
    config: RankingConfig = RankingConfig()


ABLATIONS = {
    "the tree": Variant(["interest"], RankingConfig(diversity=DiversityConfig(dealing=0))),
    "the map": Variant([], RankingConfig(diversity=DiversityConfig(interest=1, fatigue=0))),
    "skips": Variant([], RankingConfig(model=ModelConfig(skip_weight=1e-6))),
    "subjects": Variant([], RankingConfig(model=ModelConfig(subject_scale=0))),
    "meaning": Variant(["meaning", "read_density"]),
    "words": Variant(["words"]),
    "category": Variant(["category", "category_lift"]),
    "source": Variant(["source", "url_section"]),
    "format": Variant(["article_format", "source_formats"]),
    "age and coverage": Variant(
        ["freshness", "age", "since_last_visit", "time_from_last_read", "coverage"]
    ),
}


def simulate(stream: Stream, variant: Variant, count: int, seed: int, types: bool) -> list[Reader]:
    sizes = Counter(s for each in stream.labels.values() if each.is_ordinary for s in each.subjects)
    subjects = sorted(s for s, size in sizes.items() if 25 <= size <= len(stream.labels) / 10)
    draw = random.Random(seed)
    readers = [Reader(f"r{n}", stream, draw.sample(subjects, 4), types=types) for n in range(count)]
    for first in range(0, count, HOUSEHOLD):
        scorer = LinearScorer(each for each in FEATURES if each.name not in variant.without)
        archive, config = MemoryArchive(), EngineConfig(ranking=variant.config)
        engine = Engine(archive, {"default": scorer}, config)
        for number, poll in enumerate(stream.polls):
            archive.add(poll.documents)
            engine.add(poll.documents)
            for reader in readers[first : first + HOUSEHOLD]:
                reader.visit(engine, number)
    return readers


def found(readers: list[Reader]) -> float:
    return mean(reader.counts["found"] / reader.most_found() for reader in readers)


def figures(stream: Stream, readers: list[Reader]) -> dict[str, float]:
    total, big = sum((reader.counts for reader in readers), Counter[str]()), stream.big_events()
    return {
        "found": found(readers),
        **{name: total[name] / total["slots"] for name in ("repeat", "junk", "crowded")},
        "big": mean(len(reader.seen & big) / len(big) for reader in readers),
        "length": total["slots"] / len(readers) / (len(stream.polls) - 1),
        **({"true matches": total["true_matches"] / total["matches"]} if total["matches"] else {}),
        **{
            f"{change} {edition}": total[f"{change} {edition}"] / len(readers)
            for change in ("dropped", "taken up")
            for edition in (1, 4)
        },
    }


def main(options: argparse.Namespace) -> None:
    runs = list(product(map(load_stream, options.stream), (False, True)))
    usual = []
    for stream, types in runs:
        readers = simulate(stream, Variant(), options.readers, options.seed, types)
        usual.append(found(readers))
        results = ", ".join(f"{name} {x:.3f}" for name, x in figures(stream, readers).items())
        print(f"{stream.name}, {'typed' if types else 'from reads'}: {results}", flush=True)
    for name, variant in ABLATIONS.items() if options.ablate else ():
        changes = [
            found(simulate(stream, variant, options.readers, options.seed, types)) - before
            for (stream, types), before in zip(runs, usual, strict=True)
        ]
        cells = " | ".join(f"{change:+.3f}" for change in [*changes, mean(changes)])
        print(f"| Without {name} | {cells} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stream", type=Path, nargs="+")
    parser.add_argument("--ablate", action="store_true", help="also leave out each part in turn")
    parser.add_argument("--readers", type=int, default=32)
    parser.add_argument("--seed", type=int, default=0)
    main(parser.parse_args())
