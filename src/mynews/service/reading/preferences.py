"""Reading and changing a reader's preferences."""

from contextlib import suppress
from dataclasses import asdict
from datetime import time
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from mynews.domain.preferences import Preferences
from mynews.domain.queries import Query
from mynews.domain.times import now
from mynews.errors import InputError, NotFoundError
from mynews.papers.rankers import literal_name
from mynews.service.install import Install
from mynews.service.rankers import offered_names
from mynews.sources.strings import quoted
from mynews.store import accounts

LARGEST_EDITION = 100
MOST_EDITIONS_A_DAY = 24
MOST_EXPLORED = 5


def of(install: Install, user: str) -> Preferences:
    """A user without an account has the defaults."""
    with install.database.read() as db:
        account = accounts.find(db, user)
    return msgspec.convert(account.preferences if account else {}, Preferences)


def rankers(install: Install) -> list[str]:
    return offered_names(install.own_rankers)


def edition_query(install: Install, user: str) -> Query:
    """If the ranker that they chose is no longer installed, they get the default."""
    chosen = of(install, user)
    ranker = chosen.ranker if chosen.ranker in rankers(install) else "default"
    return Query(
        chosen.size, literal_name(ranker) if chosen.paper else ranker, explore=chosen.explore
    )


def change(install: Install, user: str, **fields: object) -> Preferences:
    """Change the fields that are given: all of them or, if one is wrong, none."""
    with install.database.write() as db:
        if not (account := accounts.find(db, user)):
            raise NotFoundError(f"There is no account named {user!r}.")
        try:
            wanted = msgspec.convert(account.preferences | fields, Preferences, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"That preference cannot be used: {error}") from error
        if "ranker" in fields and wanted.ranker not in (names := rankers(install)):
            raise InputError(f"The ranker must be one of: {', '.join(names)}.")
        _check(wanted)
        # Only what was chosen is stored, so that the rest follows the defaults.
        chosen = asdict(wanted) | {"times": sorted(set(map(_time_of_day, wanted.times)))}
        changed = account.preferences | {name: chosen[name] for name in fields}
        if wanted.size > account.preferences.get("size", Preferences().size):
            changed["size_raised"] = now().timestamp()
        accounts.change(db, user, preferences=changed)
    return msgspec.convert(changed, Preferences)


def adopt_zone(install: Install, user: str, zone: str) -> None:
    """Take a browser's time zone, if it is known here and the reader has none yet."""
    with install.database.read() as db:
        account = accounts.find(db, user)
    if zone and account and "time_zone" not in account.preferences:
        with suppress(InputError):
            change(install, user, time_zone=zone)


def check_explore(explore: object) -> None:
    if type(explore) is not int or not 0 <= explore <= MOST_EXPLORED:
        raise InputError(f"Exploration is a whole number from 0 to {MOST_EXPLORED}.")


def _check(wanted: Preferences) -> None:
    check_explore(wanted.explore)
    if not 1 <= wanted.size <= LARGEST_EDITION:
        raise InputError(f"An edition has 1 to {LARGEST_EDITION} stories.")
    if len(wanted.times) > MOST_EDITIONS_A_DAY:
        raise InputError(f"There can be at most {MOST_EDITIONS_A_DAY} editions a day.")
    try:
        ZoneInfo(wanted.time_zone)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        cause = f"{quoted(wanted.time_zone)} is not a time zone, such as Europe/Paris."
        raise InputError(cause) from error


def _time_of_day(typed: str) -> str:
    """
    >>> _time_of_day("7:30"), _time_of_day("18")
    ('07:30', '18:00')
    """
    hour, _, minute = typed.replace(".", ":").partition(":")
    try:
        return time(int(hour), int(minute or 0)).isoformat("minutes")
    except (ValueError, OverflowError) as error:
        raise InputError(f"{quoted(typed)} is not a time of day, such as 07:30.") from error
