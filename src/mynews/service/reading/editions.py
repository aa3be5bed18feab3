"""Stored editions. Each is made on the reader's schedule or on demand, and is not re-ranked."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from mynews.domain.articles import Item
from mynews.domain.marks import Mark
from mynews.domain.preferences import Preferences
from mynews.domain.times import SKEW, moment
from mynews.errors import NotFoundError
from mynews.service import recommend
from mynews.service.articles import require_visible
from mynews.service.install import Install
from mynews.service.people import accounts
from mynews.service.reading import preferences, stored_items
from mynews.store import articles, editions
from mynews.store.editions import StoredEdition

READING_GRACE_SECONDS = 20 * 60
"""An edition that is due is not replaced this soon after its first impression or latest read."""


@dataclass(frozen=True, slots=True)
class Edition:
    number: int
    """0 for an empty edition, which is not stored and is ranked again on each request."""
    made: datetime
    items: tuple[Item, ...]
    request_id: str
    marks: Mapping[str, Mark]
    stored: StoredEdition


@dataclass(frozen=True, slots=True)
class EditionSummary:
    """An edition in the list of past ones."""

    number: int
    made: datetime


def current(install: Install, user: str, at: datetime) -> Edition:
    """The latest edition, or a new one if that is due."""
    latest = _latest(install, user)
    if latest is None or _is_due(install, user, latest, at):
        renewed = _make_next(install, user, latest, at)
        # If the clock is behind, no article seems published yet, so keep the stored edition.
        if renewed.items or latest is None or latest.made <= at.timestamp():
            return renewed
    edition = _load(install, user, latest)
    return edition if edition.items else _make_next(install, user, latest, at)


def make(install: Install, user: str, at: datetime) -> Edition:
    return _make_next(install, user, _latest(install, user), at)


def make_due(install: Install, at: datetime) -> None:
    """Make the editions that are due. A first edition is made only on request, once feeds load."""
    for user in accounts.names(install):
        if (latest := _latest(install, user)) and _is_due(install, user, latest, at):
            _make_next(install, user, latest, at)


def find(install: Install, user: str, number: int) -> Edition:
    if edition := lookup(install, user, number):
        return edition
    raise NotFoundError("There is no such edition.")


def lookup(install: Install, user: str, number: int) -> Edition | None:
    with install.database.read() as db:
        stored = editions.find(db, user, number)
    return _load(install, user, stored) if stored else None


def last_shown(install: Install, user: str) -> Edition | None:
    with install.database.read() as db:
        stored = editions.last_shown(db, user)
    return _load(install, user, stored) if stored else None


def past(install: Install, user: str) -> list[EditionSummary]:
    """Newest first, starting with the current one."""
    with install.database.read() as db:
        stored = editions.latest(db, user, editions.KEPT)
    return [EditionSummary(each.number, moment(each.made)) for each in stored]


def why_not(install: Install, user: str, id: str, at: datetime) -> str:
    """Why an article is not in the reader's latest edition, or where in it it is."""
    require_visible(install, user, [id])
    if (latest := _latest(install, user)) is None:
        return "You have not had an edition yet."
    for rank, item in enumerate(_load(install, user, latest).items, 1):
        if item.article.id == id:
            return f"It is in your edition, at number {rank}."
        if any(other.id == id for other in item.also):
            if install.learner.ask(lambda engine: engine.ruled_out(user, [id], at.timestamp())):
                return f"Its story is at number {rank}, but a rule or mute now hides this report."
            return f"It is in your edition, beneath number {rank}: {item.article.title}"
    with install.database.read() as db:
        arrived = articles.stored_rows(db, [id])[id].arrived
        answers = editions.left_out(db, latest.number)
    if answer := next((answer for answer, ids in (answers or {}).items() if id in ids), None):
        return answer
    if arrived > latest.made:
        return "It arrived after your edition was made, so the next one may have it."
    if answers is None:
        return "Your edition was made before MyNews kept such answers. The next one will have them."
    return "It was not among the recent articles of your feeds when your edition was made."


def _latest(install: Install, user: str) -> StoredEdition | None:
    with install.database.read() as db:
        return next(iter(editions.latest(db, user)), None)


def next_time(install: Install, user: str, edition: Edition, at: datetime) -> datetime | None:
    """When the next edition is due. This is in the past if the current one is still being read."""
    return next_due(preferences.of(install, user), min(edition.made, at))


def _is_due(install: Install, user: str, latest: StoredEdition, at: datetime) -> bool:
    due = next_due(preferences.of(install, user), moment(latest.made))
    present = at.timestamp() + SKEW
    # A time after `present` came from a clock that was ahead, and must not delay the edition.
    if due is None or (at < due and latest.made <= present):
        return False
    with install.database.read() as db:
        uses = (latest.shown, editions.last_read(db, user, latest, present))
    return not any(
        used and at.timestamp() - READING_GRACE_SECONDS <= used <= present for used in uses
    )


def _make_next(
    install: Install, user: str, replaced: StoredEdition | None, at: datetime
) -> Edition:
    query = preferences.edition_query(install, user)
    items, left_out = recommend.explained_edition(install, user, at, query)
    empty = StoredEdition(0, at.timestamp(), None, "", [])
    if not items:
        return _load(install, user, empty)
    with install.database.write() as db:
        stored = next(iter(editions.latest(db, user)), None)
        # Otherwise another request has just made one, or the reader has just been erased.
        if (stored and stored.number) == (replaced and replaced.number):
            stored = editions.add(db, user, stored_items.of(items), left_out, at.timestamp())
    return _load(install, user, stored or empty)


def _load(install: Install, user: str, stored: StoredEdition) -> Edition:
    items, marked = stored_items.load(install, user, stored)
    return Edition(stored.number, moment(stored.made), items, stored.request_id, marked, stored)


def next_due(preferences: Preferences, after: datetime) -> datetime | None:
    """The reader's first scheduled time after `after`, in their time zone.

    >>> in_paris = Preferences(times=("07:00",), time_zone="Europe/Paris")
    >>> next_due(in_paris, datetime(2026, 3, 28, 6, tzinfo=UTC)).isoformat()  # the clocks change
    '2026-03-29T05:00:00+00:00'
    """
    zone = ZoneInfo(preferences.time_zone)
    today = after.astimezone(zone).date()
    moments = (
        datetime.combine(day, time.fromisoformat(hour), zone).astimezone(UTC)
        for day in (today, today + timedelta(days=1))
        for hour in preferences.times
    )
    return min((due for due in moments if due > after), default=None)
