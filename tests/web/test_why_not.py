"""The why page answers about the edition that the reader had."""

import pytest

from mynews.domain.times import now
from mynews.service.reading import marking, preferences
from tests.support.pages import HEADLINES, headlines, text
from tests.support.readers import deliver, post

WHY = "Why wasn’t this in my edition?"


def answer(page):
    return text(page.find_class("answer")[0])


def answers(ann, ids):
    return {key: answer(ann.page(f"/why?id={id}")) for key, id in ids.items()}


@pytest.fixture
def shown(install, ann):
    """The headlines of an edition that has room for two of the four articles."""
    preferences.change(install, "ann", size=2)
    return headlines(ann.page("/").get_element_by_id("edition"))


def test_there_is_no_answer_before_the_first_edition(ann, ids):
    assert answers(ann, ids)["chess"] == "You have not had an edition yet."


def test_each_article_is_placed_in_the_edition_or_behind_it(ann, ids, shown):
    for key, said in answers(ann, ids).items():
        if HEADLINES[key] in shown:
            assert said == f"It is in your edition, at number {shown.index(HEADLINES[key]) + 1}."
        else:
            assert " of 4 new articles" in said
    page = ann.open(ann.page(f"/why?id={ids['chess']}"), "your latest edition")
    assert headlines(page.get_element_by_id("edition")) == shown


def test_reading_an_article_does_not_change_the_answer_on_its_page(install, ann, ids, shown):
    for key, before in answers(ann, ids).items():
        article = ann.open(ann.page("/latest"), HEADLINES[key])
        assert answer(ann.open(article, WHY)) == before
    assert all(mark.read for mark in marking.marks(install, "ann", ids.values()).values())


def test_later_changes_alter_the_answers_only_with_the_next_edition(install, ann, ids, shown):
    before = answers(ann, ids)
    missed = next(key for key in ids if HEADLINES[key] not in shown)
    ann.press(ann.page("/interests"), "Add rule", text=HEADLINES[missed])
    ann.press(ann.page("/interests"), "Add", sentence="Rye bread and comets")
    ann.press(ann.page("/interests"), "Save ranker", ranker="newest")
    flood = deliver(install, "ann", 1, [post("Flood", now())], at=now())["Flood"]
    assert answers(ann, ids) == before
    assert "arrived after" in answer(ann.page(f"/why?id={flood}"))

    ann.press(ann.page("/"), "New edition")
    after = answers(ann, ids)
    assert after[missed].startswith("You asked never to see")
    assert {after[key] for key in ids if HEADLINES[key] in shown} == {
        "Its story was in an earlier edition."
    }


def test_a_rule_that_has_since_been_removed_is_still_the_answer(ann, ids):
    ann.press(ann.page("/interests"), "Add rule", text="chess")
    ann.page("/")
    ann.press(ann.page("/interests"), "Remove")
    assert answers(ann, ids)["chess"] == "You asked never to see “chess”."
