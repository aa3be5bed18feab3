"""Both papers' experiments, on whatever logs, streams and collections a folder holds."""

from collections.abc import Callable
from pathlib import Path

from mynews.errors import InputError
from mynews.evaluation.evaluate import new_analyser
from mynews.evaluation.folders import is_log
from mynews.evaluation.logs import read_log
from mynews.evaluation.map_paper.experiments import reproduce_context
from mynews.evaluation.report import Section
from mynews.evaluation.streams import is_stream, read_stream
from mynews.evaluation.tree_paper.day_3 import run_contests
from mynews.evaluation.tree_paper.day_3_findings import day_3_findings
from mynews.evaluation.tree_paper.experiments import run_experiments
from mynews.evaluation.tree_paper.findings import findings
from mynews.evaluation.tree_paper.sweep import Mapper
from mynews.service.progress import Progress, silent
from mynews.settings import Settings
from mynews.sources.collections import is_collection


def reproduce(
    data: Path, settings: Settings, mapper: Mapper = map, progress: Progress = silent
) -> list[Section]:
    """`data` is a click log, a labelled stream, a collection with topics, or a folder of those."""
    logs, streams, collections = _contents(data)
    sections = []
    for folder in logs:
        results = run_experiments(
            read_log(folder), new_analyser(settings), progress=progress, mapper=mapper
        )
        sections.append(findings(results))
    for stream in map(read_stream, streams):
        sections.append(
            day_3_findings(stream.name, run_contests(stream, new_analyser(settings), progress))
        )
    for path in collections:
        sections += reproduce_context(path, progress)
    return sections


def _contents(data: Path) -> tuple[list[Path], list[Path], list[Path]]:
    """Its logs, streams and collections."""

    def found(is_wanted: Callable[[Path], bool], *patterns: str) -> list[Path]:
        folders = (path for pattern in patterns for path in sorted(data.glob(pattern)))
        return [data] if is_wanted(data) else list(filter(is_wanted, folders))

    logs, streams = found(is_log, "*/"), found(is_stream, "*/", "*/*/")
    if logs or streams:
        others = [] if data in logs + streams else sorted(set(data.glob("*/")) - {*logs, *streams})
        return logs, streams, list(filter(is_collection, others))
    if is_collection(data):
        return [], [], [data]
    cause = (
        "no click log or collection with topics, and no labelled stream"
        if data.exists()
        else "no such folder"
    )
    raise InputError(f"{data}: {cause}.")
