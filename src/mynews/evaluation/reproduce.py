"""Both papers' experiments, on whatever logs, streams and collections a folder holds."""

from pathlib import Path

from mynews.errors import InputError
from mynews.evaluation.evaluate import new_analyser
from mynews.evaluation.folders import is_log, split_folders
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
    if is_stream(data):
        return [], [data], []
    splits = split_folders([data]) if is_log(data) else []
    if data in splits:
        return [data], [], []
    # Splits such as `train` and `dev` are one log together, and may stand beside other data.
    others = [f for f in sorted(data.glob("*/")) if not any(s.is_relative_to(f) for s in splits)]
    logs = ([data] if splits else []) + list(filter(is_log, others))
    streams = [each for f in others for each in [f, *sorted(f.glob("*/"))] if is_stream(each)]
    if logs or streams:
        return logs, streams, [f for f in others if f not in logs + streams and is_collection(f)]
    if is_collection(data):
        return [], [], [data]
    cause = (
        "no click log or collection with topics, and no labelled stream"
        if data.exists()
        else "no such folder"
    )
    raise InputError(f"{data}: {cause}.")
