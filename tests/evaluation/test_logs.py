from datetime import UTC, datetime

import pytest

from mynews.domain.events import EventType
from mynews.errors import InputError
from mynews.evaluation.logs import read_log
from tests.support.click_logs import click_log, write_log

NEWS = (
    'N1\tsports\tgolf\t"Best round ever," says Núñez\tShe shot 61.\thttp://example.org\t[]\t[]\n'
    "N2\tnews\t\tDockers vote\t\t\t[]\t[]\n"
    "N3\tnews\tworld\tTalks resume\t\t\t[]\t[]\n"
)
BEHAVIOURS = "7\tU1\t11/9/2019 1:05:00 PM\tN3 N2\tN1-1 N2-0\n8\tU2\t11/9/2019 12:01:13 AM\t\tN2-0\n"


def mind(folder, news=NEWS, behaviours=BEHAVIOURS):
    (folder / "news.tsv").write_bytes(news.encode())
    (folder / "behaviors.tsv").write_bytes(behaviours.encode())
    return read_log(folder)


def test_mind_gives_articles_showings_clicks_and_histories(tmp_path):
    log = mind(tmp_path)

    assert [(a.title, a.summary, a.category) for a in log.articles[:2]] == [
        ('"Best round ever," says Núñez', "She shot 61.", "sports/golf"),
        ("Dockers vote", "", "news"),
    ]
    assert [(e.user, e.article, e.type) for e in log.events[:3]] == [
        ("U1", "N1", EventType.SHOWN),
        ("U1", "N2", EventType.SHOWN),
        ("U1", "N1", EventType.READ),
    ]
    assert log.events[0].at == datetime(2019, 11, 9, 13, 5, tzinfo=UTC)
    assert log.events[3].at == datetime(2019, 11, 9, 0, 1, 13, tzinfo=UTC)
    assert log.histories == {"U1": ["N3", "N2"], "U2": []}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text + "\n\t\t\n",
        lambda text: text.replace(
            '"Best round ever," says Núñez', '"""Best round ever,"" says Núñez"'
        ),
    ],
    ids=["windows", "blank rows", "spreadsheet quotes"],
)
def test_mind_as_people_save_it_is_the_same_log(tmp_path, saved):
    assert mind(tmp_path, saved(NEWS), saved(BEHAVIOURS)) == mind(tmp_path)


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("N1-1", "N1", "line 1: 'N1' should end in -1"),
        ("11/9/2019 12", "soon 12", "line 2: .* is not a.* date"),
        ("\t", ",", "line 1: expected impression, user, time.*separated by tabs"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(tmp_path, good, bad, message):
    with pytest.raises(InputError, match=f"behaviors.tsv, {message}"):
        mind(tmp_path, behaviours=BEHAVIOURS.replace(good, bad))


def test_files_whose_ids_do_not_match_are_refused(tmp_path):
    with pytest.raises(InputError, match="articles that it does not list, such as 'N1'"):
        mind(tmp_path, news=NEWS.replace("N", "n"))


def test_our_own_files_come_back_as_they_were_written(tmp_path):
    log = click_log(users=2, days=1)
    assert read_log(write_log(log, tmp_path / log.name)) == log


def test_an_event_without_a_time_is_refused_rather_than_dated_now(tmp_path):
    write_log(click_log(users=2, days=1), tmp_path)
    (tmp_path / "events.csv").write_text("user,article\nann,a1\n")
    with pytest.raises(InputError, match=r"events\.csv, line 2: the event has no time"):
        read_log(tmp_path)


def test_a_folder_that_is_no_log_says_what_one_holds(tmp_path):
    with pytest.raises(InputError, match=r"no articles file.*behaviors\.tsv"):
        read_log(tmp_path)
