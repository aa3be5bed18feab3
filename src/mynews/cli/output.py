"""Writing to the terminal. Results go to standard output, and all else to standard error."""

import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import typer

from mynews.domain.articles import Item

# Control characters could move the cursor or retitle the window, and the rest reorder a line.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST_BRIEF = 100


def plain(text: str) -> str:
    r"""Untrusted text as one line, without characters that a terminal would interpret.

    >>> plain("Red\x1b[31m\nalert")
    'Red [31m alert'
    """
    return _UNPRINTABLE.sub(" ", text)


def say(text: str = "", *, bold: bool = False, dim: bool = False) -> None:
    typer.secho(plain(text), bold=bold or None, dim=dim or None)


def warn(text: str) -> None:
    for line in text.split("\n"):
        typer.echo(plain(line), err=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def warn_each(problems: Iterable[str]) -> None:
    """Print each non-fatal problem on a line of standard error."""
    for problem in problems:
        warn(plain(problem))


def fail_if_any(problems: Sequence[str]) -> None:
    """As `warn_each`, and then exit with status 1."""
    warn_each(problems)
    if problems:
        raise typer.Exit(1)


def print_json(value: object) -> None:
    import msgspec

    typer.echo(msgspec.json.encode(value))


def print_json_array(values: Iterable[object]) -> None:
    """Print an array without holding all of it in memory."""
    import msgspec

    write = sys.stdout.buffer.write
    write(b"[")
    for index, value in enumerate(values):
        write(b",\n" * bool(index) + msgspec.json.encode(value))
    write(b"]\n")


def print_items(items: Sequence[Item]) -> None:
    section = ""
    for rank, item in enumerate(items, 1):
        article = item.article
        if item.section != section:
            section = item.section
            _print_heading(section, is_first=rank == 1)
        say(f"{rank:2}. {'Update: ' * item.update}{article.title}", bold=True)
        facts = filter(None, [article.source, article.category, article.id])
        say(f"    {' · '.join(facts)}", dim=True)
        _print_brief(item)
        say(f"    {item.reason}")
        for other in item.also[:3]:
            say(f"    + {': '.join(filter(None, [other.source, other.title]))}", dim=True)
        if len(item.also) > 3:
            say(f"    + {len(item.also) - 3} more", dim=True)


def _print_heading(section: str, is_first: bool) -> None:
    if not is_first:
        say()
    if section:
        say(section, bold=True)
        say("─" * len(section), dim=True)


def _print_brief(item: Item) -> None:
    sources = {report.id: report.source for report in (item.article, *item.also)}
    width = min(shutil.get_terminal_size().columns, _WIDEST_BRIEF)
    for sentence in item.brief:
        source = sources[sentence.article]
        text = "New: " * (sentence.new and not item.update) + sentence.text
        text += f" ({source})" if source else ""
        for line in textwrap.wrap(text, width, initial_indent="    > ", subsequent_indent=" " * 6):
            say(line)


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Show progress bars, and yield the `Progress` callback that updates them."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console = Console(stderr=True)
    bars = Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
    tasks: dict[str, TaskID] = {}

    def report(task: str, done: int, total: int) -> None:
        if task not in tasks:
            tasks[task] = bars.add_task(task)
        bars.update(tasks[task], completed=done, total=total)

    with bars:
        yield report
