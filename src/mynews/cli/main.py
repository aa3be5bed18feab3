"""The list of commands, and the one place where an error becomes a message."""

import gc
import os
import sys

import typer

from mynews.cli import (
    articles,
    editions,
    evaluate,
    events,
    experiments,
    feeds,
    keys,
    maintenance,
    overrides,
    reading,
    serve,
    users,
)
from mynews.cli.filter import filter_stream
from mynews.cli.options import global_options
from mynews.cli.output import warn
from mynews.errors import MyNewsError

# Plain help, because importing Rich would double the time that `--help` takes.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.callback()(global_options)
app.command()(serve.demo)
app.command()(serve.serve)
app.command()(articles.refresh)
app.command()(articles.ingest)
app.command()(events.backfill)
app.command()(articles.articles)
app.command()(reading.edition)
app.command()(reading.read)
app.command()(reading.profile)
app.command()(articles.search)
app.command("import")(articles.import_history)
app.command("filter")(filter_stream)
app.command()(evaluate.evaluate)
app.command()(evaluate.reproduce)
app.command()(editions.editions)
app.command()(maintenance.doctor)
app.command()(maintenance.backup)
app.command()(maintenance.restore)
app.command()(maintenance.move)
app.command()(maintenance.rebuild)
app.command()(maintenance.prune)
app.add_typer(feeds.app, name="feeds")
app.add_typer(overrides.app, name="overrides")
app.add_typer(users.app, name="users")
app.add_typer(keys.app, name="keys")
app.add_typer(experiments.app, name="experiments")


def _tune_process() -> None:
    # Our matrix products are small, so with several threads they only wait for the busiest core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The encoder's threads need the GIL between texts, and would wait 5 ms for it.
    sys.setswitchinterval(0.0003)
    # With 5,000 readers in memory, a full collection stops everything for half a second.
    gc.set_threshold(5_000, 10, 500)


def main() -> None:
    _tune_process()
    try:
        app(prog_name="mynews")
    except (MyNewsError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(1)
    except UnicodeEncodeError as error:
        # Bytes that are not UTF-8 can be an argument or a file's name, but cannot be stored.
        warn(f"Error: {error.object[:200]!a} cannot be written as {error.encoding}.")
        sys.exit(1)
