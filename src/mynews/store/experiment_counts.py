"""Each user's impressions and clicks in experiments, updated as events are logged.

An impression is one article in one list, however many events report it, and it has one click at
most. A click on an article that was not reported as shown is an impression too. The counts do not
depend on the order in which events arrive.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select

from mynews.domain.events import Event, EventType
from mynews.domain.experiments import Experiment, key_in
from mynews.store import experiments
from mynews.store.database import CHUNK_SIZE
from mynews.store.dialects import dialect_of
from mynews.store.tables import IN_EXPERIMENT, log
from mynews.store.tables import experiment_counts as counts
from mynews.store.tables import experiments as definitions

_COUNTED = (EventType.SHOWN, EventType.READ)
_LOGGED = select(*log.c["user", "request_id", "target", "type", "placement"]).where(
    IN_EXPERIMENT,
    log.c.request_id.in_(bindparam("request_ids", expanding=True)),
    log.c.target.in_(bindparam("articles", expanding=True)),
    log.c.type.in_(_COUNTED),
    log.c.weight > 0,
)

_List = tuple[str, str]
"""A user and a request id."""
_Cell = tuple[Experiment, str, str]
"""With a user and a placement."""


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
    new = defaultdict[_Impression, list[_Report]](list)
    for e in events:
        if key_in(e.request_id) and e.type in _COUNTED and e.weight > 0:
            new[_Impression(e.user, e.request_id, e.article)].append(_Report(e.type, e.placement))
    served = _experiments_of(db, {(each.user, each.request_id) for each in new})

    impressions, clicks = Counter[_Cell](), Counter[_Cell]()
    for impression, reports in _logged(db, [each for each in new if each[:2] in served]).items():
        earlier = list(reports)
        for report in new[impression]:
            earlier.remove(report)
        # Take back what the impression counted for before, and add what it counts for now.
        for sign, counted in ((-1, earlier), (1, reports)):
            if counted:
                cell = served[impression[:2]], impression.user, _placement(counted)
                impressions[cell] += sign
                clicks[cell] += sign * any(report.type == EventType.READ for report in counted)
    if impressions:
        _add(db, impressions, clicks)


def _experiments_of(db: Connection, lists: set[_List]) -> dict[_List, Experiment]:
    """For those of the lists that an experiment served, unless its results are final."""
    known = {each.key: each for each in experiments.still_counting(db)} if lists else {}
    return {
        (user, request_id): experiment
        for user, request_id in lists
        if (experiment := known.get(key_in(request_id))) and experiment.served(user, request_id)
    }


def _add(db: Connection, impressions: Counter[_Cell], clicks: Counter[_Cell]) -> None:
    rows = [
        {
            "experiment": experiment.key,
            "variant": experiment.variant_of(user),
            "unit": experiment.unit_of(user),
            "placement": placement,
            "user": user,
            "impressions": change,
            "clicks": clicks[experiment, user, placement],
        }
        for (experiment, user, placement), change in impressions.items()
    ]
    insert = dialect_of(db).insert(counts)
    sums = {name: counts.c[name] + insert.excluded[name] for name in ("impressions", "clicks")}
    db.execute(insert.on_conflict_do_update(index_elements=counts.primary_key, set_=sums), rows)


def _logged(db: Connection, wanted: Sequence[_Impression]) -> dict[_Impression, list[_Report]]:
    """Every report of these impressions."""
    found: dict[_Impression, list[_Report]] = {}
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


def erase(db: Connection, user: str) -> None:
    """Delete the counts made under this id. If it was merged and used again, they bear another."""
    for experiment in experiments.every(db):
        variant, unit = experiment.variant_of(user), experiment.unit_of(user)
        db.execute(delete(counts).filter_by(experiment=experiment.key, variant=variant, unit=unit))


def overall(db: Connection, key: str) -> list[tuple[int, ...]]:
    """Rows of a variant, impressions, clicks, and how many users had just those counts."""
    impressions = func.sum(counts.c.impressions).label("impressions")
    by_user = (
        select(counts.c.variant, impressions, func.sum(counts.c.clicks).label("clicks"))
        .where(counts.c.experiment == key)
        .group_by(counts.c.variant, counts.c.unit)
        .subquery()
    )
    query = select(*by_user.c, func.count()).group_by(*by_user.c).order_by(*by_user.c)
    return list(map(tuple, db.execute(query)))


def by_placement(db: Connection, key: str) -> list[tuple[Any, ...]]:
    """As `overall`, with a placement first."""
    cell = counts.c["placement", "variant", "impressions", "clicks"]
    query = select(*cell, func.count()).where(counts.c.experiment == key, counts.c.impressions > 0)
    return list(map(tuple, db.execute(query.group_by(*cell).order_by(*cell))))


def of_user(db: Connection, user: str) -> list[dict[str, Any]]:
    """The user's counts, for their export."""
    query = (
        select(*definitions.c["name", "variants"], counts)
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
