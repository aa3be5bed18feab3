"""Making rules on the Interests page."""

import pytest

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Rule
from mynews.service.reading import rules
from tests.support.feeds import item, rss
from tests.support.pages import HEADLINES, Visitor, notice, parsed, problem, text


def add_source_rule(visitor, name):
    return parsed(visitor.submit("/interests/rules", kind="source-rule", text=name, effect="never"))


def offered(page):
    return page.get_element_by_id("rule-preview").xpath(".//button/@value")


def test_a_rule_shows_its_matches_and_is_saved_only_when_added(install, ann):
    page = ann.press(ann.page("/interests"), "Show matches", text="CHESS", effect="always")
    preview = text(page.get_element_by_id("rule-preview"))
    assert "1 recent article." in preview
    assert HEADLINES["chess"] in preview
    assert rules.of(install, "ann") == []
    assert notice(ann.press(page, "Add rule")).startswith("Rule saved. It matches 1 recent article")
    assert rules.of(install, "ann") == [Rule(ActionType.WORD_RULE, "CHESS", RuleEffect.ALWAYS)]


def test_a_preview_knows_nothing_of_another_readers_feeds(install, ann):
    bob = Visitor(install).signed_up("bob")
    assert "0 recent articles" in text(bob.page("/interests?text=chess"))
    assert offered(add_source_rule(bob, "Harbour")) == []
    assert notice(add_source_rule(bob, "Harbour Times")).startswith("Not saved")


@pytest.mark.parametrize(
    "typed", ["harbour", "Harbor Times", "The Harbour Times daily", "My paper"]
)
def test_an_unknown_source_is_not_saved_and_near_names_are_offered(install, ann, typed):
    ann.press(ann.page("/feeds/1"), "Save", title="My paper")
    page = add_source_rule(ann, typed)
    assert notice(page).startswith("Not saved")
    assert offered(page) == ["Harbour Times"]
    assert rules.of(install, "ann") == []
    page = ann.press(page, "Harbour Times")
    assert "4 recent articles" in text(page)
    assert "Never show articles from Harbour Times" in text(ann.press(page, "Add rule"))


def test_a_source_with_only_old_articles_can_have_a_rule(ann, publisher):
    old = item("An essay", guid="e", published="Mon, 01 Jan 2018 09:00:00 GMT")
    ann.submit("/feeds", address=publisher.serve("/blog", rss(old, title="Slow Blog")))
    assert notice(add_source_rule(ann, "slow blog")).startswith("Rule saved")


def test_undo_on_a_retyped_rule_restores_the_earlier_one(install, ann):
    ann.press(ann.page("/interests"), "Add rule", text="Chess")
    earlier = rules.of(install, "ann")
    for effect in ("always", "never"):
        ann.press(
            ann.press(ann.page("/interests"), "Add rule", text="chess", effect=effect), "Undo"
        )
        assert rules.of(install, "ann") == earlier


def test_undo_on_a_new_rule_removes_it(install, ann):
    ann.press(ann.press(ann.page("/interests"), "Add rule", text="chess"), "Undo")
    assert rules.of(install, "ann") == []


def test_a_removed_rule_comes_back_even_if_its_source_is_gone(install, ann):
    add_source_rule(ann, "Harbour Times")
    ann.submit("/feeds/1/remove")
    ann.press(ann.press(ann.page("/interests"), "Remove"), "Undo")
    assert [rule.text for rule in rules.of(install, "ann")] == ["Harbour Times"]


def test_at_the_limit_a_rule_can_be_changed_but_none_added(ann, monkeypatch):
    monkeypatch.setattr(rules, "MOST_RULES", 1)
    page = ann.press(ann.page("/interests"), "Add rule", text="chess")
    assert "Always show" in text(ann.press(page, "Add rule", text="chess", effect="always"))
    assert "at most 1" in problem(ann.press(page, "Add rule", text="comet"))
