"""`mynews experiments`: splitting a publisher's users between rankers."""

from typing import TYPE_CHECKING, Annotated

import typer

from mynews.cli.options import Json, open_install
from mynews.cli.output import count, print_json, say
from mynews.domain.experiments import Experiment, PlannedVariant

if TYPE_CHECKING:
    from mynews.service.experiments.analysis import VariantResult

app = typer.Typer(help="Compare rankers on the HTTP API's users.", no_args_is_help=True)


def _variant(text: str) -> PlannedVariant:
    """
    >>> _variant("new=tree:10")
    PlannedVariant(ranker='tree', share=10.0, name='new')
    """
    name, _, rest = text.rpartition("=")
    ranker, has_share, share = rest.partition(":")
    try:
        return PlannedVariant(ranker, float(share.removesuffix("%")) if has_share else None, name)
    except ValueError:
        raise typer.BadParameter(f"The share in {text!r} must be a number.") from None


@app.command()
def start(
    name: str,
    variants: Annotated[
        list[str],
        typer.Argument(
            metavar="[NAME=]RANKER[:SHARE]...",
            help="Such as: default:90 tree:10. The first is the control.",
        ),
    ],
    json: Json = False,
) -> None:
    """Split users between rankers, from the next request on."""
    from mynews.service.experiments import lifecycle

    given = list(map(_variant, variants))
    with open_install() as install:
        _print_experiment(lifecycle.start(install, name, given), json)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the experiments, the latest first."""
    from mynews.service.experiments import lifecycle, results

    with open_install() as install:
        found = lifecycle.listing(install)
    if json:
        print_json(list(map(results.experiment_record, found)))
    else:
        for experiment in found:
            say(_described(experiment))


@app.command()
def show(name: str, json: Json = False) -> None:
    """Print click-through by variant and placement."""
    from mynews.service.experiments import results, summary

    with open_install() as install:
        experiment, found = results.of(install, name)
    if json:
        print_json(results.results_record(experiment, found))
        return
    headline, meaning = summary.conclusion(experiment, found)
    say(_described(experiment))
    say(f"{headline}. {meaning}")
    _print_rows("All placements", found.overall)
    for part in found.placements:
        _print_rows(part.placement or "No placement", part.variants)


@app.command()
def stop(name: str, json: Json = False) -> None:
    """Give everyone the default ranker again. The results are kept."""
    from mynews.service.experiments import lifecycle

    with open_install() as install:
        _print_experiment(lifecycle.stop(install, name), json)


@app.command()
def delete(name: str) -> None:
    """Remove a stopped experiment and its results."""
    from mynews.service.experiments import lifecycle

    with open_install() as install:
        lifecycle.delete(install, name)
    say(f"Deleted {name}.")


def _print_experiment(experiment: Experiment, json: bool) -> None:
    from mynews.service.experiments.results import experiment_record

    if json:
        print_json(experiment_record(experiment))
    else:
        say(_described(experiment))


def _described(experiment: Experiment) -> str:
    split = ", ".join(f"{each.name} {each.share * 100:.3g}%" for each in experiment.variants)
    end = f"to {experiment.stopped:%Y-%m-%d %H:%M} UTC" if experiment.stopped else "UTC, running"
    return f"{experiment.name}: {split}; from {experiment.started:%Y-%m-%d %H:%M} {end}"


def _print_rows(heading: str, rows: "list[VariantResult]") -> None:
    from mynews.service.experiments.summary import percent, span

    say()
    say(heading, bold=True)
    for row in rows:
        counts = (row.users, "user"), (row.impressions, "impression"), (row.clicks, "click")
        say(f"  {row.name} ({row.verdict}): {', '.join(count(*each) for each in counts)}")
        for label, value, interval, signed in (
            ("click-through", row.click_through, row.click_through_interval, False),
            ("lift", row.lift, row.lift_interval, True),
        ):
            if value is not None:
                bounds = f" ({span(interval, signed)})" if interval else ""
                say(f"    {label} {percent(value, signed)}{bounds}")
