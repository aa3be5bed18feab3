import random
from dataclasses import replace

import pytest
from sqlalchemy import select, update

from mynews.domain.articles import Item
from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.queries import Query
from mynews.domain.selections import Selection
from mynews.service import articles, briefs, recommend
from mynews.service.intake import ingest, subscribe
from mynews.service.learning.article_cache import ArticleCache
from mynews.service.reading import editions, marking, rules
from mynews.store import tables
from tests.support.ferry import CAUSE, DEMAND, REPORTS, STRANDED, TITLE
from tests.support.news import NOON, hours
from tests.support.readers import follow, ids_by_title, post, sign_up

LATER = NOON + hours(1)


@pytest.fixture
def ferry(install):
    sign_up(install, "ann")
    ingest.ingest_articles(install, REPORTS, NOON)


def texts(brief):
    return {sentence.text for sentence in brief}


def stored_brief(install):
    (item,) = editions.current(install, "ann", NOON).items
    return texts(item.brief)


@pytest.mark.usefixtures("ferry")
def test_a_list_a_stored_edition_and_an_articles_page_all_tell_the_story(install):
    (item,) = recommend.edition(install, "ann", NOON, Query())
    page = briefs.of_article(install, "ann", "courier", NOON)
    assert texts(item.brief) == stored_brief(install) == texts(page) == {STRANDED, DEMAND, CAUSE}


@pytest.mark.usefixtures("ferry")
def test_a_stored_brief_holds_no_text_and_loses_what_is_removed_or_edited(install):
    assert len(stored_brief(install)) == 3
    with install.database.read() as db:
        assert "overtime" not in str(db.execute(select(tables.editions)).all())
    ingest.remove_article(install, "courier")
    ingest.ingest_articles(
        install, [replace(REPORTS[2], summary=CAUSE.replace("large", "small"))], NOON
    )
    assert stored_brief(install) == {STRANDED}


@pytest.mark.usefixtures("ferry")
def test_a_lists_brief_follows_each_edit_and_removal_of_a_report_beneath_its_lead(install):
    def listed():
        (item,) = recommend.edition(install, "ann", NOON, Query())
        assert item.article.id == "herald"
        return texts(item.brief)

    assert listed() == listed() == {STRANDED, DEMAND, CAUSE}
    corrected = CAUSE.replace("large", "small")
    ingest.ingest_articles(install, [replace(REPORTS[2], summary=corrected)], NOON)
    assert listed() == {STRANDED, DEMAND, corrected}
    ingest.remove_article(install, "courier")
    assert listed() == {STRANDED, corrected}


@pytest.mark.usefixtures("ferry")
def test_one_readers_brief_is_not_given_to_another_who_has_read_more_or_less(install):
    def new(user):
        (item,) = recommend.edition(install, user, NOON, Query(repeats=True))
        return {sentence.text for sentence in item.brief if sentence.new}

    assert not new("bob")
    marking.opened(install, "ann", "courier", NOON)
    assert new("ann") == {STRANDED, CAUSE}
    assert not new("bob")


@pytest.mark.usefixtures("ferry")
def test_an_edition_stored_before_there_were_briefs_still_loads(install):
    editions.make(install, "ann", NOON)
    with install.database.write() as db:
        db.execute(update(tables.editions).values(slots=[[["herald"], 1.0, "It is new.", False]]))
    (item,) = editions.current(install, "ann", NOON).items
    assert (item.article.id, item.section, item.brief) == ("herald", "", ())


@pytest.mark.usefixtures("ferry")
def test_reading_a_story_leaves_its_brief_as_it_was(install):
    before = editions.current(install, "ann", NOON).items
    marking.opened(install, "ann", before[0].article.id, NOON)
    assert editions.current(install, "ann", NOON).items == before


@pytest.mark.usefixtures("ferry")
def test_an_update_says_only_what_is_new_and_with_nothing_new_is_not_one(install):
    lead, *others = (articles.article(install, "ann", report.id) for report in REPORTS)
    proposed = [Item(lead, 1, "", tuple(others), update=True)]
    marking.opened(install, "ann", "courier", NOON)
    (item,) = briefs.added_to(install, "ann", proposed, NOON, ArticleCache(install.database))
    assert item.update
    assert {(s.text, s.new) for s in item.brief} == {(STRANDED, True), (CAUSE, True)}
    for id in ("herald", "beacon"):
        marking.opened(install, "ann", id, NOON)
    (item,) = briefs.added_to(install, "ann", proposed, NOON, ArticleCache(install.database))
    assert not item.update
    assert item.brief
    assert not any(sentence.new for sentence in item.brief)


@pytest.mark.usefixtures("ferry")
def test_marking_as_read_without_opening_makes_nothing_known(install):
    marking.mark_all_read(install, "ann", Selection(), NOON, NOON)
    assert not any(s.new for s in briefs.of_article(install, "ann", "herald", NOON))


def random_sentence(rng):
    words = ("".join(rng.choices("bdfgklmnprt", k=7)) for _ in range(9))
    return f"Averly ferry {' '.join(words)}."


@pytest.mark.parametrize("seed", range(4))
def test_every_sentence_is_in_the_report_it_cites_and_nothing_hidden_is_quoted(install, seed):
    rng, sent = random.Random(seed), {}
    sign_up(install, "ann", "bob")
    names = ["one", "two", "three", "four", "five", "bobs", "secret"]
    feeds = {}
    for name in rng.sample(names, len(names)):
        sent[name] = [random_sentence(rng), random_sentence(rng)]
        # Feeds that share a link carry one article, each in its own version.
        link = f"https://news.example/{'one' if name == 'secret' else name}"
        field = rng.choice(["summary", "body"])
        own = post(TITLE, NOON - hours(rng.random()), url=link, source=name)
        user = "bob" if name in ("bobs", "secret") else "ann"
        feeds[name] = follow(install, user, name, [replace(own, **{field: " ".join(sent[name])})])
    embargoed = replace(REPORTS[0], summary=random_sentence(rng), published=LATER + hours(1))
    ingest.ingest_articles(install, [embargoed], NOON)
    allowed = set(names[:5])
    (made,) = editions.make(install, "ann", NOON).items
    assert len(made.brief) == 3
    ids = {report.source: report.id for report in (made.article, *made.also)}

    def check():
        page = articles.timeline(install, "ann", made.article.id)
        items = [
            *editions.current(install, "ann", NOON).items,
            *recommend.edition(install, "ann", NOON, Query(repeats=True)),
        ]
        for brief, reports in [
            *((item.brief, (item.article, *item.also)) for item in items),
            (briefs.of_article(install, "ann", made.article.id, NOON), page),
            (briefs.of_stories(install, "ann", [[made.article, *page]], NOON)[0], page),
        ]:
            for sentence in brief if reports[0].id not in separated else ():
                (cited,) = (report for report in reports if report.id == sentence.article)
                assert sentence.text in f"{cited.summary} {cited.body}"
                assert any(sentence.text in sent[name] for name in allowed)
        assert any(item.brief for item in items)

    separated = set()
    check()
    ruled = rng.choice(sorted(allowed - {made.article.source}))
    gone, apart = rng.sample(sorted(allowed - {made.article.source, ruled}), 2)
    subscribe.unsubscribe(install, "ann", feeds[gone], NOON)
    allowed.remove(gone)
    check()
    rules.set_rule(install, "ann", ActionType.SOURCE_RULE, ruled, RuleEffect.NEVER, NOON)
    allowed.remove(ruled)
    check()
    marking.separate(install, "ann", ids[apart], NOON)
    allowed.remove(apart)
    separated.add(ids[apart])  # it is now a story of its own, which may quote it
    check()


def test_a_public_list_takes_no_account_of_reads_in_the_users_own_feeds(install):
    sign_up(install, "ann")
    ingest.ingest_articles(install, REPORTS[:2], NOON)
    follow(install, "ann", "beacon", REPORTS[2:])
    marking.opened(install, "ann", ids_by_title(install)[REPORTS[2].title], NOON)
    items = [Item(articles.article(install, "ann", "herald"), 1, "", update=True)]
    cache = ArticleCache(install.database)
    assert briefs.added_to(install, "ann", items, NOON, cache)[0].update
    assert not briefs.added_to(install, "ann", items, NOON, cache, public=True)[0].update
