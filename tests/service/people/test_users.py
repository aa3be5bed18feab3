import pytest
from sqlalchemy import select

from mynews.domain.events import EventType
from mynews.domain.feeds import Outline
from mynews.errors import AccessError, InputError, NotFoundError
from mynews.service import feedback
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.ingest import ingest_articles
from mynews.service.intake.refresh import refresh
from mynews.service.people import accounts, erasing, users
from mynews.store.tables import metadata
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import NOON, edition, export_of, newsroom, reads

PASSWORD = "correct horse"


def everything_stored(install):
    with install.database.read() as db:
        rows = repr([db.execute(select(table)).all() for table in metadata.tables.values()])
    files = [file.read_bytes() for file in install.settings.home.iterdir() if file.is_file()]
    return b"".join([rows.encode(), *files])


def test_the_first_account_adopts_the_unnamed_reader(install):
    ingest_articles(install, newsroom(), NOON)
    feedback.record(install, reads(users.reader(install), "chess", 5))
    subscribe.subscribe(install, users.reader(install), [Outline("https://a.example/rss")], NOON)
    before = edition(install, users.reader(install), variety=False)
    install.learner.checkpoint()
    accounts.create(install, "ann", PASSWORD)
    accounts.create(install, "bob", PASSWORD)
    assert users.reader(install) == "ann"
    assert edition(install, "ann", variety=False) == before
    assert [len(subscribe.listing(install, user)) for user in ("ann", "bob")] == [1, 0]


def test_only_the_right_password_is_accepted(install):
    accounts.create(install, "ann", PASSWORD)
    accounts.check_password(install, "ann", PASSWORD)
    for user, password in [("ann", "wrong"), ("bob", PASSWORD), ("bob", "")]:
        with pytest.raises(AccessError):
            accounts.check_password(install, user, password)
    assert PASSWORD.encode() not in everything_stored(install)


@pytest.mark.parametrize(("name", "password"), [("", PASSWORD), ("a\nb", PASSWORD), ("ann", "x")])
def test_a_bad_name_or_short_password_is_refused(install, name, password):
    with pytest.raises(InputError):
        accounts.create(install, name, password)


def test_erasing_leaves_no_trace_in_any_process_or_file(install):
    ingest_articles(install, newsroom(), NOON)
    accounts.create(install, "zephyrine", PASSWORD)
    with FeedServer() as server:
        url = server.serve("/feed?token=s3cr3ts3cr3t", rss(item("Confidential memo")))
        subscribe.subscribe(install, "zephyrine", [Outline(url)], NOON)
        refresh(install, NOON)
    feedback.record(install, reads("bob", "space", 5) + reads("zephyrine", "chess", 5))
    feedback.record(install, reads("zephyrine", "unpublished", 1))
    install.learner.checkpoint()
    with Install(install.settings) as replica:
        assert "chess-0" not in dict(edition(replica, "zephyrine", size=60, variety=False))
        erasing.erase(install, "zephyrine")
        assert "chess-0" in dict(edition(replica, "zephyrine", size=60, variety=False))
        assert "space-0" not in dict(edition(replica, "bob", size=60, variety=False))
        replica.learner.checkpoint()
    stored = everything_stored(install)
    assert [word for word in (b"zephyrine", b"s3cr3t", b"Confidential") if word in stored] == []


def test_a_private_feed_that_two_readers_had_goes_only_with_the_last_of_them(install):
    with FeedServer() as server:
        url = server.serve("/feed?token=s3cr3ts3cr3t", rss(item("Family letter")))
        for user in ("ann", "bob"):
            subscribe.subscribe(install, user, [Outline(url)], NOON)
        refresh(install, NOON)
    (letter,) = every_article(install)
    feedback.react(install, "bob", [letter.id], NOON, EventType.STAR)
    subscribe.unsubscribe(install, "bob", subscribe.listing(install, "bob")[0].number, NOON)
    erasing.erase(install, "ann")
    assert [kept["title"] for kept in export_of(install, "bob")["articles"]] == [letter.title]
    erasing.erase(install, "bob")
    assert b"s3cr3t" not in everything_stored(install)


def test_erasing_nobody_is_an_error(install):
    with pytest.raises(NotFoundError):
        erasing.erase(install, "nobody")


def test_an_export_holds_the_users_own_history_and_no_other(install):
    ingest_articles(install, newsroom(), NOON)
    feedback.record(install, reads("ann", "chess", 2) + reads("bob", "space", 2))
    exported = export_of(install, "ann")
    assert [event["article"] for event in exported["events"]] == ["chess-0", "chess-1"]
    assert {article["id"] for article in exported["articles"]} == {"chess-0", "chess-1"}
