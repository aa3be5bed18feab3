"""Experiments' definitions."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from mynews.domain.experiments import Experiment, Variant
from mynews.domain.times import Seconds, moment
from mynews.store import meta
from mynews.store.tables import experiment_counts, experiments

_RUNNING = select(experiments).where(experiments.c.stopped.is_(None))
_CLOSED = "experiments closed until"
"""In the `meta` table, the latest time at which an experiment that counts no more was stopped."""


def add(db: Connection, experiment: Experiment) -> None:
    row = {"key": experiment.key, "name": experiment.name}
    variants, started = list(map(asdict, experiment.variants)), experiment.started.timestamp()
    db.execute(insert(experiments).values(**row, variants=variants, started=started))


def running(db: Connection) -> Experiment | None:
    row = db.execute(_RUNNING).first()
    return _experiment(row) if row else None


def find(db: Connection, name: str) -> Experiment | None:
    row = db.execute(select(experiments).where(experiments.c.name == name)).first()
    return _experiment(row) if row else None


def still_counting(db: Connection) -> list[Experiment]:
    """Those whose results a late event can change."""
    stopped, closed = experiments.c.stopped, float(meta.get(db, _CLOSED) or 0)
    query = select(experiments).where(stopped.is_(None) | (stopped > closed))
    return list(map(_experiment, db.execute(query)))


def stop_counting(db: Connection, stopped_before: Seconds) -> None:
    """Make the results of these experiments final, so that their impressions may be pruned."""
    latest = select(func.max(experiments.c.stopped)).where(experiments.c.stopped < stopped_before)
    if (closed := db.scalar(latest) or 0) > float(meta.get(db, _CLOSED) or 0):
        meta.put(db, _CLOSED, repr(closed))


def every(db: Connection) -> list[Experiment]:
    """The latest first."""
    query = select(experiments).order_by(experiments.c.started.desc())
    return list(map(_experiment, db.execute(query)))


def stop(db: Connection, key: str, at: datetime) -> None:
    db.execute(update(experiments).where(experiments.c.key == key).values(stopped=at.timestamp()))


def remove(db: Connection, key: str) -> None:
    db.execute(delete(experiment_counts).where(experiment_counts.c.experiment == key))
    db.execute(delete(experiments).where(experiments.c.key == key))


def _experiment(row: Row[*tuple[Any, ...]]) -> Experiment:
    variants = tuple(Variant(**variant) for variant in row.variants)
    stopped = None if row.stopped is None else moment(row.stopped)
    return Experiment(row.name, row.key, variants, moment(row.started), stopped)
