"""`mynews feeds`: subscriptions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mynews.cli.options import At, Json, User, clock, open_install, reader
from mynews.cli.output import count, fail_if_any, print_json, progress, say, warn_each
from mynews.domain.feeds import Outline
from mynews.errors import InputError
from mynews.limits import FEED_BYTES

if TYPE_CHECKING:
    from mynews.store.subscriptions import Subscription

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
    from mynews.service.intake import folders, subscribe
    from mynews.service.intake.discover import add_feed

    added, problems = [], []
    with open_install() as install, progress() as report:
        name = reader(install, user)
        for done, url in enumerate(urls, 1):
            outline = Outline(url, folder=folders.path(folder))
            try:
                if fetch:
                    added.append(add_feed(install, name, outline, clock(at)))
                else:
                    subscribe.subscribe(install, name, [outline], clock(at))
                    added.append(subscribe.subscription_at(install, name, url))
            except InputError as error:
                problems.append(f"Not subscribed: {error}")
            report("Adding feeds", done, len(urls))
        if fetch:
            install.analyst.analyse_pending(report)
    if json:
        print_json([_record(subscription) for subscription in added])
    else:
        for subscription in added:
            say(f"Subscribed to {subscription.title}.")
    fail_if_any(problems)


@app.command()
def remove(urls: Urls, user: User = None) -> None:
    """Unsubscribe. What you read or starred stays."""
    from mynews.service.intake import subscribe

    with open_install() as install:
        name = reader(install, user)
        for found in [subscribe.subscription_at(install, name, url) for url in urls]:
            subscribe.unsubscribe(install, name, found.feed.number, clock(None))
            say(f"Unsubscribed from {found.title}.")


@app.command("import")
def import_(
    opml: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="An OPML file.")],
    user: User = None,
    json: Json = False,
) -> None:
    """Subscribe to the feeds in an OPML file, without fetching them."""
    from mynews.service.intake.subscribe import import_opml
    from mynews.sources.files import naming

    with open_install() as install:
        name = reader(install, user)
        with naming(opml), opml.open("rb") as file:
            added, problems = import_opml(install, name, file.read(FEED_BYTES + 1), clock(None))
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
    from mynews.sources.links import redact

    with open_install() as install:
        subscriptions = listing(install, reader(install, user))
    if json:
        print_json([_record(subscription) for subscription in subscriptions])
        return
    for subscription in subscriptions:
        say(" / ".join(filter(None, [subscription.folder, subscription.title])), bold=True)
        say(f"  {redact(subscription.feed.url)}", dim=True)
        if subscription.feed.error:
            say(f"  Error: {subscription.feed.error}")


def _record(subscription: "Subscription") -> dict[str, object]:
    return {
        "url": subscription.feed.url,
        "title": subscription.title,
        "folder": subscription.folder,
        "error": subscription.feed.error or None,
    }
