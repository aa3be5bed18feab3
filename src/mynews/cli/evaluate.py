"""Measuring rankers on a log, and running the papers' experiments."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mynews.cli.options import Json, Paper, Scheduler, parse_time_option, settings
from mynews.cli.output import count, print_json, progress, say, warn
from mynews.errors import InputError

if TYPE_CHECKING:
    from mynews.evaluation.logs import Log
    from mynews.evaluation.provenance import Provenance
    from mynews.evaluation.report import Section

USUAL_RANKERS = ["default", "tree", "centroid", "popular", "newest"]


def _time(description: str) -> object:
    return typer.Option(parser=parse_time_option, metavar="TIME", help=description)


def evaluate(
    log: Annotated[
        list[Path] | None,
        typer.Argument(
            help="A click log's folders, or a news collection. By default, this install's history."
        ),
    ] = None,
    test_from: Annotated[
        datetime | None, _time("Measure from here on. By default, on the last split or fifth.")
    ] = None,
    test_until: Annotated[datetime | None, _time("Stop the replay here.")] = None,
    freeze: Annotated[
        bool, typer.Option("--freeze", help="Reveal no event of the test period.")
    ] = False,
    ranker: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="The rankers to compare, or 'all'.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="A", help="Take differences from this, not the first.")
    ] = None,
    showings: Annotated[
        bool, typer.Option(help="Rank the lists that were shown, if any, and not all articles.")
    ] = True,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=NAME", help="A column's name in the log, such as user=uid."),
    ] = None,
    event_type: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE=WORD", help="The log's word for a type, such as read=click."),
    ] = None,
    sample: Annotated[
        float, typer.Option(metavar="SHARE", help="Keep this share of the log's users.")
    ] = 1.0,
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a leaderboard's file for the last split."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write an HTML report here.")
    ] = None,
    paper: Paper = False,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Replay a click log in time order, and compare rankers on it."""
    from mynews.evaluation import evaluate as evaluation
    from mynews.evaluation.folders import is_log
    from mynews.evaluation.summary import record, summarise
    from mynews.service.executors import open_executor
    from mynews.service.rankers import offered_names
    from mynews.sources.collections import is_collection

    folders, names = log or [], _members(ranker)
    renaming = {"--column": column, "--event-type": event_type}
    reading = renaming | {"--sample": sample != 1}
    if predictions:
        measuring = {"--test-from": test_from, "--test-until": test_until, "--baseline": baseline}
        others = {"--no-showings": not showings, "--report": report, "--scheduler": scheduler}
        _refuse("--predictions", renaming | measuring | others)
        _predict(folders, predictions, names or ["default"], paper, sample, json)
        return
    if len(folders) == 1 and not is_log(folders[0]) and is_collection(folders[0]):
        _refuse("a collection", reading | {"--freeze": freeze})
        figures, sections = _on_collection(folders[0], names, paper, baseline)
    else:
        names = offered_names({}) if "all" in names else names or USUAL_RANKERS
        # A misspelt name is reported before a large log is read.
        evaluation.installed_names([*names, baseline or names[0]], paper)
        if not folders:
            _refuse("this install's history", reading)
        with (
            open_executor(scheduler) if scheduler else nullcontext() as executor,
            progress() as bars,
        ):
            comparison = evaluation.evaluate(
                _read(folders, column, event_type, sample) if folders else _own_history(),
                names,
                test_from=test_from,
                test_until=test_until,
                freeze=freeze,
                baseline=baseline,
                paper=paper,
                use_showings=showings,
                settings=settings(),
                executor=executor,
                progress=bars,
            )
        figures, sections = record(comparison), summarise(comparison) if report or not json else []
    _output(figures if json else None, sections)
    if report:
        _write(report, "Rankers compared", sections)


def reproduce(
    data: Annotated[
        Path,
        typer.Argument(
            help="A click log, labelled stream or news collection, or a folder of those."
        ),
    ],
    report: Annotated[Path, typer.Option(metavar="DIR", help="Write the HTML report here.")] = Path(
        "mynews-report"
    ),
    scheduler: Scheduler = None,
) -> None:
    """Run the two papers' own experiments, and write a report."""
    from mynews.evaluation import reproduce as experiments
    from mynews.service.executors import open_executor

    with open_executor(scheduler) as executor, progress() as bars:
        sections = experiments.reproduce(data, settings(), executor.map, bars)
    _output(None, sections)
    _write(report, "The papers' experiments", sections)


def _members(given: list[str] | None) -> list[str]:
    """Of an option that may be repeated, and may hold commas."""
    return [member.strip() for each in given or [] for member in each.split(",") if member.strip()]


def _pairs(option: str, given: list[str] | None) -> list[tuple[str, str]]:
    pairs = []
    for member in _members(given):
        ours, _, theirs = (part.strip() for part in member.partition("="))
        if not (ours and theirs):
            raise InputError(f"{option} takes our name, = and the log's name, unlike {member!r}.")
        pairs.append((ours, theirs))
    return pairs


def _refuse(use: str, options: Mapping[str, object]) -> None:
    if given := [name for name, value in options.items() if value]:
        raise InputError(f"{given[0]} cannot be used with {use}.")


def _read(
    folders: list[Path], columns: list[str] | None, types: list[str] | None, sample: float
) -> "Log":
    from mynews.evaluation.folders import split_folders
    from mynews.evaluation.logs import is_unlabelled, read_log
    from mynews.evaluation.tables import Names

    words = {word: kind for kind, word in _pairs("--event-type", types)}
    log = read_log(*folders, names=Names(dict(_pairs("--column", columns)), words), sample=sample)
    for folder in filter(is_unlabelled, split_folders(folders)):
        warn(f"Left out {folder}, which has no clicks. --predictions ranks its lists.")
    return log


def _predict(
    folders: list[Path], file: Path, names: list[str], paper: bool, sample: float, json: bool
) -> None:
    from mynews.evaluation.evaluate import installed_names, new_analyser
    from mynews.evaluation.predictions import write_predictions
    from mynews.evaluation.report import Section
    from mynews.service.rankers import available_rankers

    if not folders or len(names) > 1 or names == ["all"]:
        raise InputError("--predictions needs a data set's folders, and takes one ranker.")
    ranker = available_rankers({})[installed_names(names, paper)[names[0]]]
    with progress() as bars:
        done = write_predictions(folders, file, ranker, new_analyser(settings()), sample, bars)
    text = (
        f"Ranked {count(done.lists, 'list')} of {done.split} with {names[0]}, after learning from"
        f" {' and '.join(done.learned_from) or 'no other split'}."
    )
    _output({"ranker": names[0], **asdict(done)} if json else None, [Section(done.file, [text])])


def _on_collection(
    path: Path, methods: list[str], paper: bool, baseline: str | None
) -> tuple[dict[str, object], list["Section"]]:
    from mynews.evaluation.evaluate import cached_encoder
    from mynews.evaluation.map_paper.evaluation import evaluate_collection

    methods = [] if "all" in methods else methods
    with progress() as bars:
        return evaluate_collection(path, methods, paper, cached_encoder(settings()), bars, baseline)


def _own_history() -> "Log":
    from mynews.evaluation.logs import Log
    from mynews.service.news import News

    with News(**settings().model_dump()) as news:
        return Log("This install", *news.history())


def _provenance() -> "Provenance":
    from mynews.evaluation.provenance import Provenance

    return Provenance.of(sys.argv[1:], settings())


def _output(figures: dict[str, object] | None, sections: Sequence["Section"]) -> None:
    """The figures as JSON, or without them the sections as text."""
    if figures:
        print_json(figures | {"provenance": _provenance().record()})
        return
    _print(sections)
    for line in _provenance().lines():
        say(line, dim=True)


def _print(sections: Sequence["Section"]) -> None:
    import textwrap

    from mynews.evaluation.report import Table

    for section in sections:
        say(section.title, bold=True)
        for block in section.blocks:
            if isinstance(block, str | Table):
                for line in textwrap.wrap(block if isinstance(block, str) else block.caption, 100):
                    say(line, dim=isinstance(block, Table))
                for line in block.lines() if isinstance(block, Table) else []:
                    say(line)
                say()


def _write(folder: Path, title: str, sections: Sequence["Section"]) -> None:
    from mynews.evaluation.report import write_report

    warn(f"Wrote {write_report(folder, title, sections, _provenance().lines())}")
