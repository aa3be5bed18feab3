import json
import subprocess
import sys

import httpx2
import pytest

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.times import iso
from mynews.service.install import Install
from mynews.service.people.users import UNNAMED
from mynews.service.reading import rules
from mynews.service.records import article_record
from tests.support.commands import run, run_json, started
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import NOON, newsroom

AT = ("--at", iso(NOON))


def test_reading_chess_leans_the_edition_to_chess_and_keeps_other_news(settings, tmp_path):
    file = tmp_path / "articles.jsonl"
    file.write_text("\n".join(json.dumps(article_record(a)) for a in newsroom(each=30)))
    assert run_json(settings, "ingest", file, *AT)["added"] == 150
    run_json(settings, "read", *(f"chess-{number}" for number in range(8)), *AT)
    items = run_json(settings, "edition", *AT)["items"]
    assert len({item["story"] for item in items}) == 20
    assert 7 <= sum(item["category"] == "sport/chess" for item in items) <= 16
    assert all(item["reason"] for item in items)
    assert "chess" in run_json(settings, "profile", *AT)["children"][0]["name"].lower()


def test_a_short_or_empty_edition_says_why(settings, tmp_path):
    (tmp_path / "a.csv").write_text("id,title\n1,Ferry late\n")
    assert "Nothing is unread" in run(settings, "edition").stdout
    run(settings, "ingest", tmp_path / "a.csv")
    assert "no more that seemed worth" in run(settings, "edition", "--explore", 0).stdout
    assert "no more" not in run(settings, "edition", "-n", 1).stdout
    with Install(settings) as install:
        rules.set_rule(install, UNNAMED, ActionType.WORD_RULE, "ferry", RuleEffect.NEVER, NOON)
    assert "Nothing new seems worth your time" in run(settings, "edition").stdout


def test_feeds_are_added_refreshed_and_listed(settings):
    with FeedServer() as server:
        url = server.serve("/feed", rss(item("Dockers strike", guid="1")))
        run_json(settings, "feeds", "add", url, "--folder", "Local")
        server.serve("/feed", rss(item("Comet seen", guid="2")))
        assert run_json(settings, "refresh", "--all")["added"] == 1
    listed = {"url": url, "title": "Harbour Times", "folder": "Local", "error": None}
    [found] = run_json(settings, "feeds", "list")
    assert listed.items() <= found.items()
    assert len(run_json(settings, "articles")) == 2


def test_a_bad_file_exits_1_with_one_message(settings, tmp_path):
    (tmp_path / "bad.csv").write_text("id,title,published\n1,One,soon\n")
    finished = run(settings, "ingest", tmp_path / "bad.csv")
    assert finished.returncode == 1
    (message,) = finished.stderr.splitlines()
    assert "bad.csv, line 2: published: 'soon' is not a" in message


@pytest.mark.parametrize(
    "arguments",
    [
        ("read", "\udcff"),
        ("search", "a", "-n", 10**20),
        ("keys", "create", ""),
        ("edition", "--explore", 6),
    ],
)
def test_an_unusable_argument_gets_a_message_and_no_traceback(settings, arguments):
    finished = run(settings, *arguments)
    assert finished.stderr.splitlines()[-1].startswith("Error: ")


def test_restoring_over_a_damaged_database_says_what_to_do(settings, tmp_path):
    settings.home.mkdir()
    (settings.home / "mynews.db").write_text("damaged" * 1000)
    (tmp_path / "backup.db").touch()
    assert "move it aside" in run(settings, "restore", tmp_path / "backup.db").stderr


def test_a_title_cannot_drive_the_terminal(settings, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "1", "title": "\x1b]0;hi\x07Red\x9b31m"}))
    run(settings, "ingest", tmp_path / "a.jsonl")
    shown = run(settings, "edition").stdout
    assert "Red" in shown
    assert shown.replace("\n", "").isprintable()


def test_help_imports_no_heavy_library():
    code = "import sys, mynews.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "sqlalchemy", "pydantic", "rich", "fastapi"} & set(loaded)


def test_commands_work_beside_a_server_which_then_stops_cleanly(settings, tmp_path):
    (tmp_path / "a.csv").write_text("id,title\n1,Ferry late\n")
    with started(settings, "serve", "--no-refresh") as (server, address):
        key = run(settings, "keys", "create", "site").stdout.strip()
        run(settings, "ingest", tmp_path / "a.csv")
        headers = {"Authorization": f"Bearer {key}"}
        listed = httpx2.get(f"{address}/api/v1/trending", headers=headers)
        assert [item["title"] for item in listed.json()["items"]] == ["Ferry late"]
    assert server.returncode == 0


def test_the_demo_shows_an_edition_and_leaves_the_real_home_alone(settings):
    with started(settings, "demo") as (_, address):
        page = httpx2.get(address, timeout=30).raise_for_status().text
    assert "fiction" in page
    assert not settings.home.exists()
