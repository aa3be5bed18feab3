"""Experiments' definitions."""

from collections.abc import Collection
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from mynews.domain.experiments import Experiment, Variant
from mynews.domain.times import moment
from mynews.store.database import VALUES, rows_for
from mynews.store.tables import experiment_counts, experiments

_RUNNING = select(experiments).where(experiments.c.stopped.is_(None))
_WITH_KEYS = select(experiments).where(experiments.c.key.in_(VALUES))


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


def with_keys(db: Connection, keys: Collection[str]) -> dict[str, Experiment]:
    return {row.key: _experiment(row) for row in rows_for(db, _WITH_KEYS, keys)}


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
