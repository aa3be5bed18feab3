"""Today's sections, briefs and pictures."""

from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest

from mynews.domain.articles import Item, Sentence
from mynews.domain.times import now
from mynews.service import articles
from mynews.service.reading import preferences
from tests.support.pages import Visitor, headlines, text
from tests.support.readers import deliver, post, sign_up
from tests.support.threads import DEAL, SUMMARIES, TALKS, WALKOUT, front_page, regroup, strike


@pytest.fixture
def ann(install):
    sign_up(install, "ann")
    return Visitor(install).logged_in("ann")


@pytest.fixture
def items(install, ann):
    """A story for each headline, with a brief of one sentence from its second report."""
    found = {}
    for title, ids in strike(install).items():
        lead, other = (articles.article(install, "ann", id) for id in ids)
        brief = (Sentence(SUMMARIES[title], other.id),)
        found[title] = Item(lead, 1.0, "A top story.", (other,), brief=brief)
    return found


def outline(page):
    return [(h.tag, text(h).partition(" (")[0]) for h in page.xpath("//main//h2 | //main//h3")]


def test_sections_keep_their_order_and_the_edition_has_an_end(install, ann, items):
    names = ["Top stories", "Top stories", "<b>Ports</b>"]
    front_page(install, [replace(i, section=n) for i, n in zip(items.values(), names, strict=True)])
    assert outline(ann.page("/")) == [
        *[("h2", "Top stories"), ("h3", WALKOUT), ("h3", TALKS)],
        *[("h2", "<b>Ports</b>"), ("h3", DEAL), ("h2", "That is the whole edition")],
    ]


def test_an_edition_without_sections_has_no_headings(install, ann, items):
    front_page(install, items.values())
    assert outline(ann.page("/"))[:3] == [("h2", title) for title in items]


def test_each_sentence_links_to_its_report_and_an_update_says_that_it_is_new(install, ann, items):
    deal = items[DEAL]
    update = replace(deal, update=True, brief=(replace(deal.brief[0], new=True),))
    front_page(install, [items[TALKS], update])
    plain, new = ann.page("/").find_class("brief")
    assert text(plain) == f"{SUMMARIES[TALKS]} clarion"
    assert text(new) == f"New since you read {SUMMARIES[DEAL]} clarion"
    assert parse_qs(urlsplit(new.xpath("a/@href")[0]).query)["id"] == [deal.also[0].id]


def test_enough_folds_a_threads_stories_away_at_once(install, ann, items):
    front_page(install, items.values())
    page = ann.press(ann.page("/"), "Enough of this")
    assert text(page).count("You have had enough of this thread.") == len(headlines(page)) == 3
    assert len(ann.press(page, "Undo").find_class("brief")) == 3


@pytest.mark.parametrize("summary", ["", "Port owners and union sign"])
def test_an_article_that_is_only_a_headline_shows_its_storys_brief(install, ann, items, summary):
    bare = post("Port owners and union sign", now(), summary=summary)
    id = deliver(install, "ann", 1, [bare], at=now())[bare.title]
    regroup(install, [id], story=items[DEAL].article.story, thread="strike")
    regroup(
        install,
        [r.id for r in (items[DEAL].article, *items[DEAL].also)],
        story=items[DEAL].article.story,
    )
    [told] = ann.page(f"/article?id={id}").find_class("told")
    assert SUMMARIES[DEAL] in text(told)
    assert not ann.page(f"/article?id={items[DEAL].article.id}").find_class("told")


def test_the_first_run_offers_pictures_and_none_is_shown_unasked(install, ann, items):
    pictured = post("Cranes at rest", now(), image="https://pictures.example/cranes.jpg")
    id = deliver(install, "ann", 1, [pictured], at=now())[pictured.title]
    front_page(
        install, [replace(items[DEAL], also=(articles.article(install, "ann", id),), brief=())]
    )
    ann.press(ann.page("/welcome/interests"), "Continue")
    assert "pictures.example" not in ann.get("/").text
    ann.press(ann.page("/welcome/interests"), "Continue", images="on")
    assert preferences.of(install, "ann").images
    assert ann.page("/").xpath("//main//img/@src") == [pictured.image]
