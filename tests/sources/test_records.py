from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mynews.domain.articles import Article
from mynews.errors import InputError
from mynews.sources.records import article_from, event_from

NOW = datetime(2026, 6, 1, tzinfo=UTC)
ARTICLE = {"id": "1", "title": "Ferry strike"}
EVENT = {"user": "ann", "article": "1"}


def test_what_is_given_is_kept_as_given():
    given = {"id": " A/1 ", "title": "<b>A</b> &amp;", "category": "Sport/Tennis", "url": "/a/1"}
    extra = {"extra": {"rank": [1, 2.5, None, True], "é": {}}}
    assert article_from(given | extra) == Article(**given, **extra)


def test_no_one_can_supply_html_or_a_story():
    assert article_from(ARTICLE | {"html": "<script>", "story": "s"}) == Article(
        "1", "Ferry strike"
    )


def test_a_script_is_not_kept_as_an_address():
    assert article_from(ARTICLE | {"url": " Java\tScript:go()", "image": "data:,"}).url == ""


def test_what_postgresql_refuses_never_gets_through():
    article = article_from({"id": 1.0, "title": "A\0\ud83d", "extra": {"\0k": ["\udc00"]}})
    assert (article.id, article.title, article.extra) == ("1", "A\ufffd", {"k": ["\ufffd"]})


def test_a_blank_title_is_made_from_the_text():
    assert (
        article_from({"id": 1, "title": "", "body": "Crews walk out."}).title == "Crews walk out."
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"id": None}, "id is missing"),
        ({"id": True}, "id must be text"),
        ({"id": 1e17}, "id must be text"),
        ({"id": "a\0"}, "id holds a NUL"),
        ({"id": "x" * 257}, "id is over the limit of 256"),
        ({"url": "harbour.example/a"}, "url must start with http"),
        ({"url": "/\\other.example"}, "url must start with http"),
        ({"published": "soon"}, "published: 'soon' is not a clear date"),
        ({"extra": [1]}, "extra must be a JSON object"),
    ],
)
def test_a_bad_article_names_its_field(fields, message):
    with pytest.raises(InputError, match=message):
        article_from(ARTICLE | fields)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"user": " "}, "user is missing"),
        ({"type": "click"}, "type must be one of read, shown, star, like, dislike, not 'click'"),
        ({"position": -1}, "position must be a whole number"),
        ({"position": "1.000"}, "position must be a whole number"),
        ({"position": 2**40}, "position must be a whole number"),
        ({"at": "0001-01-01T00:00:00+01:00"}, "at: "),
    ],
)
def test_a_bad_event_names_its_field(fields, message):
    with pytest.raises(InputError, match=message):
        event_from(EVENT | fields, NOW)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1/:{\0\ud800 "),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("a\0"), inner, max_size=2),
    max_leaves=4,
)
FIELDS = ["id", "title", "body", "url", "published", "extra", "user", "type", "at", "position"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.dictionaries(st.sampled_from(FIELDS), values, max_size=2))
def test_any_json_gives_a_storable_record_or_a_message(fields):
    for build in (lambda: article_from(ARTICLE | fields), lambda: event_from(EVENT | fields, NOW)):
        try:
            shown = repr(build())
        except InputError:
            continue
        assert "\\x00" not in shown
        assert "\\ud800" not in shown
