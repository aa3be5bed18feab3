from dataclasses import replace

import pytest

from mynews.domain.articles import Article
from mynews.engine.briefs.selection import brief
from tests.support.ferry import CAUSE, DEMAND, REPORTS, STRANDED, TITLE
from tests.support.news import NOON, hours

LEAD = Article("lead", TITLE)


def texts(*reports, **options):
    return [sentence.text for sentence in brief(reports, **options)]


def report(id, summary, title=TITLE, at=NOON, **fields):
    return Article(id, title, summary, published=at, story=id, **fields)


def test_a_brief_quotes_three_reports_and_names_each():
    told = {sentence.article: sentence.text for sentence in brief(REPORTS)}
    assert told == {each.id: each.summary for each in REPORTS}


def test_a_bare_headline_is_told_by_the_other_reports():
    assert texts(LEAD, report("a", STRANDED)) == [STRANDED]
    assert texts(LEAD) == []


def test_a_lone_report_gives_its_best_two_sentences_in_order():
    body = f"{STRANDED} {DEMAND}\n\n{CAUSE}"
    assert texts(Article("a", TITLE, body=body)) == [STRANDED, DEMAND]


@pytest.mark.parametrize(
    "again",
    [
        "A walkout on the Averly ferry has stranded some 900 passengers at the island's terminal.",
        "Averly ferry passengers, 1,400 of them by nightfall, are stranded and sleeping in cars.",
        "The crews of the Averly ferry are on strike over their pay, officials said on Monday.",
    ],
)
def test_a_brief_repeats_neither_itself_nor_the_headline(again):
    assert len(texts(report("a", STRANDED), report("b", again))) == 1


@pytest.mark.parametrize(
    "unfit",
    [
        "He said that the Averly ferry would stay in port until its owners returned to talks.",
        "However, the Averly ferry will stay in port until its owners return to the talks.",
        '"The Averly ferry will stay in port until the owners return to talks," she said.',
        "The Averly ferry will stay in port until its owners return to talks with the...",
        "Averly ferry owners have refused further talks with union leaders and threatened to sa",
        'Union leaders told Averly ferry owners: "No boat sails until talks resume.',
        "Subscribe to the Harbour Times for complete daily coverage of the Averly ferry dispute.",
        "Full timetables for the Averly ferry replacement buses are at https://bus.example/times.",
        "Transport editor Kim Osei joins the programme to discuss the Averly ferry walkout.",
        "The scheme was set up three winters ago to subsidise island freight and livestock.",
        "Last week I wrote about Averly ferry timetables, fares and replacement buses.",
        "Could the Averly ferry dispute spread to fishing fleets along the northern coast?",
    ],
)
def test_what_cannot_stand_alone_is_not_quoted(unfit):
    assert texts(report("a", unfit)) == []


def test_a_dateline_is_left_off():
    assert texts(report("a", f"AVERLY (Harbour Wire) - {STRANDED}")) == [STRANDED]


def test_a_report_that_was_folded_in_by_mistake_is_not_quoted():
    stray = report(
        "b", "Astronomers traced a faint comet beyond Neptune last spring.", "Comet seen"
    )
    assert texts(report("a", STRANDED), stray) == [STRANDED]


def test_another_headline_serves_only_if_there_is_nothing_else():
    other = Article("b", "Averly ferry walkout strands 900 island passengers overnight")
    assert texts(LEAD, other, Article("c", "Strike over pay by Averly ferry crews")) == [
        other.title
    ]
    assert texts(report("a", DEMAND), other) == [DEMAND]


@pytest.mark.parametrize(
    ("title", "told", "dangling"),
    [
        (
            "Fährleute von Averly streiken",
            "Rund 900 Fahrgäste saßen wegen des Streiks in Averly stundenlang im Hafen fest.",
            "Sie fordern in Averly höhere Löhne und wollen bis Ostern weiter streiken.",
        ),
        (
            "渡轮船员罢工",
            "渡轮停航导致约九百名乘客滞留码头，当地政府已安排巴士接送。",
            "他表示渡轮船员要求加薪并缩短夜班时间。",
        ),
    ],
)
def test_other_languages_and_scripts_get_briefs(title, told, dangling):
    assert texts(report("a", f"{told} {dangling}", title)) == [told]


def test_only_what_adds_to_the_readers_reads_is_new():
    read = [replace(REPORTS[0], id="read")]
    marked = {sentence.text: sentence.new for sentence in brief(REPORTS, read)}
    assert marked == {STRANDED: False, DEMAND: True, CAUSE: True}
    assert set(texts(*REPORTS, read=read, only_new=True)) == {DEMAND, CAUSE}
    assert not any(sentence.new for sentence in brief(REPORTS))


def test_a_rewording_is_not_new():
    reworded = "Some 900 travellers were stuck at the island terminal as the Averly ferry stopped."
    assert texts(report("b", reworded), read=[report("a", STRANDED)], only_new=True) == []


@pytest.mark.parametrize(("later", "is_new"), [(3, True), (-3, False)])
def test_a_changed_figure_is_new_unless_it_is_the_older_one(later, is_new):
    changed = report("b", STRANDED.replace("900", "2,300"), at=NOON + hours(later))
    assert [s.new for s in brief([changed], [report("a", STRANDED)])] == [is_new]


def test_what_a_feed_left_out_of_its_summary_is_not_quoted_from_its_body():
    footer = "Averly Ferry Watch brings islanders timetables, fares and weather every single day."
    assert texts(report("a", STRANDED, body=f"{STRANDED}\n\n{footer}", html="<p>")) == [STRANDED]
    assert texts(report("a", STRANDED, body=DEMAND, html="<p>")) == [STRANDED, DEMAND]
