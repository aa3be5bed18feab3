"""Reading and changing a reader's preferences."""

from contextlib import suppress
from dataclasses import asdict
from datetime import time
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from mynews.domain.preferences import Preferences
from mynews.errors import InputError, NotFoundError
from mynews.service.install import Install
from mynews.service.reading.steering import rankers
from mynews.sources.strings import quoted
from mynews.store import accounts

LARGEST_EDITION = 100
MOST_EDITIONS_A_DAY = 24


def of(install: Install, user: str) -> Preferences:
    """A user without an account has the defaults."""
    with install.database.read() as db:
        account = accounts.find(db, user)
    return msgspec.convert(account.preferences if account else {}, Preferences)


def change(install: Install, user: str, **fields: object) -> Preferences:
    """Change the fields that are given: all of them or, if one is wrong, none."""
    known_rankers = rankers(install)
    with install.database.write() as db:
        if not (account := accounts.find(db, user)):
            raise NotFoundError(f"There is no account named {user!r}.")
        try:
            wanted = msgspec.convert(account.preferences | fields, Preferences, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"That preference cannot be used: {error}") from error
        _check(wanted, known_rankers)
        # Only what was chosen is stored, so that the rest follows the defaults.
        chosen = asdict(wanted) | {"times": sorted(set(map(_time_of_day, wanted.times)))}
        changed = account.preferences | {name: chosen[name] for name in fields}
        accounts.change(db, user, preferences=changed)
    return msgspec.convert(changed, Preferences)


def adopt_zone(install: Install, user: str, zone: str) -> None:
    """Take a browser's time zone, if it is known here and the reader has none yet."""
    with install.database.read() as db:
        account = accounts.find(db, user)
    if zone and account and "time_zone" not in account.preferences:
        with suppress(InputError):
            change(install, user, time_zone=zone)


def _check(wanted: Preferences, known_rankers: list[str]) -> None:
    if wanted.ranker not in known_rankers:
        raise InputError(f"The ranker must be one of: {', '.join(known_rankers)}.")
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
