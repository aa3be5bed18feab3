"""`mynews feeds`: subscriptions."""

from pathlib import Path
from typing import Annotated

import typer

from mynews.cli.options import At, Json, User, open_install, reader, time_or_now
from mynews.cli.output import count, fail_if_any, print_json, progress, say, warn_each
from mynews.domain.feeds import Outline
from mynews.domain.times import now
from mynews.errors import InputError
from mynews.limits import FEED_BYTES

app = typer.Typer(help="Add, list, import and export subscriptions.", no_args_is_help=True)

Urls = Annotated[list[str], typer.Argument(help="Addresses of feeds, or of their sites.")]


@app.command()
def add(
    urls: Urls,
    folder: Annotated[str, typer.Option(help="The folder to keep them in.")] = "",
    fetch: Annotated[bool, typer.Option(help="Check each feed and store its articles.")] = True,
    user: User = None,
    at: At = None,
    json: Json = False,
) -> None:
    """Subscribe to feeds."""
    from mynews.service.intake import subscribe
    from mynews.service.intake.discover import add_feed
    from mynews.service.records import subscription_record

    added, problems = [], []
    with open_install() as install, progress() as report:
        name = reader(install, user)
        for done, url in enumerate(urls, 1):
            outline = Outline(url, folder=folder)
            try:
                if fetch:
                    added.append(add_feed(install, name, outline, time_or_now(at)))
                else:
                    is_new = bool(subscribe.subscribe(install, name, [outline], time_or_now(at)))
                    added.append((subscribe.subscription_at(install, name, url), is_new))
            except InputError as error:
                problems.append(f"Not subscribed: {error}")
            report("Adding feeds", done, len(urls))
        if fetch:
            install.analysis.analyse_pending(report)
    if json:
        print_json([subscription_record(sub) for sub, _ in added])
    else:
        for sub, is_new in added:
            place = f", in {' and '.join(sub.folders)}" if sub.folders else ""
            say(f"{'Subscribed' if is_new else 'Already subscribed'} to {sub.title}{place}.")
    fail_if_any(problems)


@app.command()
def move(old: str, new: str, user: User = None) -> None:
    """Change a feed's address, keeping its articles, marks and settings."""
    from mynews.service.intake import discover, subscribe
    from mynews.sources.links import redact

    with open_install() as install:
        name = reader(install, user)
        number = subscribe.subscription_at(install, name, old).number
        moved = discover.change_address(install, name, number, new, now())
    say(f"{moved.title} now comes from {redact(moved.feed.url)}.")


@app.command()
def remove(urls: Urls, user: User = None) -> None:
    """Unsubscribe. What you read or starred stays."""
    from mynews.service.intake import subscribe

    with open_install() as install:
        name = reader(install, user)
        for found in [subscribe.subscription_at(install, name, url) for url in urls]:
            subscribe.unsubscribe(install, name, found.number, now())
            say(f"Unsubscribed from {found.title}.")


@app.command("import")
def import_(
    opml: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="An OPML file.")],
    user: User = None,
    json: Json = False,
) -> None:
    """Subscribe to the feeds in an OPML file, without fetching them."""
    from mynews.service.intake.subscribe import import_opml
    from mynews.sources.files import file_errors

    with open_install() as install:
        name = reader(install, user)
        with file_errors(opml), opml.open("rb") as file:
            added, problems = import_opml(install, name, file.read(FEED_BYTES + 1), now())
    warn_each(f"{opml}: {problem}" for problem in problems)
    if json:
        print_json({"added": added, "problems": problems})
    else:
        say(f"{count(added, 'new subscription')}. `mynews refresh` fetches their articles.")


@app.command()
def export(user: User = None) -> None:
    """Print your subscriptions as OPML."""
    from mynews.service.intake.subscribe import export_opml

    with open_install() as install:
        typer.echo(export_opml(install, reader(install, user)))


@app.command("list")
def list_(user: User = None, json: Json = False) -> None:
    """List your subscriptions, with the cause of each error."""
    from mynews.service.intake.subscribe import listing
    from mynews.service.records import subscription_record
    from mynews.sources.links import redact

    with open_install() as install:
        subscriptions = listing(install, reader(install, user))
    if json:
        print_json([subscription_record(subscription) for subscription in subscriptions])
        return
    for subscription in subscriptions:
        say(
            " / ".join(filter(None, [", ".join(subscription.folders), subscription.title])),
            bold=True,
        )
        say(f"  {redact(subscription.feed.url)}", dim=True)
        if subscription.feed.error:
            say(f"  Error: {subscription.feed.error}")
