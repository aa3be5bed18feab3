"""Both papers' experiments, on whatever logs and collections a folder holds."""

from functools import partial
from pathlib import Path

from mynews.engine.stories.analyser import Analyser
from mynews.errors import InputError
from mynews.evaluation.evaluate import cached_encoder
from mynews.evaluation.logs import is_log, read_log
from mynews.evaluation.map_paper.experiments import reproduce_context
from mynews.evaluation.report import Section
from mynews.evaluation.tree_paper.experiments import LITERAL_READING, OUR_READING, run_experiments
from mynews.evaluation.tree_paper.findings import findings
from mynews.evaluation.tree_paper.sweep import Mapper
from mynews.service.progress import Progress, silent
from mynews.settings import Settings
from mynews.sources.collections import is_collection
from mynews.sources.models.taxonomy import load_taxonomy


def reproduce(
    data: Path, settings: Settings, mapper: Mapper = map, progress: Progress = silent
) -> list[Section]:
    """`data` is a click log, a collection with topics, or a folder of those."""
    logs, collections = _contents(data)
    sections = []
    for folder in logs:
        run = partial(run_experiments, read_log(folder), progress=progress, mapper=mapper)
        taxonomy = load_taxonomy(settings.taxonomy)
        # Without an encoder the vectors are TF-IDF, as in the paper.
        literal = run(Analyser(None, taxonomy), LITERAL_READING)
        ours = run(Analyser(cached_encoder(settings), taxonomy), OUR_READING)
        sections.append(findings(literal, ours))
    for path in collections:
        sections += reproduce_context(path, progress)
    return sections


def _contents(data: Path) -> tuple[list[Path], list[Path]]:
    if is_log(data):
        return [data], []
    folders = sorted(path for path in data.iterdir() if path.is_dir()) if data.is_dir() else []
    if logs := list(filter(is_log, folders)):
        return logs, [path for path in folders if path not in logs and is_collection(path)]
    if is_collection(data):
        return [], [data]
    cause = "no click log or collection with topics" if data.exists() else "no such folder"
    raise InputError(f"{data}: {cause}.")
