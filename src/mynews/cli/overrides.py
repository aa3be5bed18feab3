"""`mynews overrides`: an editor's pins, boosts, hides and expiries."""

from datetime import datetime
from typing import Annotated

import typer

from mynews.cli.options import Json, open_install, parse_time_option
from mynews.cli.output import print_json, say
from mynews.domain.overrides import Override, OverrideAction
from mynews.domain.times import iso, now

app = typer.Typer(help="Pin, boost, hide and expire articles for everyone.", no_args_is_help=True)
ArticleId = Annotated[str, typer.Argument(metavar="ID", help="A posted or ingested article.")]


@app.command()
def add(
    action: Annotated[str, typer.Argument(help="pin, boost, hide or expire.")],
    article: ArticleId,
    until: Annotated[
        datetime | None,
        typer.Option(
            parser=parse_time_option, metavar="TIME", help="When it ends, or the article expires."
        ),
    ] = None,
    position: Annotated[int | None, typer.Option(help="A pin's place, counted from 0.")] = None,
    factor: Annotated[float | None, typer.Option(help="A boost's; by default 2.")] = None,
    json: Json = False,
) -> None:
    """Add an override, or replace the article's earlier one of the same action."""
    from mynews.service import overrides
    from mynews.service.records import override_record
    from mynews.sources.override_records import override_from

    options = {"until": until, "position": position, "factor": factor}
    override = override_from({"article": article, "action": action, **options}, now())
    with open_install() as install:
        overrides.add(install, [override])
    if json:
        print_json(override_record(override))
    else:
        say(_line(override))


@app.command("list")
def list_(json: Json = False) -> None:
    """List the overrides, the latest first."""
    from mynews.service import overrides
    from mynews.service.records import override_record

    with open_install() as install:
        found = overrides.every(install)
    if json:
        print_json(list(map(override_record, found)))
    else:
        for line in map(_line, found) if found else ["There are no overrides."]:
            say(line)


@app.command()
def withdraw(action: OverrideAction, article: ArticleId) -> None:
    """Take an override back."""
    from mynews.service import overrides

    with open_install() as install:
        overrides.withdraw(install, article, action)
    say(f"Withdrew {action} {article}.")


def _line(override: Override) -> str:
    parts = [f"{override.action} {override.article}"]
    if override.position is not None:
        parts.append(f"at position {override.position}")
    if override.factor:
        parts.append(f"by {override.factor:g}")
    if override.until and override.action == OverrideAction.EXPIRE:
        parts.append(f"at {iso(override.until)}")
    elif override.until:
        parts.append(f"until {iso(override.until)}")
        if not override.is_active(now().timestamp()):
            parts.append("(ended)")
    return " ".join(parts)
