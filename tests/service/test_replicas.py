from concurrent.futures import ThreadPoolExecutor

from mynews.domain.feeds import Outline
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.ingest import ingest_articles
from mynews.service.intake.refresh import refresh
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import NOON, edition, newsroom, reads


def test_each_feed_is_polled_by_one_replica(install):
    with FeedServer() as server, Install(install.settings) as other, ThreadPoolExecutor() as pool:
        urls = [server.serve(f"/{n}", rss(item(f"Note {n}"))) for n in range(10)]
        subscribe.subscribe(install, "ann", map(Outline, urls), NOON)
        intakes = list(pool.map(lambda replica: refresh(replica, NOON), [install, other]))
    assert len(server.requests) == sum(intake.added for intake in intakes) == 10


def test_replicas_that_write_and_checkpoint_at_once_end_up_agreeing(install):
    ingest_articles(install, newsroom(), NOON)

    def work(replica, subject):
        for number, read in enumerate(reads("ann", subject, 10) + reads(subject, subject, 10)):
            feedback.record(replica, [read])
            replica.learner.catch_up() if number % 4 else replica.learner.checkpoint()

    with Install(install.settings) as other, ThreadPoolExecutor() as pool:
        list(pool.map(work, [install, other], ["chess", "space"]))
        agreed = edition(other, "ann")
    assert edition(install, "ann") == agreed
    install.learner.rebuild()
    assert edition(install, "ann") == agreed
