"""`mynews users`: accounts, and everything stored about a user."""

import sys
from typing import Annotated

import typer

from mynews.cli.options import Json, open_install
from mynews.cli.output import count, print_json, say

app = typer.Typer(help="Add, merge, export and erase users.", no_args_is_help=True)

PasswordStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password from standard input.")
]


@app.command()
def add(name: str, password_stdin: PasswordStdin = False) -> None:
    """Create an account, for the pages and for phone clients."""
    from mynews.service.people import accounts

    with open_install() as install:
        accounts.create(install, name, _password(password_stdin))
    say(f"Created the account {name}.")


@app.command()
def password(name: str, password_stdin: PasswordStdin = False) -> None:
    """Set an account's password, and log it out everywhere."""
    from mynews.service.people import accounts

    with open_install() as install:
        accounts.set_password(install, name, _password(password_stdin))
    say(f"Changed the password of {name}.")


@app.command("list")
def list_(json: Json = False) -> None:
    """List the accounts."""
    from mynews.service.people import accounts

    with open_install() as install:
        names = accounts.names(install)
    if json:
        print_json(names)
    else:
        for name in names:
            say(name)


@app.command()
def export(name: str) -> None:
    """Print all that is stored about a user, as JSON."""
    from mynews.service.people import exports, users

    with open_install() as install:
        sys.stdout.buffer.writelines(exports.export(install, users.reader(install, name)))


@app.command()
def merge(
    visitor: str,
    into: Annotated[str, typer.Option(metavar="NAME", help="The user who gets their history.")],
    json: Json = False,
) -> None:
    """Move a visitor's events to another user, and forget the visitor's id."""
    from mynews.service.people import users, visitors

    with open_install() as install:
        moved = visitors.merge(install, users.reader(install, visitor), users.reader(install, into))
    if json:
        print_json({"events": moved})
    else:
        say(f"Moved {count(moved, 'event')} to {into}.")


@app.command()
def erase(
    name: str, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False
) -> None:
    """Erase a user's account, history and profile, for good."""
    from mynews.service.people import erasing, users

    if not yes:
        typer.confirm(f"Erase {name!r} for good?", abort=True)
    with open_install() as install:
        erasing.erase(install, users.reader(install, name))
    say(f"Erased {name}.")


def _password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
