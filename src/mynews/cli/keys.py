"""`mynews keys`: keys for the HTTP API."""

from typing import Annotated

import typer

from mynews.cli.options import Json, open_install
from mynews.cli.output import print_json, say
from mynews.domain.scopes import Scope

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)


@app.command()
def create(
    name: str,
    scope: Annotated[
        list[Scope] | None,
        typer.Option(help="Give only this scope. May be repeated. The default is all but private."),
    ] = None,
) -> None:
    """Print a new key. It is not shown again."""
    from mynews.service.people import keys

    with open_install() as install:
        say(keys.create(install, name, scope or ()))


@app.command("list")
def list_(json: Json = False) -> None:
    """List the keys' names and scopes."""
    from mynews.service.people import keys

    with open_install() as install:
        found = keys.listing(install)
    if json:
        print_json([{"name": key.name, "scopes": key.scopes} for key in found])
    else:
        for key in found:
            say(f"{key.name}: {', '.join(key.scopes)}")


@app.command()
def revoke(name: str) -> None:
    """Revoke a key, from the next request on."""
    from mynews.service.people import keys

    with open_install() as install:
        keys.revoke(install, name)
    say(f"Revoked {name}.")
