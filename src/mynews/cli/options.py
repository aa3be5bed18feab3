"""Options that several commands share, and the install that they work on."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mynews.domain.times import now
from mynews.errors import InputError

if TYPE_CHECKING:
    from mynews.service.install import Install
    from mynews.settings import Settings

_overrides: dict[str, object] = {}


def parse_time_option(text: str) -> datetime:
    from mynews.sources.times import parse_time

    try:
        return parse_time(text)
    except InputError as error:
        raise typer.BadParameter(str(error)) from error


Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
At = Annotated[
    datetime | None,
    typer.Option("--at", parser=parse_time_option, metavar="TIME", help="Set the clock."),
]
User = Annotated[
    str | None, typer.Option("--user", metavar="NAME", help="By default, the first reader.")
]
Size = Annotated[int, typer.Option("-n", min=1, max=1_000_000, help="How many stories.")]
Ranker = Annotated[str, typer.Option("--ranker", help="Such as tree, som or newest.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY:VALUE", help="Only articles whose `extra` has it. May be repeated."),
]
WhereNot = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY:VALUE", help="No article whose `extra` has it. May be repeated."),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
]
Paper = Annotated[bool, typer.Option("--paper", help="Use the papers' literal settings.")]


def global_options(
    home: Annotated[Path | None, typer.Option(help="Folder of the database and settings.")] = None,
    encoder: Annotated[str | None, typer.Option(help="A hub name, a folder, or 'lexical'.")] = None,
) -> None:
    """Turn hundreds of feeds into the twenty stories that you most want."""
    _overrides.update(home=home, encoder=encoder)


def settings() -> "Settings":
    from mynews.settings import load_settings

    return load_settings(**_overrides)


def open_install() -> "Install":
    from mynews.service.install import Install

    return Install(settings())


def reader(install: "Install", name: str | None) -> str:
    from mynews.service.people import users

    return users.reader(install, name)


def time_or_now(at: datetime | None) -> datetime:
    return at or now()
