"""What successive editions hold, as the pages show them."""

from dataclasses import replace

import pytest

from mynews.domain.times import now
from mynews.service.intake import demo, ingest
from mynews.service.reading import editions
from mynews.web.app import Access
from tests.support.pages import Visitor, text
from tests.support.readers import sign_up, stories


def shown(page):
    return page.xpath("//*[@id = 'edition']//@data-article")


@pytest.fixture
def ann(install):
    sign_up(install, "ann")
    return Visitor(install).logged_in("ann")


@pytest.mark.parametrize("steps", [1, -1], ids=["mute first", "boost first"])
def test_muting_sport_and_boosting_cricket_gives_cricket_and_no_other_sport(install, ann, steps):
    news = [
        replace(a, id=a.id.replace("chess", "cricket"), category="sport/cricket")
        if a.category == "sport/chess"
        else a
        for a in stories(at=now())
    ]
    ingest.ingest_articles(install, news, now())
    for label, topic in [("Mute topic", "sport"), ("Boost topic", "sport/cricket")][::steps]:
        page = ann.press(ann.page("/interests"), label, id=topic)
    assert sorted(text(row) for row in page.xpath("//*[@class = 'tree']//summary")) == [
        "Sport Muted Whole topic",
        "Sport: Cricket Boosted Whole topic",
    ]
    page = ann.page("/")
    subjects = [id.partition("-")[0] for id in shown(page)]
    assert subjects.count("cricket") > len(subjects) / 4
    assert "rugby" not in subjects
    assert "You asked for more on “Cricket”." in text(page)
    assert "muted" in text(ann.page("/why?id=rugby-0").find_class("answer")[0])


def test_the_demo_starts_with_a_full_and_varied_edition(install):
    demo.fill(install)
    page = Visitor(install, Access(demo_user=demo.READER)).page("/")
    assert len(shown(page)) == 20
    edition = editions.current(install, demo.READER, now())
    assert len({item.article.category.partition("/")[0] for item in edition.items}) >= 6
    assert "A top story" in text(page)


@pytest.mark.parametrize("ranker", ["default", "tree", "newest"])
def test_a_second_edition_shares_no_story_with_the_first(install, ranker):
    demo.fill(install)
    reader = Visitor(install, Access(demo_user=demo.READER))
    reader.press(reader.page("/interests"), "Save ranker", ranker=ranker)
    page = reader.page("/")
    reader.open(page, text(page.find_class("headline")[0]))
    assert shown(reader.press(page, "New edition"))
    first, second = (
        {
            report.story
            for item in editions.find(install, demo.READER, past.number).items
            for report in (item.article, *item.also)
        }
        for past in editions.past(install, demo.READER)
    )
    assert not first & second
