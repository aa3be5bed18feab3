"""Making an edition for every user in one batch, in parallel."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from datetime import datetime
from functools import lru_cache, partial

from mynews.domain.articles import Item
from mynews.domain.queries import Query
from mynews.errors import SetupError
from mynews.service import recommend
from mynews.service.install import Install
from mynews.service.progress import Progress, silent
from mynews.settings import Settings
from mynews.store import users

USERS_PER_TASK = 50


def editions(
    install: Install, at: datetime, query: Query, executor: Executor, progress: Progress = silent
) -> Iterator[tuple[str, list[Item]]]:
    """Each user's edition, in order of name. Workers only read, so a task may safely run twice."""
    install.learner.checkpoint()  # or every worker would replay the same log entries
    with install.database.read() as db:
        names = users.every(db)
    groups = [names[i : i + USERS_PER_TASK] for i in range(0, len(names), USERS_PER_TASK)]
    settings = install.settings.without_mail()
    task = partial(_editions_of, settings, install.learner.position, at, query)
    for done, made in enumerate(executor.map(task, groups), 1):
        yield from made
        progress("Making editions", done, len(groups))


def _editions_of(
    settings: Settings, position: int, at: datetime, query: Query, names: Sequence[str]
) -> list[tuple[str, list[Item]]]:
    install = _worker_install(settings)
    install.learner.catch_up()
    if install.learner.position < position:
        raise SetupError("A worker sees another database. Across machines, use PostgreSQL.")
    return [(name, recommend.edition(install, name, at, query)) for name in names]


@lru_cache(maxsize=1)
def _worker_install(settings: Settings) -> Install:
    """Cached, so that a worker loads the engine once for all its tasks."""
    return Install(settings)
