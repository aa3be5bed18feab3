import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from mynews.domain.feeds import Outline
from mynews.errors import InputError
from mynews.sources.opml import parse_opml, write_opml
from tests.support.feeds import rss

A, B = "https://a.example/feed", "https://b.example/feed"


def opml(*lines):
    return "\n".join(["<opml><body>", *lines, "</body></opml>"]).encode()


def test_nested_folders_become_a_path():
    feeds = parse_opml(
        opml(
            '<outline text="News"><outline title="Local">',
            f'<outline text="A" xmlUrl="{A}" htmlUrl="https://a.example/"/>',
            "</outline></outline>",
            f'<outline text="B" xmlUrl="{B}" category="/Sport,/Other"/><outline text="Empty"/>',
        )
    )
    assert feeds.feeds == [
        Outline(A, "A", "News/Local", "https://a.example/"),
        Outline(B, "B", "Sport"),
        Outline(B, "B", "Other"),
    ]
    assert feeds.problems == []


@pytest.mark.parametrize(
    ("line", "title"),
    [
        (f'<outline text="Q&A" xmlUrl="{A}"/>', "Q&A"),
        (f'<outline text="The "best" of <b>" xmlUrl="{A}"/>', 'The "best" of <b>'),
        (f'<outline text="A" description="By <a href="x" rel="y">us</a>." xmlUrl="{A}"/>', "A"),
        (f"<OUTLINE TEXT='Ann's' XMLURL={A} />", "Ann's"),
        (f'<outline text="A" xmlUrl=" feed:{A} ">', "A"),
    ],
)
def test_an_ill_formed_line_loses_no_feed(line, title):
    feeds = parse_opml(opml(line, f'<outline text="B" xmlUrl="{B}"/>')).feeds
    assert feeds == [Outline(A, title), Outline(B, "B")]


def test_each_unusable_line_is_reported_without_its_secrets():
    outlines = parse_opml(
        opml(
            '<outline text="Q&A" type="rss"/>',
            f'<outline xmlUrl="{A}"/>',
            '<outline text="Old" xmlUrl="ftp://ann:pw@b.example/"/>',
        )
    )
    assert outlines.feeds == [Outline(A)]
    assert outlines.problems == [
        "line 2: 'Q&A' has no feed address (xmlUrl)",
        "line 4: 'Old' has 'ftp://***@b.example/', which is not an http(s) address",
    ]


def test_a_file_cut_short_says_so():
    whole = opml(f'<outline xmlUrl="{A}"/>', f'<outline xmlUrl="{B}"/>')
    outlines = parse_opml(whole[: whole.index(b"b.example")])
    assert outlines.feeds == [Outline(A)]
    assert outlines.problems == [
        "after line 2: an outline is too damaged to read",
        "the file ends before </opml>, so feeds may be missing",
    ]


def test_a_feed_listed_twice_is_one_and_keeps_its_folder():
    line = f'<outline xmlUrl="{A}"/>'
    assert parse_opml(opml(line, f'<outline text="News">{line}</outline>')).feeds == [
        Outline(A, folder="News")
    ]


def test_a_feed_is_not_opml():
    with pytest.raises(InputError, match="not OPML"):
        parse_opml(rss())


def test_control_characters_do_not_break_an_export():
    exported = etree.fromstring(write_opml([Outline(A, "A\0\x1b\ud800B")]))
    assert exported.find(".//outline").get("text") == "AB"


names = st.lists(st.sampled_from([*"aé渡<>&\"'/", "&amp;", "]]>", "a b"]), max_size=6).map("".join)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(names, names), max_size=5))
def test_an_export_reads_back_the_same(labels):
    outlines = [Outline(f"{A}?n={n}&amp;x", *label, B) for n, label in enumerate(labels)]
    read = parse_opml(write_opml(outlines))
    assert (set(read.feeds), read.problems) == (set(outlines), [])
