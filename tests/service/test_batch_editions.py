import os
import signal

from distributed import LocalCluster

from mynews.domain.queries import Query
from mynews.service import batch_editions, feedback
from mynews.service.executors import open_executor
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.settings import Settings
from tests.support.news import NOON, newsroom, reads


def test_a_cluster_makes_the_same_editions_as_one_machine_though_a_worker_dies(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(batch_editions, "USERS_PER_TASK", 5)
    with Install(Settings(home=tmp_path, encoder="lexical")) as install:
        ingest_articles(install, newsroom(), NOON)
        for number in range(150):
            subject = ("chess", "space", "rugby")[number % 3]
            feedback.record(install, reads(f"user {number}", subject, 1 + number % 5))
        with open_executor() as executor:
            local = list(batch_editions.editions(install, NOON, Query(size=5), executor))

        options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
        with (
            LocalCluster(n_workers=2, **options) as cluster,
            open_executor(cluster.scheduler_address) as executor,
        ):
            made = batch_editions.editions(install, NOON, Query(size=5), executor)
            first = next(made)
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            assert [first, *made] == local
    assert len(local) == 150
