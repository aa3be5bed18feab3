from dataclasses import replace

import pytest

import mynews
from mynews import Article
from mynews.errors import InputError
from mynews.service import feedback
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles, ingest_files, remove_article
from tests.support.feeds import item, rss
from tests.support.news import NOON, edition, hours, newsroom, reads, titles

STRIKE = "Dockers at Port Ellery vote to strike over crane automation"


def test_ingesting_again_adds_nothing(install, tmp_path):
    (tmp_path / "a.xml").write_bytes(rss(item("Comet seen", guid="1"), item("No id or date")))
    (tmp_path / "b.jsonl").write_text('{"id": "1", "title": "Ferry late", "extra": {"n": [1]}}')
    files = [tmp_path / "a.xml", tmp_path / "b.jsonl"]
    assert ingest_files(install, files, NOON).added == 3
    position = install.learner.position
    again = ingest_files(install, files, NOON + hours(1))
    assert (again.added, again.updated, install.learner.position) == (0, 0, position)


def test_a_bad_file_is_reported_and_the_rest_go_in(install, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": "1", "title": "One"}\n{"id": "2"}\n')
    (tmp_path / "b.csv").write_text("id,title\n3,Three\n")
    intake = ingest_files(install, [tmp_path / "a.jsonl", tmp_path / "b.csv"], NOON)
    assert intake.problems == [f"{tmp_path / 'a.jsonl'}, line 2: title is missing"]
    assert titles(install, "ann") == ["Three"]


def test_given_fields_are_kept_and_the_rest_are_filled(install):
    given = Article("x/1", STRIKE, category="Local/Docks", extra={"paywall": True})
    ingest_articles(install, [given, Article("x/2", STRIKE)], NOON)
    first, second = every_article(install)
    assert replace(first, story="", thread="") == given
    assert second.category
    assert first.story == second.story


def test_a_known_id_is_updated_and_keeps_its_story(install):
    ingest_articles(install, [Article("1", STRIKE)], NOON)
    (before,) = every_article(install)
    assert titles(install, "ann") == [STRIKE]
    ingest_articles(install, [Article("1", "Strike called off", category="business")], NOON)
    (after,) = every_article(install)
    assert (after.story, after.category) == (before.story, "business")
    assert titles(install, "ann") == ["Strike called off"]


def test_two_processes_agree_on_a_story(install):
    ingest_articles(install, newsroom(), NOON)
    with Install(install.settings) as other:
        ingest_articles(other, [Article("1", STRIKE)], NOON)
    ingest_articles(install, [Article("2", f"{STRIKE}, union says")], NOON)
    stories = {article.id: article.story for article in every_article(install)}
    assert stories["1"] == stories["2"]


def test_an_article_is_withheld_until_it_is_published(install):
    ingest_articles(install, [Article("1", "Embargoed", published=NOON + hours(1))], NOON)
    assert titles(install, "ann") == []
    assert titles(install, "ann", NOON + hours(2)) == ["Embargoed"]


def test_the_edition_is_never_empty_while_anything_is_unread(install):
    ingest_articles(install, newsroom(each=1), NOON)
    assert len(titles(install, "ann", NOON + hours(24 * 3000))) == 5


def test_a_removed_article_leaves_the_edition(install):
    ingest_articles(install, newsroom(each=1), NOON)
    assert "chess-0" in dict(edition(install, "ann"))
    remove_article(install, "chess-0")
    assert "chess-0" not in dict(edition(install, "ann"))


def test_changing_the_encoder_loses_nothing(install):
    ingest_articles(install, newsroom(), NOON)
    feedback.record(install, reads("ann", "chess", 6))
    install.learner.checkpoint()
    before = list(every_article(install))
    minilm = install.settings.model_copy(update={"encoder": "Xenova/all-MiniLM-L6-v2"})
    with Install(minilm) as changed:
        assert changed.analysis.analyse_pending() == len(before)
        assert list(every_article(changed)) == before
        assert edition(changed, "ann")[0][0].startswith("chess")
        assert edition(install, "ann") == edition(changed, "ann")


def test_the_python_api_opens_ingests_reads_and_ranks(tmp_path):
    with mynews.open(tmp_path, encoder="lexical") as news:
        news.ingest(newsroom(), at=NOON)
        news.read("chess-0", "chess-1", "chess-2", at=NOON)
        items = news.edition(at=NOON, size=5)
        assert (len(items), items[0].article.category) == (5, "sport/chess")
        assert {id[:5] for node in news.profile(at=NOON).walk() for id in node.articles} == {
            "chess"
        }


@pytest.mark.parametrize(
    "odd", [{"type": "glance"}, {"weight": float("nan")}, {"article": "a\0"}, {"position": -1}]
)
def test_python_cannot_log_an_event_that_nothing_could_learn_from(tmp_path, odd):
    with mynews.open(tmp_path, encoder="lexical") as news:
        with pytest.raises(InputError):
            news.record([replace(mynews.Event("ann", "a", NOON), **odd)])
        assert news.history() == ([], [])


def test_python_may_give_one_name_where_several_are_allowed(tmp_path):
    with mynews.open(tmp_path, encoder="lexical") as news:
        news.ingest([Article("a1", "Cup won", category="sport"), Article("a2", "Rates held")])
        assert [item.article.id for item in news.edition(exclude="a1")] == ["a2"]
