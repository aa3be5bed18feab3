import json
import sys
from datetime import UTC, datetime

import pyarrow as pa
import pytest
from pyarrow import csv, parquet

from mynews.domain.events import EventType
from mynews.errors import InputError, LimitError, SetupError
from mynews.evaluation.logs import read_log
from mynews.evaluation.tables import Names
from mynews.sources import files
from tests.support.click_logs import click_log, write_log

ITEMS = {"sku": [7, 8], "Head Line": ["Dockers vote", "Talks resume"], "title": ["Mr", "Ms"]}
ROWS = {
    "visitor": ["ann", "ann", "ann"],
    "sku": [7, 8, 8],
    "ts": [1772409600, 1772409600, 1772409660],
    "action": ["Impression", "scroll", "click"],
    "label": [True, False, False],
}
COLUMNS = {"id": "sku", "title": "head line", "user": "visitor", "article": "sku", "at": "ts"}
WRITERS = {
    "csv": csv.write_csv,
    "parquet": parquet.write_table,
    "jsonl": lambda table, path: path.write_text("\n".join(map(json.dumps, table.to_pylist()))),
}


@pytest.fixture(params=WRITERS)
def folder(request, tmp_path):
    for name, columns in [("items", ITEMS), ("interactions", ROWS)]:
        WRITERS[request.param](pa.table(columns), tmp_path / f"{name}.{request.param}")
    return tmp_path


def as_parquet(folder):
    for path in list(folder.glob("*.csv")):
        parquet.write_table(csv.read_csv(path), path.with_suffix(".parquet"))
        path.unlink()
    return folder


def test_columns_and_types_may_go_by_other_names(folder):
    types = {"impression": "shown", "click": "read", "scroll": "ignore"}
    log = read_log(folder, names=Names(COLUMNS | {"type": "action"}, types))

    assert [(a.id, a.title) for a in log.articles] == [("7", "Dockers vote"), ("8", "Talks resume")]
    assert [(e.user, e.article, e.type) for e in log.events] == [
        ("ann", "7", EventType.SHOWN),
        ("ann", "8", EventType.READ),
    ]
    assert log.events[0].at == datetime(2026, 3, 2, tzinfo=UTC)


def test_a_row_with_a_clicked_column_is_an_impression_and_maybe_a_read(folder):
    log = read_log(folder, names=Names(COLUMNS | {"clicked": "label"}))
    found = [(event.article, event.type) for event in log.events]
    assert found == [("7", "shown"), ("7", "read"), ("8", "shown"), ("8", "shown")]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"published": "date"}, "no column 'date' to give published"),
        ({"user": "uid"}, "uid"),
        ({"clicked": "action"}, r"(line|row) \d: clicked must be 1 or 0"),
        ({"type": "action"}, r"(line|row) \d: type must be one of"),
        ({"user": "sku"}, "one column cannot give two fields"),
        ({"reader": "visitor"}, "no field 'reader'. Choose from"),
    ],
)
def test_a_wrong_name_is_refused_and_not_ignored(folder, columns, message):
    with pytest.raises(InputError, match=message):
        read_log(folder, names=Names(COLUMNS | columns))


def test_parquet_gives_the_same_log_as_csv(tmp_path):
    log = click_log(users=2, days=1)
    assert read_log(as_parquet(write_log(log, tmp_path / log.name))) == log


def test_a_folder_of_parts_with_times_in_nanoseconds_is_one_table(tmp_path):
    parquet.write_table(pa.table({"id": [7], "title": ["Vote"]}), tmp_path / "articles.parquet")
    (parts := tmp_path / "events.parquet").mkdir()
    (parts / "_SUCCESS").touch()
    for user in "ab":
        at = pa.array([1772409600_000_001_999], pa.timestamp("ns", "Asia/Tokyo"))
        table = pa.table({"user_id": [user], "article_id": [7.0], "timestamp": at})
        parquet.write_table(table, parts / f"part-{user}.snappy.parquet")

    at = datetime(2026, 3, 2, microsecond=1, tzinfo=UTC)
    found = [(event.user, event.article, event.at) for event in read_log(tmp_path).events]
    assert found == [("a", "7", at), ("b", "7", at)]


@pytest.mark.parametrize("kept", [slice(0), slice(200), slice(4, None)])
def test_a_damaged_parquet_file_is_named(tmp_path, kept):
    path = as_parquet(write_log(click_log(users=2, days=1), tmp_path)) / "events.parquet"
    path.write_bytes(path.read_bytes()[kept])
    with pytest.raises(InputError, match=r"events\.parquet: "):
        read_log(tmp_path)


def test_a_small_parquet_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "FILE_BYTES", 100_000)
    table = pa.table({"user": ["a"] * 50_000, "article": ["b"] * 50_000})
    parquet.write_table(table, tmp_path / "events.parquet")
    with pytest.raises(LimitError, match="unpacked"):
        files.read_events(tmp_path / "events.parquet")


def test_without_the_extra_parquet_says_what_to_install(tmp_path, monkeypatch):
    as_parquet(write_log(click_log(users=2, days=1), tmp_path))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SetupError, match=r"\[parquet\]"):
        read_log(tmp_path)
