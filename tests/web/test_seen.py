"""A story counts as seen only when something shows that the reader reached it."""

import pytest

from mynews.domain.times import now
from mynews.evaluation.trials import shown_lists
from mynews.service.reading import editions
from mynews.sources.files import read_events
from mynews.sources.records import event_from
from mynews.store import articles
from tests.support.feeds import item, rss
from tests.support.news import export_of
from tests.support.pages import HEADLINES, Visitor, headlines, story
from tests.support.readers import events_of, seen_positions

FERRY = HEADLINES["ferry"]


def leads(page):
    return page.xpath("//@data-article")


def report(visitor, page, ids):
    return visitor.submit(page.xpath("//@data-seen-address")[0], id=ids)


def test_a_page_is_only_sent_until_its_script_reports_stories(install, ann):
    page = ann.page("/")
    assert [event.weight for event in events_of(install, "ann", "shown")] == [0] * 4
    for ids in (leads(page)[1:3], [*leads(page)[2:], "unknown"]):
        assert report(ann, page, ids).status_code == 204
    shown = [(e.article, e.request_id, e.position) for e in events_of(install, "ann", "shown")]
    assert shown[4:] == shown[1:4]
    assert seen_positions(install, "ann") == [1, 2, 3]


def test_only_its_own_reader_reports_on_an_edition(install, ann):
    page, bob = ann.page("/"), Visitor(install).signed_up("bob")
    assert report(bob, page, leads(page)).status_code == 404
    assert (
        ann.post(page.xpath("//@data-seen-address")[0], data={"id": leads(page)}).status_code == 403
    )
    assert seen_positions(install, "ann") == seen_positions(install, "bob") == []


def test_opening_a_story_logs_it_and_those_above_as_seen_before_the_read(install, ann):
    page = ann.page("/")
    for position in (2, 0):
        ann.open(page, headlines(page)[position])
    events = export_of(install, "ann")["events"][4:]
    assert [(event["type"], event["position"], event["weight"]) for event in events] == [
        *(("shown", position, 1) for position in range(3)),
        *[("read", None, 1)] * 2,
    ]


@pytest.mark.parametrize("button", ["More like this", "Less like this", "Star", "Mark as read"])
def test_each_button_shows_how_far_the_reader_came(install, ann, button):
    page = ann.page("/")
    ann.press(story(page, headlines(page)[1]), button)
    assert seen_positions(install, "ann") == [0, 1]


def test_other_lists_prefetches_and_marking_all_show_nothing(install, ann):
    page = ann.page("/")
    last = page.xpath("//*[@class = 'headline']/a/@href")[-1]
    ann.get(last, headers={"Sec-Purpose": "prefetch", "Sec-Fetch-Site": "same-origin"})
    ann.get(last, headers={"Sec-Fetch-Site": "cross-site"})
    ann.open(ann.page("/latest"), headlines(page)[2])
    ann.submit("/feedback", id=leads(page)[:2], verb="read", edition=1)
    ann.press(ann.page("/latest"), "Mark these as read")
    assert seen_positions(install, "ann") == []


def test_an_edition_that_was_never_sent_is_never_seen(install, ann):
    edition = editions.make(install, "ann", now())
    id = edition.items[2].article.id
    ann.submit(f"/editions/{edition.number}/seen", id=id)
    ann.submit("/feedback", id=id, verb="star", edition=edition.number, back="/latest")
    assert events_of(install, "ann", "shown") == []


def test_a_past_edition_counts_only_what_is_done_in_it_and_under_its_own_id(
    install, ann, publisher
):
    old = editions.make(install, "ann", now())
    ann.submit("/feeds", address=publisher.serve("/late", rss(item("Volcano erupts", guid="v"))))
    editions.make(install, "ann", now())
    ann.page("/")
    page = ann.page(f"/editions/{old.number}")
    assert not page.xpath("//@data-seen-address")
    ann.open(page, headlines(page)[1])
    seen = [event for event in events_of(install, "ann", "shown") if event.weight]
    assert [event.request_id for event in seen] == [old.request_id] * 2


def test_positions_hold_when_a_report_is_separated_or_removed(install, ann, publisher):
    wire = item(FERRY, guid="1", summary=f"{FERRY}, it was learned today.", published=now())
    ann.submit("/feeds", address=publisher.serve("/wire", rss(wire, title="Coast Wire")))
    install.analysis.analyse_pending()
    page = ann.page("/")
    gone = next(n for n, headline in enumerate(headlines(page)) if headline != FERRY)
    ann.press(page, "Not the same story")
    with install.database.write() as db:
        articles.remove(db, [leads(page)[gone]])
    page = ann.page("/")
    report(ann, page, leads(page))
    shown = [(event.article, event.position) for event in events_of(install, "ann", "shown")]
    assert shown[4:] == shown[:gone] + shown[gone + 1 : 4]


def test_a_file_of_events_keeps_only_the_weight_that_means_sent(tmp_path):
    rows = ["shown,0", "shown,0.0", "shown,", "shown,heavy", "read,0"]
    file = tmp_path / "events.csv"
    file.write_text("user,article,type,weight\n" + "".join(f"ann,a,{row}\n" for row in rows))
    assert [event.weight for event in read_events(file)] == [0, 0, 1, 1, 1]


def test_an_evaluation_of_the_export_ranks_an_edition_once_from_before_it_was_sent(install, ann):
    page = ann.page("/")
    ann.open(page, headlines(page)[1])
    events = [event_from(record, now()) for record in export_of(install, "ann")["events"]]
    assert [event.weight for event in events] == [0, 0, 0, 0, 1, 1, 1]
    [(place, trial)] = shown_lists(events).items()
    assert (place, trial.wanted) == (0, {leads(page)[1]})
    assert sorted(trial.candidates) == sorted(leads(page))
