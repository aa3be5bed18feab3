"""Streams whose items are labelled with a story and a thread, and scores against those labels.

A stream is a folder of saved feeds for each poll, and a `labels.tsv` with `guid`, `event` and
`thread`. Half of the threads, chosen by a hash of their labels, are held out from tuning.
"""

import csv
import zlib
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from mynews.domain.articles import Article
from mynews.sources.files import read_file


class Labelled(NamedTuple):
    article: Article
    story: str
    thread: str

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.thread.encode()) % 2 == 1


def read_stream(folder: Path) -> list[Labelled]:
    """The items in the order in which they would be analysed."""
    with (folder / "labels.tsv").open() as file:
        labels = {row["guid"]: row for row in csv.DictReader(file, delimiter="\t")}
    items: list[Labelled] = []
    for poll in sorted(path for path in folder.iterdir() if path.is_dir()):
        at = datetime.strptime(poll.name, "%Y-%m-%dT%H%MZ").replace(tzinfo=UTC)
        polled = []
        for entry in (e for path in sorted(poll.glob("*.xml")) for e in read_file(path).entries):
            published = min(entry.article.published or at, at)
            article = replace(entry.article, id=entry.key, published=published)
            story = labels[entry.key]["event"] or entry.key
            polled.append(Labelled(article, story, labels[entry.key]["thread"] or story))
        items += sorted(polled, key=lambda item: item.article.published or at)
    return items


def headlines_of(items: Sequence[Labelled]) -> list[Labelled]:
    return [i._replace(article=replace(i.article, summary="", body="", html="")) for i in items]


def b_cubed(
    truth: Sequence[Hashable], found: Sequence[Hashable], among: Collection[int], itself: bool
) -> tuple[float, float]:
    """Precision and F1 over some places. Unless each counts `itself`, lone items earn nothing."""
    both, own = Counter(zip(truth, found, strict=True)), int(not itself)

    def mean_share(groups: Sequence[Hashable]) -> float:
        sizes = Counter(groups)
        grouped = [place for place in among if sizes[groups[place]] > own]
        shares = [(both[truth[i], found[i]] - own) / (sizes[groups[i]] - own) for i in grouped]
        return sum(shares) / max(len(shares), 1)

    precision, recall = mean_share(found), mean_share(truth)
    return precision, 2 * precision * recall / (precision + recall or 1)
