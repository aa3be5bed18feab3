"""Commands that bring articles in and list them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mynews.cli.options import At, Json, clock, open_install
from mynews.cli.output import (
    count,
    fail_if_any,
    print_json,
    print_json_array,
    progress,
    say,
    warn_each,
)

if TYPE_CHECKING:
    from mynews.service.intake.ingest import Intake


def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files, or folders of them.")],
    at: At = None,
    json: Json = False,
) -> None:
    """Store saved feeds, and articles as JSON Lines or CSV."""
    from mynews.service.intake.ingest import ingest_files

    with open_install() as install, progress() as report:
        intake = ingest_files(install, paths, clock(at), report)
    _print_intake(intake, json)
    fail_if_any(intake.problems)


def refresh(
    every: Annotated[bool, typer.Option("--all", help="Also those not yet due.")] = False,
    at: At = None,
    json: Json = False,
) -> None:
    """Poll the feeds that are due."""
    from mynews.service.intake.refresh import refresh as poll

    with open_install() as install, progress() as report:
        intake = poll(install, clock(at), every=every, progress=report)
        install.analyst.analyse_pending(report)
        install.learner.catch_up()
    _print_intake(intake, json)
    # A feed that is down is ordinary: it is tried again, and `feeds list` shows the cause.
    warn_each(intake.problems)


def articles(json: Json = False) -> None:
    """List every stored article."""
    from mynews.service.articles import every_article
    from mynews.service.records import article_record

    with open_install() as install:
        if json:
            print_json_array(map(article_record, every_article(install)))
        else:
            for article in every_article(install):
                say(f"{article.id}  {article.category:28}  {article.title}")


def _print_intake(intake: "Intake", json: bool) -> None:
    if json:
        print_json(intake)
    else:
        say(f"{count(intake.added, 'new article')}, {intake.updated:,} updated.")
