import json

from tests.support.commands import run, run_json


def test_an_editor_pins_lists_and_withdraws_and_an_edition_is_filtered(settings, tmp_path):
    titles = ["Ferry late", "Rates held", "Rovers win"]
    records = ({"id": n, "title": title, "extra": {"n": n}} for n, title in enumerate(titles))
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    run(settings, "ingest", tmp_path / "a.jsonl")
    added = run(settings, "overrides", "add", "pin", "2", "--until", "2999-01-01")
    assert added.stdout == "pin 2 at position 0 until 2999-01-01T00:00:00Z\n"
    conditions = ("--where", "n:1", "--where", "n:2")
    items = run_json(settings, "edition", *conditions)["items"]
    assert [item["id"] for item in items] == ["2", "1"]
    items = run_json(settings, "edition", *conditions, "--where-not", "n:2")["items"]
    assert [item["id"] for item in items] == ["1"]
    assert [each["active"] for each in run_json(settings, "overrides", "list")] == [True]
    run(settings, "overrides", "withdraw", "pin", "2")
    assert run_json(settings, "overrides", "list") == []
