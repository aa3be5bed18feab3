"""An article that comes again with fewer fields keeps the rest, whichever way it comes."""

import csv
import json
from dataclasses import replace
from uuid import uuid4

import httpx2
import pytest

import mynews
from mynews import Article, limits
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.errors import InputError
from mynews.service.articles import every_article
from mynews.service.intake import imports, ingest
from mynews.service.people import keys
from mynews.service.reading import browse
from tests.support.feeds import item, rss
from tests.support.news import NOON, hours, titles
from tests.support.readers import follow, post
from tests.support.serving import serving

WHOLE = {
    "id": "a1",
    "title": "Ferry crews walk out",
    "summary": "Talks failed.",
    "body": "The boats stay in port.",
    "url": "https://harbour.example/ferry",
    "source": "Harbour Times",
    "category": "local/ferries",
    "published": "2026-03-01T09:00:00Z",
    "image": "https://harbour.example/ferry.jpg",
    "extra": {"paywall": True},
}


def by_http(install, _folder, records):
    headers = {"Authorization": f"Bearer {keys.create(install, uuid4().hex)}"}
    with serving(install) as address:
        answer = httpx2.post(f"{address}/api/v1/articles", json=records, headers=headers)
    return "" if answer.is_success else answer.json()["detail"]


def by_json_lines(install, folder, records):
    (file := folder / "news.jsonl").write_text("\n".join(map(json.dumps, records)))
    return "".join(ingest.ingest_files(install, [file], now()).problems)


def by_csv(install, folder, records):
    columns = list({name: None for record in records for name in record})
    with (file := folder / "news.csv").open("w", newline="") as opened:
        writer = csv.DictWriter(opened, columns, restval="NULL")
        writer.writeheader()
        for record in records:
            writer.writerow(
                {k: json.dumps(v) if isinstance(v, dict) else v for k, v in record.items()}
            )
    return "".join(ingest.ingest_files(install, [file], now()).problems)


def by_python(install, _folder, records):
    with mynews.open(**install.settings.model_dump()) as news:
        try:
            news.ingest(records)
        except InputError as error:
            return str(error)
    return ""


@pytest.fixture(params=[by_http, by_json_lines, by_csv, by_python])
def send(request, install, tmp_path):
    """Send records as one batch, and return the refusal, if any."""
    return lambda *records: request.param(install, tmp_path, list(records))


def only(install):
    [article] = every_article(install)
    return article


def test_fields_not_given_are_kept_and_an_empty_one_is_cleared(install, send):
    send(WHOLE)
    before = only(install)
    assert send({"id": "a1", "title": "Strike ends"}) == ""
    assert only(install) == replace(before, title="Strike ends")
    assert send({"id": "a1", "image": "", "extra": "", "published": ""}) == ""
    assert only(install) == replace(
        before, title="Strike ends", image="", extra=None, published=None
    )


def test_one_id_twice_in_a_batch_is_the_same_as_twice_in_turn(install, send):
    assert send(WHOLE, {"id": "a1", "title": "Strike ends"}, {"id": "a1", "source": "Wire"}) == ""
    found = only(install)
    assert (found.title, found.source, found.body) == ("Strike ends", "Wire", WHOLE["body"])


def test_a_new_id_needs_a_title_and_then_nothing_is_stored(install, send, monkeypatch):
    monkeypatch.setattr(ingest, "BATCH", 1)
    refusal = send(WHOLE, {"id": "a2", "source": "Wire"})
    assert "title is missing" in refusal
    assert any(place in refusal for place in ("Row 2", "line 2", "line 3", "'a2'"))
    assert list(every_article(install)) == []


@pytest.mark.parametrize("origin", ["feed", "import"])
def test_a_private_article_is_neither_shown_nor_overwritten(install, send, origin):
    if origin == "feed":
        follow(install, "ann", "wire", [post("Diagnosis", summary="Private words")])
    else:
        stars = {"id": "user/-/state/com.google/starred", "items": [{"title": "Diagnosis"}]}
        imports.import_file(install, "ann", json.dumps(stars).encode(), NOON)
        install.analysis.analyse_pending()
    before = only(install)
    assert "title is missing" in send({"id": before.id, "source": "Wire"})
    assert "cannot be used" in send({"id": before.id, "title": "Mine now"})
    assert only(install) == before
    assert browse.page(install, "bob", Selection()).articles == []


def test_null_and_a_blank_title_change_nothing(install, tmp_path):
    by_http(install, tmp_path, [WHOLE])
    before = only(install)
    assert by_http(install, tmp_path, [dict.fromkeys(WHOLE) | {"id": "a1", "title": ""}]) == ""
    assert only(install) == before


def test_an_article_made_in_python_gives_only_the_fields_that_it_sets(settings):
    with mynews.open(**settings.model_dump()) as news:
        news.ingest([Article(**WHOLE | {"published": NOON})])
        [before] = news.articles()
        news.ingest([Article("a1", "Strike ends"), Article("a1", "", source="Wire")])
        assert list(news.articles()) == [replace(before, title="Strike ends", source="Wire")]


def test_an_update_keeps_an_embargo_and_clearing_the_date_lifts_it(install, tmp_path):
    by_http(install, tmp_path, [WHOLE | {"published": (now() + hours(48)).isoformat()}])
    by_http(install, tmp_path, [{"id": "a1", "title": "Budget"}])
    assert titles(install, "ann", now()) == []
    by_http(install, tmp_path, [{"id": "a1", "published": ""}])
    assert titles(install, "ann", now()) == ["Budget"]


def test_a_category_that_was_not_given_follows_the_text(install, tmp_path):
    by_http(install, tmp_path, [WHOLE])
    tennis = {"title": "Tennis champion wins Wimbledon final", "summary": "", "body": ""}
    by_http(install, tmp_path, [{"id": "a1", "category": ""} | tennis])
    assert only(install).category.startswith("sport")
    by_http(install, tmp_path, [{"id": "a1", "title": "Bank raises interest rates on inflation"}])
    assert only(install).category.startswith("business")


def test_a_saved_feeds_article_keeps_its_markup_until_its_text_is_replaced(install, tmp_path):
    story = item("Comet", summary="<p>Seen <b>twice</b>.</p>", raw="<category>Sky</category>")
    (file := tmp_path / "feed.xml").write_bytes(rss(story))
    ingest.ingest_files(install, [file], NOON)
    id = only(install).id
    by_http(install, tmp_path, [{"id": id, "title": "Comet returns", "summary": "Seen twice."}])
    assert (only(install).html, only(install).tags) == ("<p>Seen <b>twice</b>.</p>", ("Sky",))
    by_http(install, tmp_path, [{"id": id, "body": "It was a plane."}])
    assert (only(install).html, only(install).body) == ("", "It was a plane.")


def test_the_limit_on_length_counts_the_fields_that_are_kept(install, tmp_path):
    half = "x" * (limits.ARTICLE_CHARACTERS // 2)
    by_http(install, tmp_path, [{"id": "a1", "title": "Long", "body": half}])
    assert "limit" in by_http(install, tmp_path, [{"id": "a1", "summary": half}])
