import pytest

from mynews.domain.feeds import Outline
from mynews.domain.times import now
from mynews.service.intake import subscribe, workers
from mynews.store import articles, documents
from mynews.store.loading import Loading
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import newsroom


def test_a_big_refresh_is_polled_and_analysed_by_other_processes(install, monkeypatch):
    # A worker imports the modules afresh, so these break only this process.
    monkeypatch.setattr(workers, "refresh", None)
    monkeypatch.setattr(install, "analysis", None)
    with FeedServer() as server, workers.BackgroundWorkers(install) as background:
        for feed in range(workers.MOST_FEEDS_IN_PROCESS + 1):
            items = [item(f"Report {feed} {number}", guid=str(number)) for number in range(10)]
            url = server.serve(f"/{feed}", rss(*items))
            subscribe.subscribe(install, "ann", [Outline(url)], now())
        background.poll()
        background.analyse()
    assert subscribe.loading_progress(install, "ann") == Loading(6, 6, 0, 60, 60)


@pytest.mark.parametrize(("minutes_ago", "left"), [(0, 5), (2, 0)])
def test_posted_articles_are_left_to_their_poster_unless_it_has_died(install, minutes_ago, left):
    with install.database.write() as db:
        articles.put(db, newsroom(each=1), now().timestamp() - 60 * minutes_ago)
    with workers.BackgroundWorkers(install) as background:
        background.analyse()
    with install.database.read() as db:
        assert documents.count_pending(db) == left
