"""Kills a working process at seeded moments, and checks what it left behind."""

import multiprocessing
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import count

from mynews.domain.events import Event
from mynews.service import feedback
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import users
from mynews.settings import Settings
from tests.support.news import NOON, edition, newsroom

BATCH = 10


def _events(name):
    articles = random.Random(name).sample(newsroom(), BATCH)
    return [Event("ann", a.id, NOON, id=f"{name}/{n}") for n, a in enumerate(articles)]


def _ingest(install, name):
    articles = newsroom()[:BATCH]
    ingest_articles(install, [replace(a, id=f"{name}/{n}") for n, a in enumerate(articles)], NOON)


def _record(install, name):
    feedback.record(install, _events(name))


def _checkpoint(install, name):
    _record(install, name)
    install.learner.checkpoint()


WORK = {"ingest": _ingest, "events": _record, "checkpoints": _checkpoint, "migration": _record}


def _work(settings, kind, prefix, pipe):
    """Do batches until killed, and acknowledge each."""
    if kind == "migration":
        pipe.send(None)
    with Install(settings) as install:
        for number in count():
            WORK[kind](install, f"{prefix}-{number}")
            pipe.send(f"{prefix}-{number}")


def _killed(settings, kind, prefix, moment):
    """The batches that were acknowledged before a kill, `moment` (0 to 1) into the work."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        [__name__, "alembic.command", "mynews.service.learning.analysers"]
    )
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(settings, kind, prefix, theirs))
    process.start()
    theirs.close()
    acknowledged = [ours.recv()]
    time.sleep(moment * (0.025 if kind == "migration" else 0.08))
    process.kill()
    process.join()
    with suppress(EOFError):
        while True:
            acknowledged.append(ours.recv())
    return set(filter(None, acknowledged))


def _check(settings, acknowledged):
    with Install(settings) as install:
        assert install.database.integrity_errors() == []
        install.analysis.analyse_pending()
        ids = [event.id for event in users.events_page(install, "ann", 0, 10**6)[0]]
        ids += [article.id for article in every_article(install) if "/" in article.id]
        batches = Counter(id.partition("/")[0] for id in ids)
        assert acknowledged <= batches.keys(), "an acknowledged batch was lost"
        assert set(batches.values()) <= {BATCH}, "a batch was stored in part, or twice"
        recovered = edition(install, "ann")
        install.learner.rebuild()
        assert edition(install, "ann") == recovered, "the checkpoint disagrees with the log"


def survive(folder, kind, kills, seed=0):
    """Kill this kind of work so many times, and count the batches that it acknowledged."""
    rng, acknowledged, total = random.Random(f"{seed} {kind}"), set(), 0
    for number in range(kills):
        if kind == "migration" or number % 5 == 0:
            settings = Settings(home=folder / f"{kind}-{number}", encoder="lexical")
            acknowledged = set()
            if kind != "migration":
                with Install(settings) as install:
                    ingest_articles(install, newsroom(), NOON)
        new = _killed(settings, kind, f"kill{number}", rng.random())
        acknowledged |= new
        total += len(new)
        _check(settings, acknowledged)
    return total
