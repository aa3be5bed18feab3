"""Sets of well-known feeds, for a new reader with nothing to import."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.resources import files

from mynews.domain.feeds import Outline
from mynews.errors import InputError
from mynews.service.install import Install
from mynews.service.intake.subscribe import subscribe
from mynews.sources.strings import quoted


@dataclass(frozen=True, slots=True)
class Pack:
    id: str
    name: str
    description: str
    feeds: list[Outline]


@cache
def packs() -> list[Pack]:
    written = tomllib.loads((files("mynews") / "data" / "starter_packs.toml").read_text("utf-8"))
    return [
        Pack(
            id,
            pack["name"],
            pack["description"],
            [Outline(url, title, pack["name"]) for title, url in pack["feeds"].items()],
        )
        for id, pack in written.items()
    ]


def subscribe_to(install: Install, user: str, ids: Collection[str], at: datetime) -> int:
    """Subscribe to the packs' feeds, each pack in a folder, and count those that are new."""
    if unknown := set(ids).difference(pack.id for pack in packs()):
        raise InputError(f"There is no starter pack {quoted(min(unknown))}.")
    return subscribe(install, user, [f for p in packs() if p.id in ids for f in p.feeds], at)
