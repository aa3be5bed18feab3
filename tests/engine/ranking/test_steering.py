import pytest

from mynews.domain.events import ActionType, EventType, RuleEffect
from mynews.domain.interests import Rule, Stance
from tests.support.documents import NOON, document, newsstand
from tests.support.engines import Install, count


@pytest.fixture
def install():
    return Install(newsstand())


@pytest.fixture
def fan(install):
    install.read(*(f"{topic}-{n}" for topic in ("chess", "opera") for n in range(20, 26)))
    return install


def interests(node):
    return {node.id: node} | {k: v for child in node.children for k, v in interests(child).items()}


def test_a_dislike_bites_at_once_and_can_be_taken_back(fan):
    before = fan.edition()
    fan.send(EventType.DISLIKE, "chess-0", "chess-1")
    assert count("chess", fan.ids()) < count("chess", [pick.id for pick in before])
    assert count("chess", fan.ids(variety=False, size=10)) <= 1
    for id in ("chess-0", "chess-1"):
        fan.act(ActionType.UNRATE, id)
    assert fan.edition() == before


def test_boosting_a_category_works_before_any_read(install):
    install.act(ActionType.BOOST, "science/space")
    edition = install.edition()
    assert count("comet", [pick.id for pick in edition]) >= 6
    assert edition[0].reason == "You asked for more on “Space”."
    assert interests(install.engine.profile("ann", NOON))["science/space"].stance == Stance.BOOSTED


def test_a_typed_interest_counts_until_it_is_forgotten(install):
    install.act(ActionType.DESCRIBE, "note", "Jabs")
    install.add(document("note", "vaccine", feeds=frozenset()))
    edition = install.edition()
    assert count("vaccine", [pick.id for pick in edition]) >= 6
    assert edition[0].reason == "Matches your interest in “Jabs”."
    install.act(ActionType.FORGET, "//Jabs")
    assert count("vaccine", install.ids()) <= 4


def test_a_muted_category_is_left_out_until_it_is_reset(fan):
    before = fan.edition()
    fan.act(ActionType.MUTE, "sport")
    assert count("chess", fan.ids()) + count("rugby", fan.ids()) == 0
    fan.act(ActionType.RESET, "sport")
    assert fan.edition() == before


def test_muting_an_event_leaves_the_rest_of_its_category(install):
    tariffs = {"story": "tariffs", "hours_old": 40}
    install.add(*(document(f"tariffs-{n}", "business/trade", **tariffs) for n in range(3)))
    install.read("tariffs-0", "tariffs-1", "tariffs-2", at=NOON - 100_000)
    install.add(document("tariffs-new", "business/trade", story="tariffs"))
    [event] = [id for id in interests(install.engine.profile("ann", NOON)) if "//" in id]
    assert "tariffs-new" in install.ids(repeats=True)
    install.act(ActionType.MUTE, event)
    assert "tariffs-new" not in install.ids(repeats=True)
    assert count("harbour", install.ids()) > 0


def test_a_forgotten_interest_stops_counting_but_its_reads_stay_read(fan):
    fan.act(ActionType.FORGET, "sport")
    assert not any("chess" in id for id in interests(fan.engine.profile("ann", NOON)))
    assert count("chess", fan.ids()) <= 2
    assert "chess-20" not in fan.ids(size=300)


@pytest.mark.parametrize("ranker", ["default", "tree", "newest"])
def test_rules_override_any_ranker(fan, ranker):
    fan.act(ActionType.WORD_RULE, "Chess reports", RuleEffect.NEVER)
    fan.add(document("blog", "lifestyle/bees", source="Hive", hours_old=40))
    fan.act(ActionType.SOURCE_RULE, "hive", RuleEffect.ALWAYS)
    first, *rest = fan.edition(ranker=ranker)
    assert (first.id, first.reason) == ("blog", "You asked always to see “hive”.")
    assert count("chess", [pick.id for pick in rest]) == 0
    assert fan.rank("ann", ["chess-0", "budget-29"], NOON, ranker)[-1].id == "chess-0"


def test_a_rule_on_a_phrase_needs_its_words_together(install):
    install.act(ActionType.WORD_RULE, "report chess chess", RuleEffect.NEVER)
    install.act(ActionType.WORD_RULE, "the", RuleEffect.NEVER)
    assert len(install.ids(size=300)) == 240


def test_a_rule_is_replaced_by_another_on_the_same_words_and_can_be_dropped(install):
    install.act(ActionType.WORD_RULE, "opera", RuleEffect.NEVER)
    install.act(ActionType.WORD_RULE, "Opera", RuleEffect.ALWAYS)
    assert install.engine.rules("ann") == [Rule(ActionType.WORD_RULE, "Opera", RuleEffect.ALWAYS)]
    assert 10 <= count("opera", install.ids()) < 15
    install.act(ActionType.WORD_RULE, "opera")
    assert install.engine.rules("ann") == []
