import json
import subprocess
import sys

from tests.support.commands import run, run_json
from tests.support.newswire import WORDS, stories, write_jsonl


def arguments(folder):
    (folder / "notes.md").write_text(WORDS["oil"])
    (folder / "stream").mkdir()
    write_jsonl(folder / "stream" / "wire.jsonl", stories(oil=10, chess=10))
    return "filter", folder / "stream", "--context", folder / "notes.md", "-n", "5"


def test_two_runs_with_one_state_share_out_the_news_and_make_no_database(settings, tmp_path):
    command = (*arguments(tmp_path), "--state", tmp_path / "state.json", "--weight", "*.md=2")
    items = run_json(settings, *command)["items"] + run_json(settings, *command)["items"]
    assert {item["id"] for item in items} == {f"oil-{number}" for number in range(10)}
    assert all(item["reason"] and item["story"] and item["also"] == [] for item in items)
    assert not settings.home.exists()


def test_a_bad_file_is_reported_and_the_rest_is_still_filtered(settings, tmp_path):
    command = arguments(tmp_path)
    (tmp_path / "stream" / "error.xml").write_text("<html><title>403 Forbidden</title></html>")
    result = run(settings, *command, "--json")
    assert result.returncode == 1
    assert "error.xml" in result.stderr
    assert len(json.loads(result.stdout)["items"]) == 5


def test_numba_is_left_to_the_papers_map():
    code = (
        "import sys, mynews.service.filtering, mynews.engine.engine; print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
