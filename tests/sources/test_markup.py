from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from mynews.errors import LimitError
from mynews.sources.markup import TAGS, plain_text, sanitise
from mynews.sources.markup import sanitiser as module

BASE = "https://harbour.example/news/today"
ATTRIBUTES = ["a%d ", "a%d/", 'a%d=""', "a%d='>' "]


@pytest.mark.parametrize(
    "extra",
    [
        "<script>go()</script>",
        "<style>p { color: red }</style>",
        '<iframe src="https://ads.example/" height="0">Advert</iframe>',
        '<noscript><img src="https://ads.example/a.gif"></noscript>',
        '<svg onload="go()"><text>Hi</text></svg>',
        '<img src="https://ads.example/a.gif" width="1" height="1">',
        "<IMG SRC=https://ads.example/a.gif STYLE='display:none'>",
        '<img src="https://feeds.feedburner.com/~r/harbour/~4/abc">',
        '<img src="data:image/gif;base64,R0lGOD">',
    ],
)
def test_what_runs_or_tracks_is_removed(extra):
    assert sanitise(f'<p onclick="go()" style="x:y">Ferry</p>{extra}', BASE) == "<p>Ferry</p>"


def test_links_are_absolute_and_tell_the_publisher_nothing():
    assert sanitise('<a href="../b?x=1&y=2" target="_top">b</a>', BASE) == (
        '<a href="https://harbour.example/b?x=1&amp;y=2" rel="noopener noreferrer">b</a>'
    )


@pytest.mark.parametrize("link", ["javascript:go()", " jav&#9;ascript:go()", "file:///a", "/a"])
def test_a_link_that_is_not_on_the_web_loses_its_address(link):
    assert "href" not in sanitise(f'<a href="{link}">b</a>')


def test_a_lazy_image_gets_its_real_address():
    image = html.fromstring(sanitise('<img src="wait.gif" data-src="/quay.jpg" alt="A > B">', BASE))
    assert (image.get("src"), image.get("alt")) == ("https://harbour.example/quay.jpg", "A > B")


def test_plain_text_keeps_words_apart_and_text_as_text():
    markup = '<h1>A</h1>B<br>C<table><tr><td>1<td>2</table><a title="x>y">1 &lt; 2 &amp;lt;</a>'
    assert plain_text(markup) == "A\n\nB\n\nC\n\n1 2\n\n1 < 2 &lt;"


def test_a_long_article_is_cleaned_like_a_short_one():
    paragraph = '<p>Caffè <a href="/a">&lt;b&gt;</a><script>go()</script></p>'
    assert sanitise(paragraph * 2000, BASE) == sanitise(paragraph, BASE) * 2000


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 50_000,
        "<br>" * 200_000,
        *("<a " + "".join(form % n for n in range(20_000)) + ">" for form in ATTRIBUTES),
    ],
    ids=["deep", "many tags", *ATTRIBUTES],
)
def test_html_that_would_take_minutes_is_refused(markup):
    with pytest.raises(LimitError):
        sanitise(markup)


@pytest.fixture
def given_to_sanitiser(monkeypatch):
    """The trees of what the sanitiser is given, whose repairs take quadratic time."""
    trees, cleaner = [], module._cleaner("", True)

    def clean(text):
        trees.append(html.fromstring(text))
        return cleaner.clean(text)

    monkeypatch.setattr(module, "_cleaner", lambda *_: SimpleNamespace(clean=clean))
    return trees


@pytest.mark.parametrize(
    "stray", ["<br>", "<b>x</b>", "x<!-- -->", "<tr><td>a</td>x</tr>", "<div><td>x</td></div>"]
)
def test_stray_markup_leaves_a_long_table_before_it_is_sanitised(given_to_sanitiser, stray):
    cleaned = sanitise(f"<table>{stray * 5000}<tr><td>Cell</td></tr></table>")
    [tree] = given_to_sanitiser
    assert not tree.xpath("//table/*[not(self::tr)] | //tr/*[not(self::td)]")
    assert not tree.xpath("(//table | //tr)/text() | //td[not(parent::tr)]")
    assert cleaned.count("x") == stray.count("x") * 5000
    assert cleaned.endswith("<tr><td>Cell</td></tr></tbody></table>")


def test_a_long_table_is_repaired_like_a_short_one():
    table = "<table>a<caption>b</caption><tr>c<td>d</td><b>e</b>f<th>g</th></tr>h</table>"
    assert sanitise(table * 1000) == sanitise(table) * 1000


def test_a_link_left_open_is_not_copied_into_every_later_paragraph():
    markup = f'<p><a title="{"x" * 5000}"><span>' + "<p>Ferry</p>" * 2000
    cleaned = sanitise(markup)
    assert cleaned.count("Ferry") == 2000
    assert len(cleaned) < 2 * len(markup)


def test_a_long_text_reaches_the_sanitiser_in_short_runs(given_to_sanitiser):
    text = "Q&amp;A " * 20_000
    assert sanitise(f'<p title="{text}">{text}<br>{text}</p>') == f"<p>{text}<br>{text}</p>"
    [tree] = given_to_sanitiser
    assert max(map(len, tree.xpath("//text() | //@*"))) <= 10_000


def test_nesting_cannot_hide_where_two_parsers_disagree():
    assert sanitise("<p>Ferry</p><svg><style>" + "<div>" * 5000) == "<p>Ferry</p>"


def test_a_long_article_goes_on_after_a_stray_end_of_page():
    assert sanitise("<p>Ferry</p></body></html>" * 2000) == "<p>Ferry</p>" * 2000


PIECES = [
    *"<>\"'/= \0",
    *("<img ", "<a ", "<script>", "</script>", "<svg>", "<math>", "<!--", "-->", "<noscript>"),
    *("src=", "href=", "alt=", "onerror=", "javascript:go()", "/path", "&lt;", "&#0;", "\ud800"),
]
TABLE_PIECES = ["<table>", "</table>", "<tr>", "<td>", "<caption>", "<b>", "<o:p>", "&#1;", "x"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_markup_survives_that_could_run(markup):
    for element in html.fragment_fromstring(sanitise(markup, BASE), create_parent="div").iter():
        assert element.tag in TAGS | {"math"}
        assert set(element.attrib) <= {"href", "src", "alt", "rel", "loading"}
        assert element.get("href", element.get("src", "http")).startswith("http")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, *TABLE_PIECES]), max_size=30).map("".join))
def test_any_long_markup_is_cleaned_and_keeps_its_start(markup):
    cleaned = sanitise(f"<p>{'Ferry ' * 20_000}</p>{markup}")
    assert cleaned.count("Ferry") == 20_000
    assert {each.tag for each in html.fragment_fromstring(cleaned, "div").iter()} <= TAGS | {"math"}
