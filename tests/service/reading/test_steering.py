import pytest

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.queries import Query
from mynews.errors import InputError, NotFoundError
from mynews.service import articles, recommend
from mynews.service.intake import ingest, starter_packs, subscribe
from mynews.service.reading import descriptions, rules, steering
from mynews.sources.models.encoders import DEFAULT, MULTILINGUAL
from tests.support.news import NOON, edition, hours, newsroom
from tests.support.readers import follow, ids_by_title, post


@pytest.fixture
def news(install):
    ingest.ingest_articles(install, newsroom(), NOON)


def subjects(install, user="ann", **query):
    return [id.partition("-")[0] for id, _ in edition(install, user, **query)]


def first_after_top_stories(install):
    items = recommend.edition(install, "ann", NOON, Query())
    return next(i for i in items if i.section != "Top stories").article.id.partition("-")[0]


def test_an_interest_in_a_sentence_leads_the_edition_and_reaches_nobody_else(install, news):
    before = edition(install, "bob")
    descriptions.describe(install, "ann", "A telescope on the orbit of a comet", NOON)
    assert first_after_top_stories(install) == "space"
    own = ids_by_title(install)["A telescope on the orbit of a comet"]
    assert articles.find(install, "bob", [own]) == {}
    assert own not in dict(edition(install, "ann", size=100))
    assert len(edition(install, "bob")) == len(before)


def test_working_documents_describe_an_interest_and_go_when_it_is_forgotten(install, news):
    preamble = b"This is only to be had by those of us who are in it. " * 20
    notes = b"# Trial plan\n\n" + preamble + b"The clinic gives patients the vaccine."
    descriptions.describe_by_documents(install, "ann", "My trial", [("plan.md", notes)], NOON)
    assert first_after_top_stories(install) == "medicine"
    steering.steer(install, "ann", "//My trial", ActionType.FORGET, NOON)
    assert recommend.profile(install, "ann", NOON).children == ()
    steering.remove_forgotten_texts(install, NOON + hours(0.9))
    assert "Trial plan" in ids_by_title(install)
    steering.remove_forgotten_texts(install, NOON + hours(1.1))
    assert "Trial plan" not in ids_by_title(install)


@pytest.mark.parametrize("file", [("plan.pdf", b"%PDF"), ("plan.txt", b" "), ("plan.txt", b"\0")])
def test_a_document_that_cannot_be_read_is_named(install, file):
    with pytest.raises(InputError, match=r"^plan\."):
        descriptions.describe_by_documents(install, "ann", "Work", [file], NOON)


def test_a_picked_category_leads_and_a_muted_one_goes_until_reset(install, news):
    assert "science" in steering.categories(install)
    steering.pick_categories(install, "ann", ["science"], NOON)
    assert first_after_top_stories(install) == "space"
    steering.steer(install, "ann", "science", ActionType.MUTE, NOON)
    assert "space" not in subjects(install)
    steering.steer(install, "ann", "science", ActionType.RESET, NOON)
    assert "space" in subjects(install)
    with pytest.raises(NotFoundError):
        steering.steer(install, "ann", "no such thing", ActionType.BOOST, NOON)


def test_a_rule_holds_until_it_is_dropped(install, news):
    rules.set_rule(install, "ann", ActionType.WORD_RULE, " Rugby ", RuleEffect.NEVER, NOON)
    assert [rule.text for rule in rules.of(install, "ann")] == ["Rugby"]
    assert "rugby" not in subjects(install, size=60)
    rules.set_rule(install, "ann", ActionType.WORD_RULE, "rugby", None, NOON)
    assert "rugby" in subjects(install, size=60)


def test_the_multilingual_encoder_is_suggested_only_to_a_reader_who_needs_it(install):
    follow(install, "ann", "monde", [post("La grève des dockers est dans une impasse")])
    follow(install, "bob", "wire", [post("The strike of the dockers is at an impasse")])
    install.settings = install.settings.model_copy(update={"encoder": DEFAULT})
    assert steering.suggested_encoder(install, "ann") == MULTILINGUAL
    assert steering.suggested_encoder(install, "bob") == ""


def test_every_starter_pack_can_be_subscribed_to_once(install):
    packs = starter_packs.packs()
    ids = [pack.id for pack in packs]
    assert starter_packs.subscribe_to(install, "ann", ids, NOON) == sum(len(p.feeds) for p in packs)
    assert starter_packs.subscribe_to(install, "ann", ids, NOON) == 0
    own = subscribe.listing(install, "ann")
    assert {feed.folders for feed in own} == {(pack.name,) for pack in packs}
    assert not any(feed.feed.private for feed in own)
