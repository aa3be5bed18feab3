from datetime import UTC, datetime

import pytest

from mynews.errors import InputError
from mynews.sources.collections import is_collection, read_collection
from tests.support.newswire import NEWSML, SGML, stories, write_jsonl


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_sgml_gives_text_time_and_topics(tmp_path, newline):
    (tmp_path / "reut2-000.sgm").write_text(SGML, newline=newline)
    (tmp_path / "README.txt").write_text("About the collection")
    wheat, undivided = read_collection(tmp_path)
    assert (wheat.id, wheat.title) == ("reuters-00001", "MILLCO <MLC> BUYS WHEAT")
    assert wheat.body == "Millco bought wheat from farmers."
    assert wheat.tags == ("grain", "wheat")
    assert wheat.published == datetime(1987, 3, 2, 9, 5, 1, tzinfo=UTC)
    assert (undivided.title, undivided.published) == ("Tanker rates steady", None)


def test_a_cut_sgml_file_names_the_broken_story(tmp_path):
    (tmp_path / "cut.sgm").write_text(SGML[:-30])
    with pytest.raises(InputError, match=r"cut\.sgm, line 13: .*</REUTERS>"):
        read_collection(tmp_path)


def test_rcv1_gives_its_topic_codes_and_no_others(tmp_path):
    (tmp_path / "19960820").mkdir()
    (tmp_path / "19960820" / "2286newsML.xml").write_text(NEWSML, encoding="latin-1")
    (article,) = read_collection(tmp_path)
    assert (article.id, article.title) == ("2286", "Café shares rise.")
    assert article.body == "Shares rose.\n\nBonds & bills fell."
    assert article.tags == ("M11", "MCAT")
    assert article.published == datetime(1996, 8, 20, tzinfo=UTC)


def test_json_lines_are_a_collection_only_with_topics(tmp_path):
    labelled = write_jsonl(tmp_path / "labelled.jsonl", stories(oil=1))
    plain = tmp_path / "plain.jsonl"
    plain.write_text('{"id": "1", "title": "Hot topics"}')
    assert is_collection(labelled)
    assert not is_collection(plain)
    assert [article.tags for article in read_collection(tmp_path)] == [("oil",)]
    with pytest.raises(InputError, match="articles with topics"):
        read_collection(plain)


def test_topics_that_are_no_array_are_refused_by_line(tmp_path):
    (tmp_path / "a.jsonl").write_text('\n{"id": "1", "title": "Oil", "topics": "oil, gas"}')
    with pytest.raises(InputError, match="line 2: topics must be an array"):
        read_collection(tmp_path)
