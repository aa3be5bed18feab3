"""A "never" rule or a mute holds in every list that is chosen for the reader."""

from dataclasses import replace
from datetime import timedelta

import pytest

from mynews.domain.articles import Article
from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.times import now
from mynews.service.intake import ingest, subscribe
from mynews.service.people import logins
from mynews.service.reading import editions, rules, steering, waiting
from tests.support.pages import Visitor, text
from tests.support.phones import EDITION, Phone
from tests.support.readers import deliver, follow, post, sign_up, titles_of
from tests.support.serving import serving

STRIKE = "Dockers at the Port of Valmere begin a week-long strike over night shift pay"


@pytest.fixture
def ann(install):
    sign_up(install, "ann")
    return Visitor(install).logged_in("ann")


@pytest.fixture
def story(install, ann):
    """Three reports, in an edition that is made before any rule."""
    report = Article("", "", STRIKE, published=now() - timedelta(hours=1))
    reports = [
        replace(report, id=name, title=f"{STRIKE} ({name})", source=name, category=category)
        for name, category in (("Bugle", "business"), ("Clarion", "society"), ("Dispatch", "world"))
    ]
    ingest.ingest_articles(install, reports, now())
    [item] = editions.current(install, "ann", now()).items
    return item


@pytest.fixture(params=["words", "source", "mute"])
def exclude(request, install):
    def exclude(article):
        if request.param == "mute":
            steering.steer(install, "ann", article.category, ActionType.MUTE, now())
        else:
            type = ActionType.WORD_RULE if request.param == "words" else ActionType.SOURCE_RULE
            rules.set_rule(install, "ann", type, article.source, RuleEffect.NEVER, now())

    return exclude


def test_other_coverage_is_hidden_on_the_page_in_apps_and_in_the_feed(install, ann, story, exclude):
    hidden, kept = story.also
    exclude(hidden)
    with serving(install) as address, Phone(address) as phone:
        phone.log_in("ann")
        feed = phone.get(f"{address}/reader/edition/{logins.new_feed_token(install, 'ann')}")
        for shown in (ann.get("/").text, str(phone.items(EDITION)), feed.text):
            assert kept.source in shown
            assert hidden.source not in shown


def test_a_timeline_counts_what_it_hides_but_keeps_the_article_asked_about(ann, story, exclude):
    hidden = story.also[0]
    exclude(hidden)
    page = ann.page(f"/story?id={story.article.id}")
    assert hidden.title not in text(page)
    assert "1 more report is hidden" in text(page)
    assert "All 2 reports" in text(ann.page(f"/article?id={story.article.id}"))
    page = ann.page(f"/story?id={hidden.id}")
    assert "3 reports" in text(page)
    assert "hidden by" not in text(page)


def test_related_articles_obey_too(install, ann, story, exclude):
    title = "Valmere port dockers and their night shift pay: a history"
    other = Article("history", title, source="history", category="lifestyle", published=now())
    ingest.ingest_articles(install, [other], now())
    address = f"/article?id={story.article.id}"
    assert title in text(ann.page(address))
    exclude(other)
    assert title not in text(ann.page(address))


def test_hidden_posts_of_a_never_miss_feed_do_not_crowd_out_the_rest(install, ann):
    start = now() - timedelta(hours=3)
    wire = follow(install, "ann", "wire", [], at=start)
    subscribe.edit(install, "ann", wire, never_miss=True)
    scores = [post(f"Darts result {n}", start + timedelta(minutes=70 + n)) for n in range(30)]
    deliver(install, "ann", wire, [post("Recall", start + timedelta(hours=1)), *scores], at=now())
    assert "Recall" not in titles_of(waiting.posts(install, "ann"))
    rules.set_rule(install, "ann", ActionType.WORD_RULE, "darts", RuleEffect.NEVER, now())
    assert titles_of(waiting.posts(install, "ann")) == ["Recall"]
    assert "Darts" not in text(ann.page("/"))
    rules.set_rule(install, "ann", ActionType.WORD_RULE, "darts", None, now())
    assert len(posts := waiting.posts(install, "ann")) == waiting.MOST_PER_FEED
    steering.steer(install, "ann", "sport", ActionType.MUTE, now())
    assert all(post.category.startswith("sport") for post in posts)
    assert titles_of(waiting.posts(install, "ann")) == ["Recall"]


def test_today_does_not_ask_the_engine_for_a_reader_who_excludes_nothing(
    install, ann, story, monkeypatch
):
    rules.set_rule(install, "ann", ActionType.WORD_RULE, "dockers", RuleEffect.ALWAYS, now())
    rules.set_rule(install, "bob", ActionType.WORD_RULE, "dockers", RuleEffect.NEVER, now())
    with monkeypatch.context() as patch:
        patch.setattr(install.learner, "ask", None)
        assert "3 reports" in text(ann.page("/"))
