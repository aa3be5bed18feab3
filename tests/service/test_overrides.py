import pytest

import mynews
from mynews import limits
from mynews.domain.feeds import Outline
from mynews.domain.overrides import OverrideAction
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.errors import InputError, LimitError, NotFoundError
from mynews.service import articles, overrides
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.ingest import ingest_articles, ingest_files, remove_article
from mynews.service.intake.refresh import refresh
from mynews.service.reading import browse, editions, search
from mynews.service.upkeep import backups
from mynews.service.upkeep.retention import prune
from mynews.sources.override_records import override_from
from tests.support.feeds import FeedServer, item, rss
from tests.support.lists import SINGLES
from tests.support.news import NOON, edition, hours


def override(install, action, *ids, at=NOON, **fields):
    given = [override_from({"article": id, "action": action, **fields}, at) for id in ids]
    overrides.add(install, given)


def listed(install):
    return [id for id, _ in edition(install, "ann", size=100, repeats=True)]


def test_replicas_checkpoints_rebuilds_and_backups_agree(install, tmp_path):
    ingest_articles(install, SINGLES, NOON)
    with Install(install.settings) as replica:
        hidden = listed(replica)[0]
        replica.learner.checkpoint()
        override(install, "hide", hidden)
        override(install, "pin", "space-7", position=4)
        agreed = listed(replica)
        assert (agreed[4], hidden in agreed) == ("space-7", False)
        install.learner.rebuild()
        assert listed(replica) == listed(install) == agreed
        backups.backup(install, tmp_path / "backup.db")
        overrides.withdraw(install, hidden, OverrideAction.HIDE)
        assert hidden in listed(replica)
        backups.restore(install, tmp_path / "backup.db")
        assert listed(replica) == agreed


def test_a_hidden_article_leaves_a_readers_pages_and_an_edition_already_made(install):
    ingest_articles(install, SINGLES, NOON)
    made = editions.make(install, "ann", NOON)
    hidden = made.items[0].article

    def is_shown():
        pages = [
            browse.page(install, "ann", Selection(unread=True), size=100).articles,
            browse.page(install, "ann", Selection(), size=100).articles,
            search.by_words(install, "ann", hidden.title),
            [each.article for each in editions.find(install, "ann", made.number).items],
        ]
        return {any(article.id == hidden.id for article in page) for page in pages}

    assert is_shown() == {True}
    override(install, "hide", hidden.id)
    assert is_shown() == {False}
    overrides.withdraw(install, hidden.id, OverrideAction.HIDE)
    assert is_shown() == {True}


def test_a_feeds_article_cannot_be_overridden(install):
    with FeedServer() as server:
        subscribe.subscribe(install, "ann", [Outline(server.serve("/", rss(item("Note"))))], NOON)
        refresh(install, NOON)
    (private,) = articles.every_article(install)
    with pytest.raises(NotFoundError):
        override(install, "hide", private.id)


def test_no_file_brings_back_a_removed_article(install, tmp_path):
    (tmp_path / "files").mkdir()
    feed, table = tmp_path / "files" / "feed.xml", tmp_path / "files" / "news.csv"
    story = item("Ferry is late", link="https://example.org/ferry")
    feed.write_bytes(rss(story))
    table.write_text("id,title\n1,Rates held\n")
    ingest_files(install, [feed, table], NOON)
    removed = [article.id for article in articles.every_article(install)]
    for id in removed:
        remove_article(install, id)
    feed.write_bytes(rss(story, title="Renamed"))
    result = ingest_files(install, [feed, table], NOON)
    assert (result.added, sorted(result.skipped)) == (0, sorted(removed))
    assert list(articles.every_article(install)) == []


def test_pruning_spares_the_pinned_and_drops_only_overrides_that_have_ended(install):
    ingest_articles(install, SINGLES, NOON)
    override(install, "pin", "space-1")
    override(install, "pin", "space-2", until=NOON + hours(1))
    override(install, "hide", "space-3")
    override(install, "expire", "space-4", until=NOON)
    prune(install, NOON + hours(100), days=1, ingested=True)
    assert [article.id for article in articles.every_article(install)] == ["space-1"]
    assert [each.action for each in overrides.every(install)] == ["expire", "hide", "pin"]
    ingest_articles(install, SINGLES, NOON)
    assert not {"space-3", "space-4"} & set(listed(install))


def test_too_many_promotions_are_refused(install, monkeypatch):
    monkeypatch.setattr(limits, "PROMOTED", 2)
    ingest_articles(install, SINGLES, NOON)
    override(install, "pin", "space-0", until=now() - hours(1))
    override(install, "boost", "space-1", "space-2")
    with pytest.raises(LimitError):
        override(install, "pin", "space-3")
    assert len(overrides.every(install)) == 3


def test_from_python(tmp_path):
    with mynews.open(tmp_path, encoder="lexical") as news:
        news.ingest(
            {"id": a.id, "title": a.title, "extra": {"n": n}} for n, a in enumerate(SINGLES)
        )
        news.override("rugby-0", "pin", until=now() + hours(1))
        first, second = news.edition(where={"n": [0, 1, 2]}, where_not="n:0")
        assert (first.article.id, second.article.id) == ("rugby-0", "markets-0")
        assert [(each.article, each.position) for each in news.overrides()] == [("rugby-0", 0)]
        news.withdraw("rugby-0", "pin")
        assert news.overrides() == []
        with pytest.raises(InputError, match="did you mean 'categories'"):
            news.edition(category="sport")
