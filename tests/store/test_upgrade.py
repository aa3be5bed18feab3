"""A household's install as format 1 saved it, after it had erased a third reader, zebulonq."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
import time_machine
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, inspect, make_url

from mynews.domain.feeds import Outline
from mynews.domain.selections import Selection
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake import full_text, subscribe
from mynews.service.people import accounts, keys, logins
from mynews.service.people.logins import TokenKind
from mynews.service.reading import browse, editions, marking, search
from mynews.settings import Settings
from mynews.store.dialects import dialect_of
from tests.support.formats import unpack
from tests.support.models import lookup_model
from tests.support.news import NOON, titles
from tests.support.readers import deliver, ids_by_title, post, titles_of

HOST = "http://127.0.0.1:18479"


def copy_to_postgresql(file, url):
    """Make format 1's tables there, and give them the file's rows."""
    source = create_engine(f"sqlite:///{file}")
    target = create_engine(make_url(url).set(drivername="postgresql+psycopg"))
    with source.connect() as reading, target.begin() as writing:
        config = Config(attributes={"connection": writing})
        config.set_main_option("script_location", "mynews.store:migrations")
        command.upgrade(config, "1")
        names = set(inspect(writing).get_table_names()) - {"words", "format_version"}
        (tables := MetaData()).reflect(writing, only=list(names))
        for table in tables.tables.values():
            if rows := reading.execute(table.select()).mappings().all():
                writing.execute(table.insert(), [dict(row) for row in rows])
            dialect_of(writing).reset_sequence(writing, table)
        words = reading.exec_driver_sql("SELECT rowid AS number, title, text FROM words")
        dialect_of(writing).add_words(writing, [dict(row) for row in words.mappings()])
    for engine in (source, target):
        engine.dispose()


@pytest.fixture
def install(settings, tmp_path):
    settings.home.mkdir()
    if settings.database_url:
        copy_to_postgresql(unpack("1-household", tmp_path / "old.db"), settings.database_url)
    else:
        unpack("1-household", settings.home / "mynews.db")
    with time_machine.travel(NOON.replace(hour=13)), Install(settings) as opened:
        yield opened


def listed(install, user, **selection):
    return sorted(titles_of(browse.page(install, user, Selection(**selection)).articles))


def test_every_article_mark_and_feed_is_still_there(install):
    ids = ids_by_title(install)
    assert len(ids) == 8
    assert listed(install, "ann", unread=True) == [
        "Comet seen at dawn",
        "Otters return",
        "Tides turn early",
    ]
    assert listed(install, "ann", starred=True) == ["An old favourite", "Comet seen at dawn"]
    assert marking.marks(install, "ann", ids.values())[ids["Otters return"]].rating == 1
    assert listed(install, "bob", starred=True) == ["Regatta results"]
    assert titles(install, "bob") == ["Dockers strike", "Otters return"]
    assert not editions.make(install, "bob", NOON).items  # he was shown both before the upgrade
    assert [
        (s.number, s.feed.url, s.folders, s.never_miss) for s in subscribe.listing(install, "ann")
    ] == [
        (1, f"{HOST}/harbour", ("Local",), True),
        (4, f"{HOST}/tides", ("Sea/Sky",), False),
    ]
    assert [s.folders for s in subscribe.listing(install, "bob")] == [("Coast",)]
    assert subscribe.subscribe(install, "ann", [Outline(f"{HOST}/old-tides")], NOON) == 0
    assert len(editions.current(install, "ann", NOON).items) == 4
    assert full_text.stored(install, "ann", ids["Otters return"]).shown
    for word, title in (("estuary", "Otters return"), ("tides", "Tides turn early")):
        assert titles_of(search.by_words(install, "ann", word)) == [title]


def test_every_login_and_key_still_works(install):
    for user in ("ann", "bob"):
        accounts.check_password(install, user, "correct horse")
    for kind in (TokenKind.SESSION, TokenKind.CLIENT, TokenKind.FEED):
        assert logins.user_of(install, f"ann's {kind}", kind) == "ann"
    assert "recommend" in keys.scopes_of(install, "the site's key")


def test_the_next_poll_doubles_nothing_and_can_edit(install):
    before = ids_by_title(install)
    same = [replace(a, id="") for a in every_article(install) if a.source == "Harbour Times"]
    edited = [replace(a, title=a.title.replace("strike", "strike again")) for a in same]
    after = deliver(install, "ann", 1, [*edited, post("Fresh")])
    assert after.pop("Dockers strike again") == before.pop("Dockers strike")
    assert after.keys() - before.keys() == {"Fresh"}
    assert "Fresh" in listed(install, "bob")


def test_what_was_left_of_the_erased_reader_is_gone(install):
    with install.database.read() as db:
        tables = inspect(db).get_table_names()
        rows = [db.exec_driver_sql(f"SELECT * FROM {table}").all() for table in tables]
    assert "zebulonq" not in repr(rows).lower()
    for file in install.settings.home.glob("mynews.db*"):
        assert b"zebulonq" not in file.read_bytes().lower()


@pytest.mark.parametrize("is_custom", [False, True])
def test_only_the_vectors_of_an_unknown_encoder_are_discarded(tmp_path, is_custom):
    encoder = lookup_model(tmp_path / "model", {}) if is_custom else "lexical"
    with closing(sqlite3.connect(unpack("1-household", tmp_path / "mynews.db"))) as old, old:
        old.execute("UPDATE meta SET value = ? WHERE name = 'analysis method'", [encoder])
    with Install(Settings(home=tmp_path, encoder=encoder)) as install:
        stories = [article.story for article in every_article(install)]
        install.analysis.method.adopt()
        with install.database.read() as db:
            kept = db.exec_driver_sql("SELECT count(vector) FROM articles").scalar()
        assert kept == (0 if is_custom else len(stories))
        assert install.analysis.analyse_pending() == len(stories)
        assert [article.story for article in every_article(install)] == stories


def test_every_feed_is_read_whole_again_so_that_its_articles_gain_their_media(install):
    feeds = [each.feed for each in subscribe.listing(install, "ann")]
    assert {(feed.etag, feed.last_modified, feed.digest) for feed in feeds} == {("", "", None)}
