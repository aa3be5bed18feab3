"""Maintenance commands: health checks, backups, rebuilding and pruning."""

from pathlib import Path
from typing import Annotated

import typer

from mynews.cli.options import At, Json, open_install, settings
from mynews.cli.output import count, print_json, progress, say
from mynews.errors import StoreError


def doctor(json: Json = False) -> None:
    """Check the encoder, the disk, the database, the clock, the feeds and mail."""
    from mynews.service.upkeep.doctor import examine

    findings = list(examine(settings()))
    if json:
        print_json(findings)
    else:
        for finding in findings:
            say(f"{'ok' if finding.ok else 'FAULT':6}{finding.part:10}{finding.detail}")
    if not all(finding.ok for finding in findings):
        raise typer.Exit(1)


def backup(file: Annotated[Path, typer.Argument(help="A file that does not exist yet.")]) -> None:
    """Save the whole install to one file, even while it runs."""
    from mynews.service.upkeep import backups

    with open_install() as install:
        backups.backup(install, file)
    say(f"Saved {file}.")


def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Replace the install with a backup, even while it runs."""
    from mynews.service.upkeep import backups

    try:
        with open_install() as install:
            replaced = backups.restore(install, file)
    except StoreError as error:
        # We cannot move it ourselves: a running server would go on writing to the moved file.
        advice = "If it is damaged, stop MyNews, move it aside and restore again."
        raise StoreError(f"{error} {advice}") from error
    say(f"Restored {file}." + (f" What it replaced is in {replaced}." if replaced else ""))


def move(url: Annotated[str, typer.Argument(help="postgresql://… or sqlite:///FILE")]) -> None:
    """Copy the install to an empty database. Stop serving first."""
    from mynews.service.upkeep import backups

    with open_install() as install:
        backups.move(install, url)
    say("Copied. Set MYNEWS_DATABASE_URL to that address to start using it.")


def rebuild() -> None:
    """Learn everything again from the log."""
    with open_install() as install, progress() as report:
        install.analysis.analyse_pending(report)
        install.learner.rebuild()
        say(f"Learned from the log up to entry {install.learner.position:,}.")


def prune(
    days: Annotated[
        int | None, typer.Option(min=1, max=36_500, help="By default, keep_days.")
    ] = None,
    ingested: Annotated[
        bool, typer.Option("--ingested", help="Ingested and posted articles too.")
    ] = False,
    at: At = None,
) -> None:
    """Remove old articles that nobody opened, starred or rated, and impressions if so set."""
    from mynews.domain.times import now
    from mynews.service.reading import steering
    from mynews.service.upkeep import retention

    with open_install() as install:
        steering.remove_forgotten_texts(install, at or now())
        removed = retention.prune(install, at, days, ingested)
    say(f"Removed {count(removed, 'article')}.")
