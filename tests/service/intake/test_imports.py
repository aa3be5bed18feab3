import json
from dataclasses import replace
from functools import partial

import pytest

from mynews.domain.articles import Article
from mynews.domain.events import EventType
from mynews.domain.selections import Selection
from mynews.engine.stories.analyser import Analyser, AnalyserConfig
from mynews.engine.stories.window import WindowConfig
from mynews.errors import AccessError, InputError
from mynews.service import recommend
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake import full_text, imports, subscribe
from mynews.service.learning import analysers, analysis_queue
from mynews.service.people import erasing, users
from mynews.service.reading import browse, marking, search
from mynews.store import articles
from tests.support.commands import run, run_json
from tests.support.feeds import FeedServer, Response
from tests.support.news import NOON, export_of, hours, titles
from tests.support.readers import events_of, follow, post, sign_up, titles_of

LAST_YEAR = NOON - hours(9_000)


def export(**states):
    """A FreshRSS export of articles with these titles, each in the states given."""
    items = [
        {
            "title": title,
            "published": int(LAST_YEAR.timestamp()),
            "canonical": [{"href": f"{post(title).url}?utm_source=old"}],
            "content": {"content": "<p>My private annotation</p>"},
            "summary": {"content": "A summary"},
            "categories": [f"user/-/state/com.google/{state}" for state in held.split()],
            "origin": {"title": "Old feed"},
        }
        for title, held in states.items()
    ]
    return json.dumps({"items": items}).encode()


def listed(install, user="ann", **selection):
    return browse.page(install, user, Selection(**selection)).articles


def test_stars_and_reads_keep_their_dates_and_reads_teach_less(install):
    done = imports.import_file(
        install, "ann", export(Comet="starred", Budget="read", Skip=""), NOON
    )
    assert (done.stars, done.reads) == (1, 1)
    assert [(a.title, a.published) for a in listed(install, starred=True)] == [("Comet", LAST_YEAR)]
    [read], [star] = events_of(install, "ann", "read"), events_of(install, "ann", "star")
    assert read.at == star.at == LAST_YEAR
    assert 0 < read.weight < star.weight


def test_importing_again_changes_nothing_whatever_has_happened_since(install):
    data = export(Comet="starred read", Budget="read")
    imports.import_file(install, "ann", data, NOON)
    marking.undo(install, "ann", [listed(install, starred=True)[0].id], NOON, EventType.STAR)
    follow(install, "ann", "wire", [post("Comet"), post("Budget")])
    before = export_of(install, "ann")
    assert imports.import_file(install, "ann", data, NOON + hours(1)) == imports.ImportResult()
    after = export_of(install, "ann")
    assert (after["events"], after["articles"]) == (before["events"], before["articles"])


@pytest.mark.parametrize("first", ["import", "refresh", "another reader"])
def test_imported_reads_stay_read_whichever_comes_first(install, first):
    posts = [post("Budget"), post("Fresh")]
    if first != "import":
        follow(install, "ann" if first == "refresh" else "bob", "wire", posts)
    imports.import_file(install, "ann", export(Budget="read"), NOON)
    follow(install, "ann", "wire", posts)
    assert titles_of(listed(install, unread=True)) == titles(install, "ann") == ["Fresh"]
    assert titles_of(listed(install, read=True)) == ["Budget"]


def test_the_feeds_copy_takes_over_a_star_and_its_fuller_text_and_teaches_once(install):
    imports.import_file(install, "ann", export(Comet="starred"), NOON)
    follow(install, "ann", "wire", [post("Comet", summary="Short")])
    [starred] = listed(install, starred=True)
    assert starred.summary == "Short"
    assert "annotation" in full_text.stored(install, "ann", starred.id).html
    assert titles_of(search.by_words(install, "ann", "comet")) == ["Comet"]
    follow(install, "bob", "wire", [post("Comet", summary="Short")])
    marking.react(install, "bob", starred.id, LAST_YEAR, EventType.STAR)
    ann, bob = (recommend.profile(install, user, LAST_YEAR) for user in ("ann", "bob"))
    assert ann.energy == pytest.approx(bob.energy)
    assert full_text.stored(install, "bob", starred.id).html == ""


def test_stars_that_share_a_link_are_all_kept(install):
    data = (
        export(Comet="starred", Budget="starred").replace(b"/comet", b"/").replace(b"/budget", b"/")
    )
    assert imports.import_file(install, "ann", data, NOON).stars == 2
    assert sorted(titles_of(listed(install, starred=True))) == ["Budget", "Comet"]


def test_one_readers_import_reaches_no_other(install):
    imports.import_file(install, "ann", export(Comet="starred read"), NOON)
    follow(install, "bob", "wire", [post("Comet", summary="The publisher's words")])
    assert [a.summary for a in listed(install, "bob", unread=True)] == ["The publisher's words"]
    assert titles_of(search.by_words(install, "ann", "annotation")) == ["Comet"]
    assert search.by_words(install, "bob", "annotation") == []


def test_miniflux_brings_feeds_and_stars_and_no_link_is_fetched(install):
    with FeedServer() as server:
        feed = {"feed_url": server.url("/feed"), "title": "Wire", "category": {"title": "News"}}
        entry = {"id": 1, "title": "Comet", "url": server.url("/comet"), "starred": True}

        def entries(request):
            page = [entry | {"feed": feed}] if request.path.endswith("after_entry_id=0") else []
            return Response(json.dumps({"entries": page}).encode())

        server.serve("/v1/feeds", json.dumps([feed]).encode())
        server.route("/v1/entries", entries)
        done = run(install.settings, "import", server.url(), input="the token\n")
        assert done.stdout == "New: 1 feed, 1 star and 0 reads.\n"
        assert all(request.path.startswith("/v1/") for request in server.requests)
        with pytest.raises(InputError, match="404"):
            imports.import_miniflux(install, "ann", server.url("/elsewhere"), "the token", NOON)
    assert [feed.folders for feed in subscribe.listing(install, users.UNNAMED)] == [("News",)]


def test_the_commands_import_a_file_and_search_it(settings, tmp_path):
    (file := tmp_path / "starred.json").write_bytes(export(Comet="starred"))
    assert run_json(settings, "import", file)["stars"] == 1
    assert [article["title"] for article in run_json(settings, "search", "comets")] == ["Comet"]


def test_only_the_latest_reads_teach_but_all_stay_read(install, monkeypatch):
    monkeypatch.setattr(imports, "MOST_TRAINING_READS", 1)
    imports.import_file(install, "ann", export(Comet="read starred", Tax="read", Cup="read"), NOON)
    assert [read.weight > 0 for read in events_of(install, "ann", "read")] == [False, False, True]
    assert len(listed(install, read=True)) == 3
    waiting = subscribe.loading_progress(install, "ann")
    assert waiting.articles - waiting.analysed == 2  # the star, and the latest read


def test_news_that_arrives_during_a_large_import_goes_ahead_of_it(install, monkeypatch):
    monkeypatch.setattr(analysis_queue, "IMPORTED_AT_A_TIME", 1)
    imports.import_file(install, "ann", export(Comet="read", Tax="read", Cup="read"), NOON)
    found = []

    def watch(_task, done, _total):
        if done == 1:
            with install.database.write() as db:
                articles.put(db, [Article("fresh", "Fresh", published=NOON)], NOON.timestamp())
        found.append(
            sorted(article.title for article in every_article(install) if article.category)
        )

    install.analysis.analyse_pending(watch)
    assert found[:2] == [["Comet"], ["Comet", "Fresh"]]


def test_a_large_import_does_not_make_a_restart_forget_todays_stories(install, monkeypatch):
    small = AnalyserConfig(window=WindowConfig(capacity=2))
    monkeypatch.setattr(analysers, "Analyser", partial(Analyser, config=small))
    report = post("Ferry crews strike over winter timetable", summary="Crews walked out today.")
    follow(install, "ann", "wire", [report])
    imports.import_file(install, "ann", export(Comet="read", Tax="read"), NOON)
    install.analysis.analyse_pending()
    with Install(install.settings) as restarted:
        follow(restarted, "ann", "post", [replace(report, url="https://post.example/ferry")])
    assert len({article.story for article in listed(install, unread=True)}) == 1


def test_an_import_under_way_leaves_nothing_behind_a_deleted_account(install):
    sign_up(install, "ann")
    with FeedServer() as server:

        def entries(_request):
            erasing.erase(install, "ann")
            return Response(b'{"entries": []}')

        server.serve("/v1/feeds", json.dumps([{"feed_url": server.url("/feed")}]).encode())
        server.route("/v1/entries", entries)
        with pytest.raises(AccessError):
            imports.import_miniflux(install, "ann", server.url(), "the token", NOON)
    assert subscribe.listing(install, "ann") == []


def test_a_label_is_no_star_and_what_is_left_out_is_told(settings, tmp_path):
    items = json.loads(export(Comet="starred", Budget="unread", Tax="read"))["items"]
    for labelled in items[1:]:
        labelled["categories"].append("user/-/label/Later")
    stream = {"id": "user/ann/state/org.freshrss/starred", "items": items}
    (file := tmp_path / "starred.json").write_text(json.dumps(stream))
    done = run_json(settings, "import", file)
    assert (done["stars"], done["reads"]) == (1, 1)
    assert done["notes"][0].startswith("Articles with a label but no star: 2.")
    assert done["notes"][1:] == [f"Left out, with the label 'Later': Budget {post('Budget').url}"]


def test_unread_articles_are_counted_as_left_out(install):
    [note] = imports.import_file(install, "ann", export(Tax="", Cup="unread"), NOON).notes
    assert note.startswith("Unread articles that were left out: 2.")
