"""Finding a log's files, and the folders of a data set that is published in splits."""

import re
from collections.abc import Sequence
from pathlib import Path

from mynews.errors import InputError
from mynews.sources.files import files_under

ARTICLES = ("articles", "items", "news")
EVENTS = ("events", "interactions", "clicks")
BEHAVIOURS = ("behaviors",)
"""How the names of the files begin."""
_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet")
_SPLIT = re.compile(r"(?<![a-z])(?:train|dev|val|test|ebnerd_)", re.IGNORECASE)


def is_log(folder: Path) -> bool:
    return bool(_splits(folder))


def split_folders(folders: Sequence[Path]) -> list[Path]:
    """Each folder if it holds events, or else those within it that are named like `train`."""
    for folder in folders:
        if not is_log(folder):
            needed(folder, ARTICLES)
            needed(folder, EVENTS)
    return list({path.resolve(): path for each in folders for path in _splits(each)}.values())


def files(folder: Path, stems: Sequence[str]) -> list[Path]:
    """Those of the first stem that has any.

    A table may be in parts, such as events-01.csv and events-02.csv, or the files that Spark
    writes into a folder called events.parquet.
    """
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    for stem in stems:
        if named := [
            path for path in paths if path.name.lower().startswith(stem) and _is_table(path)
        ]:
            return list(filter(_is_table, files_under(named)))
    return []


def needed(folder: Path, stems: Sequence[str]) -> list[Path]:
    if paths := files(folder, stems):
        return paths
    if folder.is_file():
        cause = "unpack it first" if folder.suffix.lower() == ".zip" else "it is not a folder"
    else:
        cause = f"it has no {stems[0]} file" if folder.is_dir() else "there is no such folder"
    raise InputError(
        f"{folder}: {cause}. A log is a folder with articles.csv and events.csv (or .jsonl or"
        " .parquet), with MIND's news.tsv and behaviors.tsv, or in EB-NeRD's layout."
    )


def _splits(folder: Path, depth: int = 3) -> list[Path]:
    if files(folder, BEHAVIOURS + EVENTS):
        return [folder]
    inner = sorted(path for path in folder.glob("*/") if depth and _SPLIT.search(path.name))
    return [split for path in inner for split in _splits(path, depth - 1)]


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES
