"""Starting, listing, stopping and deleting experiments. One runs at a time."""

import re
from collections.abc import Sequence
from math import inf

from sqlalchemy import Connection

from mynews import limits
from mynews.domain.experiments import NAME_PATTERN, Experiment, PlannedVariant, Variant, new_key
from mynews.domain.times import now
from mynews.engine.ranking.registry import unknown_ranker
from mynews.errors import InputError, LimitError, NotFoundError
from mynews.service.install import Install
from mynews.service.rankers import available_rankers, offered_names
from mynews.store import experiments


def start(install: Install, name: str, variants: Sequence[PlannedVariant]) -> Experiment:
    """The first variant is the control. Starting the running experiment again changes nothing."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(
            f"An experiment's name has 1 to {limits.EXPERIMENT_NAME_CHARACTERS} letters, digits, "
            "dots, dashes or underscores, and begins with a letter or digit."
        )
    experiment = Experiment(name, new_key(), _checked(install, variants), now())
    with install.database.write() as db:
        if running := experiments.running(db):
            if (running.name, running.variants) == (name, experiment.variants):
                return running
            raise InputError(f"The experiment {running.name!r} is running. Stop it first.")
        if experiments.find(db, name):
            raise InputError(f"There has already been an experiment named {name!r}.")
        experiments.add(db, experiment)
    return experiment


def listing(install: Install) -> list[Experiment]:
    with install.database.read() as db:
        return experiments.every(db)


def stop(install: Install, name: str) -> Experiment:
    """Serve no more of its lists. Late events on those that it has served still count."""
    with install.database.write() as db:
        if not (experiment := named(db, name)).stopped:
            experiments.stop(db, experiment.key, now())
        return named(db, name)


def delete(install: Install, name: str) -> None:
    """Remove a stopped experiment and its counts. Its events stay in the log."""
    with install.database.write() as db:
        if not (experiment := named(db, name)).stopped:
            raise InputError(f"The experiment {name!r} is running. Stop it first.")
        experiments.remove(db, experiment.key)


def named(db: Connection, name: str) -> Experiment:
    if re.fullmatch(NAME_PATTERN, name) and (experiment := experiments.find(db, name)):
        return experiment
    raise NotFoundError(f"There is no experiment named {name[: limits.NAME_CHARACTERS]!r}.")


def _checked(install: Install, given: Sequence[PlannedVariant]) -> tuple[Variant, ...]:
    """Each with a name, and with shares that add up to 1."""
    if len(given) < 2:
        raise InputError("An experiment needs at least 2 variants.")
    if len(given) > limits.VARIANTS:
        raise LimitError(f"An experiment has at most {limits.VARIANTS} variants.")
    checked: dict[str, Variant] = {}
    for variant, share in zip(given, _shares(given), strict=True):
        name = variant.name or variant.ranker
        if variant.ranker not in available_rankers(install.own_rankers):
            raise unknown_ranker(variant.ranker, offered_names(install.own_rankers))
        if not (name.strip() and name.isprintable() and len(name) <= limits.NAME_CHARACTERS):
            raise InputError(
                f"A variant's name has 1 to {limits.NAME_CHARACTERS} printable characters."
            )
        if name in checked:
            raise InputError(f"Two variants are named {name!r}. Give each a name of its own.")
        if share < limits.SMALLEST_SHARE:
            raise InputError(f"{name!r} would get under {limits.SMALLEST_SHARE:.1%} of the users.")
        checked[name] = Variant(variant.ranker, share, name)
    return tuple(checked.values())


def _shares(variants: Sequence[PlannedVariant]) -> list[float]:
    given = [each.share for each in variants if each.share is not None] or [1.0] * len(variants)
    # Beside an unstated share, 10 could mean a tenth of the users, or ten times the other's.
    if len(given) < len(variants):
        raise InputError("Give every variant a share, or none.")
    if not (sum(given) < inf and min(given) > 0):
        raise InputError("Each share must be a number above 0.")
    return [share / sum(given) for share in given]
