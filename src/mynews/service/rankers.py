"""The rankers that an install offers: built in, from installed packages, and passed in."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points

from mynews.engine.ranking.ranker import Ranker
from mynews.engine.ranking.registry import check_ranker
from mynews.engine.ranking.scorer import LinearScorer
from mynews.errors import SetupError
from mynews.papers.rankers import LITERAL_RANKERS, RANKERS

ENTRY_POINT_GROUP = "mynews.rankers"


def available_rankers(given: Mapping[str, Ranker]) -> dict[str, Ranker]:
    """By name. A `given` ranker replaces any other of its name."""
    return {**_installed(), **given}


def offered_names(given: Mapping[str, Ranker]) -> list[str]:
    """The names to list for a user, who picks the papers' literal readings with a switch."""
    return [name for name in available_rankers(given) if name not in LITERAL_RANKERS]


@cache
def _installed() -> dict[str, Ranker]:
    rankers: dict[str, Ranker] = {"default": LinearScorer(), **RANKERS, **LITERAL_RANKERS}
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        origin = f"The ranker {entry.name!r} ({entry.value})"
        if entry.name in rankers:
            raise SetupError(f"{origin} has the name of another. Rename it, or uninstall it.")
        try:
            found = entry.load()
            rankers[entry.name] = found() if callable(found) else found
        except Exception as error:
            raise SetupError(f"{origin} cannot be loaded: {error!r}") from error
        check_ranker(entry.name, rankers[entry.name])
    return rankers
