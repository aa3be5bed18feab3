"""Commands that ingest, poll, import, list and search articles."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mynews.cli.options import At, Json, Size, User, open_install, reader, time_or_now
from mynews.cli.output import (
    count,
    fail_if_any,
    print_json,
    print_json_array,
    progress,
    say,
    warn_each,
)
from mynews.errors import InputError
from mynews.limits import EXPORT_BYTES

if TYPE_CHECKING:
    from mynews.service.intake.ingest import IngestResult


def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files, or folders of them.")],
    at: At = None,
    json: Json = False,
) -> None:
    """Store saved feeds, and articles as JSON Lines or CSV."""
    from mynews.service.intake.ingest import ingest_files

    with open_install() as install, progress() as report:
        totals = ingest_files(install, paths, time_or_now(at), report)
    _print_totals(totals, json)
    fail_if_any(totals.problems)


def refresh(
    every: Annotated[bool, typer.Option("--all", help="Also those not yet due.")] = False,
    at: At = None,
    json: Json = False,
) -> None:
    """Poll the feeds and mailboxes that are due."""
    from mynews.service.intake import newsletters
    from mynews.service.intake.refresh import refresh as poll

    with open_install() as install, progress() as report:
        totals = poll(install, time_or_now(at), every=every, progress=report)
        newsletters.check_due(install, time_or_now(at), totals, every=every)
        install.analysis.analyse_pending(report)
        install.analysis.unload()
        install.learner.catch_up()
    _print_totals(totals, json)
    # A feed that is down is ordinary: it is tried again, and `feeds list` shows the cause.
    warn_each(totals.problems)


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


def _print_totals(totals: "IngestResult", json: bool) -> None:
    if json:
        print_json(totals)
    else:
        say(f"{count(totals.added, 'new article')}, {totals.updated:,} updated.")
        if totals.skipped:
            left_out = count(len(totals.skipped), "article")
            say(f"Left out {left_out} that had been taken down: see `mynews overrides list`.")


def search(
    words: Annotated[list[str], typer.Argument(help="What to look for.")],
    meaning: Annotated[bool, typer.Option("--meaning", help="By meaning, not by words.")] = False,
    size: Size = 20,
    user: User = None,
    json: Json = False,
) -> None:
    """Search your articles."""
    from mynews.service.reading.search import by_meaning, by_words
    from mynews.service.records import article_record

    with open_install() as install:
        if meaning:
            with progress() as report:
                install.analysis.analyse_pending(report)
        find = by_meaning if meaning else by_words
        found = find(install, reader(install, user), " ".join(words), size)
    if json:
        print_json([article_record(article) for article in found])
        return
    for article in found:
        date = article.published.date().isoformat() if article.published else ""
        say(article.title, bold=True)
        say(f"    {' · '.join(filter(None, [article.source, date, article.id]))}", dim=True)
    if not found:
        say("Nothing was found.")


def import_history(
    source: Annotated[
        str, typer.Argument(help="An export (JSON, OPML or zip), or the address of a Miniflux.")
    ],
    user: User = None,
    at: At = None,
    json: Json = False,
) -> None:
    """Import feeds, stars and read state from another reader.

    For a Miniflux, its API token is asked for, or read from standard input.
    """
    from mynews.service.intake import imports
    from mynews.sources.files import file_errors

    with open_install() as install:
        name = reader(install, user)
        is_miniflux = source.startswith(("http://", "https://"))
        token = _token() if is_miniflux else ""
        with progress() as report:
            if is_miniflux:
                imported = imports.import_miniflux(
                    install, name, source, token, time_or_now(at), report
                )
            else:
                with file_errors(Path(source)), Path(source).open("rb") as file:
                    export = file.read(EXPORT_BYTES + 1)
                    imported = imports.import_file(install, name, export, time_or_now(at), report)
            install.analysis.analyse_pending(report)
    if json:
        print_json(imported)
    else:
        feeds, stars = count(imported.feeds, "feed"), count(imported.stars, "star")
        say(f"New: {feeds}, {stars} and {count(imported.reads, 'read')}.")
    warn_each(imported.notes)
    fail_if_any(imported.problems)


def _token() -> str:
    """Prompt for the token or read standard input, since other users can see arguments."""
    given = typer.get_text_stream("stdin")
    token = typer.prompt("API token", hide_input=True, err=True) if given.isatty() else given.read()
    if not token.strip():
        raise InputError("A Miniflux needs an API token, on standard input.")
    return str(token.strip())
