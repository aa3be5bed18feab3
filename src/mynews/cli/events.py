"""`mynews backfill`: loading past events."""

from pathlib import Path
from typing import Annotated

import typer

from mynews.cli.options import Json, open_install
from mynews.cli.output import count, print_json, progress, say, warn


def backfill(
    file: Annotated[Path, typer.Argument(help="Events as JSON Lines or CSV, in any order.")],
    reorder: Annotated[
        bool,
        typer.Option(help="If later events are recorded already, relearn in order of time."),
    ] = True,
    json: Json = False,
) -> None:
    """Load a file of past events. Loading it again adds nothing."""
    from mynews.service.intake import backfill

    with open_install() as install, progress() as report:
        result = backfill.backfill(install, file, reorder=reorder, progress=report)
    if json:
        print_json(result)
    else:
        say(f"{count(result.accepted, 'new event')}, {result.duplicates:,} already recorded.")
        if result.reordered:
            say("Later events were there, so everything was learned again in order of time.")
    if result.without_article:
        warn(f"The catalogue lacks the article of {count(result.without_article, 'event')}.")
