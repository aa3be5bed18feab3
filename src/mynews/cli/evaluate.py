"""Measuring rankers on a log, and running the papers' experiments."""

from collections.abc import Sequence
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mynews.cli.options import Json, Paper, Scheduler, parse_time_option, settings
from mynews.cli.output import print_json, progress, say, warn

if TYPE_CHECKING:
    from mynews.evaluation.logs import Log
    from mynews.evaluation.report import Section

USUAL_RANKERS = ["default", "tree", "centroid", "popular", "newest"]


def _time(description: str) -> object:
    return typer.Option(parser=parse_time_option, metavar="TIME", help=description)


def evaluate(
    log: Annotated[
        Path | None,
        typer.Argument(
            help="A click log or a news collection. By default, this install's history."
        ),
    ] = None,
    test_from: Annotated[
        datetime | None, _time("Measure from here on. By default, on the last fifth.")
    ] = None,
    test_until: Annotated[datetime | None, _time("Stop the replay here.")] = None,
    ranker: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="The rankers to compare, or 'all'.")
    ] = None,
    showings: Annotated[
        bool, typer.Option(help="Rank the lists that were shown, if any, and not all articles.")
    ] = True,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write an HTML report here.")
    ] = None,
    paper: Paper = False,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Replay a click log in time order, and compare rankers on it."""
    from mynews.evaluation import evaluate as evaluation
    from mynews.evaluation.logs import is_log
    from mynews.evaluation.summary import record, summarise
    from mynews.service.executors import open_executor
    from mynews.service.rankers import offered_names
    from mynews.sources.collections import is_collection

    names = [name.strip() for given in ranker or [] for name in given.split(",") if name.strip()]
    if log and not is_log(log) and is_collection(log):
        figures, sections = _on_collection(log, [] if "all" in names else names, paper)
    else:
        with (
            open_executor(scheduler) if scheduler else nullcontext() as executor,
            progress() as bars,
        ):
            comparison = evaluation.evaluate(
                log or _own_history(),
                offered_names({}) if "all" in names else names or USUAL_RANKERS,
                test_from=test_from,
                test_until=test_until,
                paper=paper,
                use_showings=showings,
                settings=settings(),
                executor=executor,
                progress=bars,
            )
        figures, sections = record(comparison), summarise(comparison)
    if json:
        print_json(figures)
    else:
        _print(sections)
    if report:
        _write(report, "Rankers compared", sections)


def reproduce(
    data: Annotated[
        Path, typer.Argument(help="A click log, a news collection, or a folder of those.")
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
    _print(sections)
    _write(report, "The papers' experiments", sections)


def _on_collection(path: Path, methods: list[str], paper: bool) -> tuple[object, list["Section"]]:
    from mynews.evaluation.evaluate import cached_encoder
    from mynews.evaluation.map_paper.evaluation import evaluate_collection

    with progress() as bars:
        means, sections = evaluate_collection(
            path, methods, paper, cached_encoder(settings()), bars
        )
    return {"rankers": means}, sections


def _own_history() -> "Log":
    from mynews.evaluation.logs import Log
    from mynews.service.news import News

    with News(**settings().model_dump()) as news:
        return Log("This install", *news.history())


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

    warn(f"Wrote {write_report(folder, title, sections)}")
