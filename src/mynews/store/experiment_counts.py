"""Each user's impressions and clicks in experiments, updated as events are logged.

An impression is one article in one list, however many events report it, and it has one click at
most. A click on an article that was not reported as shown is an impression too. The counts do not
depend on the order in which events arrive.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from mynews.domain.events import Event, EventType
from mynews.domain.experiments import key_in
from mynews.store import experiments
from mynews.store.database import CHUNK_SIZE
from mynews.store.dialects import dialect_of
from mynews.store.tables import IN_EXPERIMENT, log
from mynews.store.tables import experiment_counts as counts
from mynews.store.tables import experiments as definitions

_COUNTED = (EventType.SHOWN, EventType.READ)
_LOGGED = select(log.c["user", "request_id", "target", "type", "placement"]).where(
    IN_EXPERIMENT,
    log.c.request_id.in_(bindparam("request_ids", expanding=True)),
    log.c.target.in_(bindparam("articles", expanding=True)),
    log.c.type.in_(_COUNTED),
    log.c.weight > 0,
)


class _Impression(NamedTuple):
    user: str
    request_id: str
    article: str


class _Report(NamedTuple):
    """What one event says of an impression."""

    type: str
    placement: str


def apply(db: Connection, events: Sequence[Event]) -> None:
    """Count events that this transaction has just logged."""
    tagged = [e for e in events if key_in(e.request_id) and e.type in _COUNTED and e.weight > 0]
    lists = {(event.user, event.request_id) for event in tagged}
    known = experiments.with_keys(db, {key_in(id) for _, id in lists})
    served = {
        (user, id) for user, id in lists if key_in(id) in known and known[key_in(id)].served(user, id)
    }
    new = defaultdict[_Impression, list[_Report]](list)
    for e in tagged:
        if (e.user, e.request_id) in served:
            new[_Impression(e.user, e.request_id, e.article)].append(_Report(e.type, e.placement))

    impressions, clicks = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
    for impression, reports in _logged(db, list(new)).items():
        earlier = list(reports)
        for report in new[impression]:
            earlier.remove(report)
        for sign, counted in ((-1, earlier), (1, reports)):
            if counted:
                cell = key_in(impression.request_id), impression.user, _placement(counted)
                impressions[cell] += sign
                clicks[cell] += sign * any(report.type == EventType.READ for report in counted)

    changes = [
        {
            "experiment": key,
            "variant": known[key].variant_of(user),
            "unit": known[key].unit_of(user),
            "placement": placement,
            "user": user,
            "impressions": change,
            "clicks": clicks[key, user, placement],
        }
        for (key, user, placement), change in impressions.items()
    ]
    if changes:
        insert = dialect_of(db).insert(counts)
        added = {name: counts.c[name] + insert.excluded[name] for name in ("impressions", "clicks")}
        db.execute(insert.on_conflict_do_update(counts.primary_key.columns, set_=added), changes)


def _logged(db: Connection, wanted: Sequence[_Impression]) -> dict[_Impression, list[_Report]]:
    """Every report of these impressions."""
    found = {}
    for start in range(0, len(wanted), CHUNK_SIZE):
        part: dict[_Impression, list[_Report]] = {i: [] for i in wanted[start : start + CHUNK_SIZE]}
        ids, articles = list({i.request_id for i in part}), list({i.article for i in part})
        rows = db.execute(_LOGGED, {"request_ids": ids, "articles": articles}).all()
        for user, request_id, article, type, placement in rows:
            if (reports := part.get(_Impression(user, request_id, article))) is not None:
                reports.append(_Report(type, placement or ""))
        found |= part
    return found


def _placement(reports: Iterable[_Report]) -> str:
    """The one that a `shown` event names, or else a read. Of several, the first by name."""
    named = ((r.type != EventType.SHOWN, r.placement) for r in reports if r.placement)
    return min(named, default=(False, ""))[1]


def overall(db: Connection, key: str) -> list[tuple[int, int, int, int]]:
    """Rows of a variant, impressions, clicks, and how many users had just those counts."""
    impressions = func.sum(counts.c.impressions).label("impressions")
    by_user = (
        select(counts.c.variant, impressions, func.sum(counts.c.clicks).label("clicks"))
        .where(counts.c.experiment == key)
        .group_by(counts.c.variant, counts.c.unit)
        .subquery()
    )
    query = select(*by_user.c, func.count()).group_by(*by_user.c).order_by(*by_user.c)
    return list(db.execute(query).all())


def by_placement(db: Connection, key: str) -> list[tuple[str, int, int, int, int]]:
    """As `overall`, with a placement first."""
    cell = counts.c["placement", "variant", "impressions", "clicks"]
    query = select(*cell, func.count()).where(counts.c.experiment == key, counts.c.impressions > 0)
    return list(db.execute(query.group_by(*cell).order_by(*cell)).all())


def of_user(db: Connection, user: str) -> list[dict[str, Any]]:
    """The user's counts, for their export."""
    query = (
        select(definitions.c["name", "variants"], counts)
        .join(definitions, definitions.c.key == counts.c.experiment)
        .where(counts.c.user == user, counts.c.impressions > 0)
        .order_by(definitions.c.started, counts.c.variant, counts.c.placement)
    )
    return [
        {
            "experiment": row.name,
            "variant": row.variants[row.variant]["name"],
            "placement": row.placement,
            "impressions": row.impressions,
            "clicks": row.clicks,
        }
        for row in db.execute(query)
    ]
