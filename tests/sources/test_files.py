import csv
import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType
from mynews.errors import InputError, LimitError
from mynews.limits import ARTICLE_CHARACTERS, FILE_BYTES, NESTING
from mynews.sources.files import files_under, read_articles, read_events, read_file
from tests.support.feeds import item, rss

NOW = datetime(2026, 6, 1, tzinfo=UTC)
ARTICLES = [
    Article("1", "Café wins", published=datetime(2026, 4, 3, tzinfo=UTC)),
    Article("2", "Ferry strike", published=datetime(2026, 4, 21, tzinfo=UTC)),
]
TABLE = "id,title,published\n1,Café wins,2026-04-03\n2,Ferry strike,2026-04-21\n"
RECORDS = [
    {"id": "1", "title": "Café wins", "published": "2026-04-03"},
    {"id": 2, "title": "Ferry strike", "published": 1776729600, "summary": None, "story": "x"},
]
LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="news"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


FORMS = {
    "csv": TABLE,
    "semicolons": TABLE.replace(",", ";"),
    "tabs": TABLE.replace(",", "\t"),
    "spaces after commas": TABLE.replace(",", ", "),
    "bom and crlf": "\ufeff" + TABLE.replace("\n", "\r\n"),
    "accents apart": TABLE.replace("é", "e\u0301"),
    "cr alone": TABLE.replace("\n", "\r"),
    "letter case": TABLE.replace("id,title,published", "ID,Title, PUBLISHED "),
    "blank rows": TABLE.replace("\n", "\n\n,,\n"),
    "title above": f'sep=,\n"News, April",,\n\n{TABLE}',
    "repeated header": TABLE.replace("\n2", "\nid,title,published\n2"),
    "unknown columns": TABLE.replace("\n", ",story,html\n"),
    "ids as floats": TABLE.replace("\n1,", "\n1.0,").replace("\n2,", "\n2.0,"),
    "nulls": TABLE.replace("\n", ",NULL,NA\n").replace("NULL,NA", "source,url", 1),
    "day first": TABLE.replace("2026-04-03", "03/04/2026").replace("2026-04-21", "21/04/2026"),
    "month first": TABLE.replace("2026-04-03", "4/3/2026").replace("2026-04-21", "4/21/2026"),
    "json lines": LINES,
    "json lines, bom and gaps": "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n"),
    "json letter case": LINES.replace('"title"', '"Title"'),
    "json nan": LINES.replace("null", "NaN"),
    "json array": json.dumps(RECORDS, indent=2),
    "json wrapper": json.dumps({"articles": RECORDS}),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_clean_files_result(saved, form):
    assert read_articles(saved(FORMS[form])) == ARTICLES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE.replace("2026-04-21", "05/04/2026"), "line 3: published: '05/04/2026' is ambiguous"),
        (TABLE.replace("Ferry strike", "Ferry, strike"), "line 3: 4 cells under 3 columns"),
        (TABLE.replace("Café", '"Café'), "line 2: a quoted cell does not end"),
        (TABLE.replace("Ferry strike", ""), "line 3: title is missing"),
        (TABLE.replace("\n2,", "\n1.2E+15,"), "line 3: a spreadsheet has rounded id"),
        (TABLE.replace("published", "Title"), "line 1: two columns give title"),
        (TABLE.replace("title", "name"), "line 1: expected a header with the columns id and title"),
        (f"{TABLE}Total,2,\n", "line 4: this looks like a row of totals"),
        (TABLE.encode("cp1252"), "line 2: not UTF-8 text"),
        ('id,title\n1,"Two\nlines"\n,Third\n', "line 4: id is missing"),
        (f'{LINES}\n{{"id": 3,', "line 3: not valid JSON"),
        (f"{LINES}\n7", "line 3: expected a JSON object"),
        (f"[{LINES}", "line 2: the file ends before its array does"),
        ('[\n{"id": 1, "title": "A"},\n{"id": 2, "title": []}]', "line 3: title must be text"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(saved, content, message):
    with pytest.raises(InputError, match=f"news, {message}"):
        read_articles(saved(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [("\n", "it is empty"), (b"PK\x03\x04", "a zip file"), ("<html></html>", "an HTML page")],
)
def test_a_file_of_the_wrong_kind_is_named(saved, content, message):
    with pytest.raises(InputError, match=f"news: {message}"):
        read_file(saved(content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: No such file"):
        read_file(tmp_path / "absent")


@pytest.mark.parametrize(
    "content",
    [
        "id,title\n1," + "x" * (ARTICLE_CHARACTERS + 1),
        json.dumps({"id": 1, "title": "A", "body": "x" * ARTICLE_CHARACTERS}),
        '{"id": 1, "title": "A", "unknown": ' + "[" * NESTING + "]" * NESTING + "}",
        '{"id": ' + "9" * 10_000 + "}",
    ],
    ids=["cell", "article", "nesting", "number"],
)
def test_a_record_past_a_limit_is_refused(saved, content):
    with pytest.raises(LimitError, match="news, line"):
        read_articles(saved(content))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(FILE_BYTES + 1)
    with pytest.raises(LimitError, match="split it"):
        read_file(tmp_path / "huge")


def test_plain_tsv_may_hold_quotation_marks(saved):
    assert read_articles(saved('id\ttitle\n1\t"No," say crews\n'))[0].title == '"No," say crews'


def test_a_log_is_read_under_its_usual_column_names(saved):
    log = "User ID;article_id;Type;Timestamp;Request-Id;Position\n7;1;Shown;2026-04-03;r;2\n7;2;;;;"
    assert read_events(saved(log), NOW) == [
        Event("7", "1", ARTICLES[0].published, EventType.SHOWN, "r", 2),
        Event("7", "2", NOW),
    ]


def test_a_saved_feeds_articles_keep_their_ids_between_polls(saved):
    old = [item("A", link="https://harbour.example/a"), item("B")]
    first = read_articles(saved(rss(*old)))
    second = read_articles(saved(rss(item("C"), *old)))
    assert first == second[1:]
    assert len({article.id for article in second}) == 3


def test_a_json_feed_is_told_from_records(saved):
    feed = {"version": "https://jsonfeed.org/version/1.1", "title": "Tides", "items": RECORDS}
    assert read_file(saved(json.dumps(feed))).title == "Tides"


def test_folders_are_walked_in_name_order_without_hidden_files(tmp_path):
    for name in ("b/2.xml", "b/1.xml", "a.csv", ".DS_Store", ".git/config"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [file.name for file in files_under([tmp_path])] == ["a.csv", "1.xml", "2.xml"]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.text("aé渡 ,;|\t\"'\n\u2028=\\").map(lambda text: f"<{text}>"), min_size=1, max_size=4
    ),
    st.sampled_from(",;\t|"),
)
def test_any_title_survives_a_table_and_json(tmp_path_factory, titles, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("id", "title"), *enumerate(titles)])
    lines = (json.dumps({"id": 1, "title": title}, ensure_ascii=False) for title in titles)
    path = tmp_path_factory.getbasetemp() / "titles"
    for content in (table.getvalue(), "\n".join(lines)):
        path.write_bytes(content.encode())
        assert [article.title for article in read_articles(path)] == titles
