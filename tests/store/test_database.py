import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from mynews.domain.events import Event
from mynews.errors import SetupError, StoreError
from mynews.service.install import open_database
from mynews.store import articles, dialects, log, meta
from mynews.store.database import FORMAT, Database, stored_format
from mynews.store.tables import metadata
from tests.support.news import NOON


def test_migrations_make_the_tables_that_the_code_expects(install):
    def is_ours(name, kind, _parents):
        return kind != "table" or name in metadata.tables

    with install.database.read() as db:
        context = MigrationContext.configure(db, opts={"include_name": is_ours})
        assert compare_metadata(context, metadata) == []
        assert stored_format(db) == FORMAT


def test_postgresql_is_chosen_by_its_address(postgresql_url):
    database = Database.from_url(postgresql_url)
    with database.read() as db:
        assert db.dialect.name == "postgresql"
    database.close()


def test_a_failed_transaction_leaves_nothing(install):
    def fail_halfway():
        with install.database.write() as db:
            meta.put(db, "colour", "red")
            raise KeyError

    with pytest.raises(KeyError):
        fail_halfway()
    with install.database.read() as db:
        assert meta.get(db, "colour") == ""


def test_concurrent_writers_number_the_log_without_gaps(install):
    def write(user):
        database = open_database(install.settings)
        for number in range(20):
            with database.write() as db:
                log.append_events(db, [Event(user, str(number), NOON)])
        database.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, "abc"))
    with install.database.read() as db:
        assert [entry.number for entry in log.after(db, 0, 100)] == list(range(1, 61))


def test_a_query_may_name_more_ids_than_a_statement_can_hold(install):
    with install.database.read() as db:
        assert articles.find(db, [str(number) for number in range(70_000)]) == {}


def test_a_newer_format_is_refused_untouched(tmp_path):
    file = tmp_path / "mynews.db"
    Database.from_file(file).close()
    with sqlite3.connect(file) as raw:
        raw.execute("UPDATE format_version SET version_num = ?", [str(FORMAT + 1)])
    raw.close()
    before = file.read_bytes()
    with pytest.raises(StoreError, match="Upgrade MyNews"):
        Database.from_file(file)
    assert file.read_bytes() == before


def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    file = tmp_path / "mynews.db"
    file.write_bytes(b"my notes" * 100)
    with pytest.raises(StoreError, match=r"mynews\.db.*not a database"):
        Database.from_file(file)
    assert file.read_bytes() == b"my notes" * 100


def test_a_locked_database_says_so_and_works_once_released(settings, monkeypatch):
    for dialect in (dialects.sqlite, dialects.postgresql):
        monkeypatch.setattr(dialect, "LOCK_WAIT_SECONDS", 0.05)
    settings.home.mkdir()
    holder, waiter = open_database(settings), open_database(settings)
    with holder.write(), pytest.raises(StoreError, match="lock"), waiter.write():
        pass
    with waiter.write() as db:
        meta.put(db, "colour", "red")
    with holder.read() as db:
        assert meta.get(db, "colour") == "red"
    holder.close()
    waiter.close()


def test_an_unreachable_server_is_named_without_its_password(tmp_path):
    with pytest.raises(StoreError) as refusal:
        Database.from_url(f"postgresql://ann:hunter2@/news?host={tmp_path}")
    assert "hunter2" not in str(refusal.value)


def test_another_kind_of_database_is_refused():
    with pytest.raises(SetupError, match="postgresql://"):
        Database.from_url("mysql://localhost/news")
