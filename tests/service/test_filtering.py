from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from mynews.domain.articles import Article
from mynews.domain.interests import MapUnit
from mynews.errors import InputError
from mynews.service.filtering import Covered, FilterQuery, Method, draw_map, filter_articles
from mynews.settings import Settings
from tests.support.newswire import WORDS, stories, topic_of

NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)
STREAM = stories(oil=60, grain=60, chess=30, opera=30)
CONTEXT = stories(1000, oil=30, grain=4)
EVERY_METHOD = pytest.mark.parametrize("method", Method)


def run(stream=STREAM, context=CONTEXT, *, weights=None, covered=None, at=NOON, **query):
    settings = Settings(encoder="lexical")
    return filter_articles(
        stream,
        context,
        FilterQuery(**query),
        weights=weights,
        covered=covered,
        at=at,
        settings=settings,
    )


def ids(result):
    return [item.article.id for item in result.items]


def topics(result):
    return Counter(topic_of(item.article) for item in result.items)


@EVERY_METHOD
def test_items_are_relevant_complete_and_repeatable(method):
    result = run(method=method)
    assert topics(result)["oil"] + topics(result)["grain"] == 20
    assert all(item.article.story and item.article.category for item in result.items)
    assert result == run(method=method)


@EVERY_METHOD
def test_a_reason_names_a_document_and_words_that_both_hold(method):
    notes = {topic: Article(f"{topic}.md", "", body=WORDS[topic]) for topic in ("oil", "grain")}
    for item in run(context=list(notes.values()), method=method).items:
        article, named = item.article, item.reason.partition("mentions ")[2]
        assert f"“{topic_of(article)}.md”" in item.reason
        words = set(named.rstrip(".").replace(" and", ",").split(", "))
        assert words <= set(WORDS[topic_of(article)].split())
        assert all(word in article.title + article.body for word in words)


def test_the_default_gives_a_small_interest_its_share():
    assert 8 <= topics(run())["grain"] <= 12


def test_the_default_folds_copies_that_the_papers_novelty_keeps():
    stream = [replace(STREAM[0], id=f"oil-copy{n}") for n in range(3)] + STREAM[-20:]
    assert [len(item.also) for item in run(stream).items] == [2]
    assert topics(run(stream, method=Method.NOVELTY))["oil"] == 3


def test_an_interest_with_no_news_yields_its_share_and_a_loose_match_says_so():
    aside = Article("aside", "Wire", body="aria " + " ".join(a.body for a in stories(chess=7)))
    result = run([aside, *stories(oil=30, grain=60)], [WORDS["oil"], WORDS["opera"]], size=31)
    assert ids(result)[-1] == "aside"
    assert [item.reason.startswith("Only a loose") for item in result.items] == [False] * 30 + [
        True
    ]


def test_a_flood_of_copies_does_not_leave_the_list_short():
    report = f"{WORDS['oil']} " * 8
    copies = [Article(f"oil-copy{number}", "Oil", body=report) for number in range(250)]
    assert topics(run(copies + stories(oil=10, chess=500), [report], size=5))["oil"] == 5


@pytest.mark.parametrize("heavy", ["oil", "grain"])
def test_heavier_documents_get_more_of_the_list(heavy):
    result = run(context=stories(1000, oil=5, grain=5), weights={f"{heavy}-*": 5})
    assert topics(result)[heavy] >= 12


@pytest.mark.parametrize(
    ("weights", "cause"),
    [({"notes/*": 2}, "matches none"), ({"*": float("nan")}, "from 0"), ({"*": 0}, "no words")],
)
def test_useless_weights_are_refused(weights, cause):
    with pytest.raises(InputError, match=cause):
        run(weights=weights)


@EVERY_METHOD
@pytest.mark.parametrize(
    ("context", "relevant", "other"),
    [
        ("wheat", "Wheat harvest fails", "Opera season opens"),
        ("石油价格", "国际石油价格上涨", "足球比赛结束"),
        ("цены на нефть", "Добыча нефти растёт", "Футбольный матч отложен"),
    ],
)
def test_one_short_document_in_any_script_is_a_context(method, context, relevant, other):
    stream = [Article("other", other), Article("wordless", "…"), Article("relevant", relevant)]
    assert ids(run(stream, [context], method=method)) == ["relevant"]


def test_a_long_document_counts_for_each_of_its_subjects():
    report = (WORDS["oil"] + " ") * 200 + (WORDS["opera"] + " ") * 30
    assert topics(run(context=[report]))["opera"] >= 7


@EVERY_METHOD
def test_an_empty_stream_gives_an_empty_list(method):
    assert ids(run([], method=method)) == []


def test_the_future_and_the_context_itself_are_left_out():
    later = replace(STREAM[1], published=NOON + timedelta(hours=1))
    assert ids(run([STREAM[0], later, CONTEXT[0]])) == ["oil-0"]


@EVERY_METHOD
def test_a_saved_state_gives_new_items_until_it_has_faded(method, tmp_path):
    covered = Covered.load(tmp_path / "state.json")
    first = ids(run(covered=covered, method=method))
    covered.save(tmp_path / "state.json")

    def again(**later):
        covered = Covered.load(tmp_path / "state.json")
        return ids(run(covered=covered, at=NOON + timedelta(**later), method=method))

    assert len(set(again(hours=1)) - set(first)) == 20
    assert again(days=30) == first
    assert [file.name for file in tmp_path.iterdir()] == ["state.json"]


@pytest.mark.parametrize("method", [Method.DEFAULT, Method.NOVELTY])
def test_a_covered_subject_gives_way_in_a_changed_context_and_then_returns(method):
    def oil(after):
        covered = Covered()
        run(stories(500, oil=40), [WORDS["oil"]], covered=covered, size=40)
        stream, context = stories(oil=20, chess=60, opera=60), [WORDS["oil"], WORDS["chess"]]
        return topics(run(stream, context, covered=covered, at=NOON + after, method=method))["oil"]

    assert oil(timedelta(0)) < oil(timedelta(days=10))


def test_a_copy_of_what_was_given_is_not_new():
    covered = Covered()
    run(STREAM[:1], covered=covered)
    assert ids(run([replace(STREAM[0], id="oil-copy"), STREAM[1]], covered=covered)) == ["oil-1"]


@pytest.mark.parametrize("text", ['{"items": []}', "{", '{"version": 2, "covered": []}'])
def test_another_file_is_not_taken_for_a_state(tmp_path, text):
    (tmp_path / "other.json").write_text(text)
    with pytest.raises(InputError, match=r"other\.json: not a filter's state"):
        Covered.load(tmp_path / "other.json")


def test_the_picture_holds_each_units_words_as_text(tmp_path):
    units = run(context=[WORDS["oil"], WORDS["grain"]]).units
    assert {word for unit in units for word in unit.words} & set(WORDS["grain"].split())
    draw_map([MapUnit(0, 0, ("$x^$", "<b>", "石油"), 0.1), *units[1:]], tmp_path / "map.svg")
    picture = (tmp_path / "map.svg").read_text()
    assert all(word in picture for word in ("$x^$", "&lt;b&gt;", "石油", *units[-1].words))
