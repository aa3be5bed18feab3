"""Precision and recall of formats and languages: python -m benchmarks.formats STREAM…

A stream is a folder of saved feeds for each poll, and a `labels.tsv` with `guid` and `kind`.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from mynews.domain.articles import Article
from mynews.domain.formats import Format
from mynews.engine.stories.formats import FormatConfig, format_of
from mynews.engine.text.language import LanguageConfig, language_of
from mynews.sources.files import read_file

ORDINARY, FOREIGN = "n", "x"
KINDS = {
    Format.DEAL: "p",
    Format.PUZZLE: "p",
    Format.LIVE: "r",
    Format.ROUNDUP: "r",
    Format.CLIP: "s",
}
NAMES = {"p": "deal, puzzle", "r": "live, roundup", "s": "clip", FOREIGN: "not English"}


def kind_of(article: Article) -> str:
    if language_of(article, LanguageConfig()) not in ("", "en"):
        return FOREIGN
    return KINDS.get(format_of(article, FormatConfig()), ORDINARY)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part}/{whole})" if whole else "-"


def report(pairs: list[tuple[str, str]]) -> None:
    """Each pair is a label and a prediction. An item counts as caught under any kind."""
    labelled, predicted = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    caught = Counter(label for label, found in pairs if found != ORDINARY)
    for kind, name in NAMES.items():
        right = pairs.count((kind, kind))
        precision, recall = share(right, predicted[kind]), share(right, labelled[kind])
        print(f"  {name:14} precision {precision:16} recall {recall:16} caught {caught[kind]}")
    right = caught.total() - caught[ORDINARY]
    precision, recall = share(right, caught.total()), share(right, len(pairs) - labelled[ORDINARY])
    print(f"  {'any':14} precision {precision:16} recall {recall}")
    print(f"  ordinary items flagged: {share(caught[ORDINARY], labelled[ORDINARY])}")


def main(stream: Path) -> None:
    with (stream / "labels.tsv").open() as file:
        labels = {row["guid"]: row["kind"] for row in csv.DictReader(file, delimiter="\t")}
    polls = sorted(path for path in stream.iterdir() if path.is_dir())
    middle = len(polls) // 2
    for name, half in (("first", polls[:middle]), ("second", polls[middle:])):
        feeds = [read_file(path) for poll in half for path in sorted(poll.glob("*.xml"))]
        print(f"{stream.name}, {name} half")
        report([(labels[e.key], kind_of(e.article)) for feed in feeds for e in feed.entries])


if __name__ == "__main__":
    for folder in sys.argv[1:] or sys.exit(__doc__):
        main(Path(folder))
