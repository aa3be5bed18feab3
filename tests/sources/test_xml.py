import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from mynews.errors import InputError, LimitError
from mynews.limits import FEED_BYTES, NESTING
from mynews.sources.feeds import parse_feed
from mynews.sources.xml.repairs import repair
from tests.support.feeds import FeedServer, item, rss

JSON_FEED = """{"version": "https://jsonfeed.org/version/1.1",
    "items": [{"id": "1", "title": "Caffè"}, {"id": "2", "title": "It#s over"}]}"""


def titles(data, content_type=""):
    return [entry.article.title for entry in parse_feed(data, "", content_type).entries]


def declared(charset, title):
    declaration = f'<?xml version="1.0" encoding="{charset}"?>' if charset else ""
    return f"{declaration}<rss><channel><item><title>{title}</title></item></channel></rss>"


@pytest.mark.parametrize(
    ("label", "codec", "title"),
    [
        ("windows-1251", "cp1251", "Паром"),
        ("ISO-8859-1", "cp1252", "“Café”"),
        ("Shift_JIS", "cp932", "フェリー①"),
        ("gb2312", "gb18030", "渡轮镕"),
        ("utf-16", "utf-16", "Café"),
        ("utf-8", "utf-8-sig", "Café"),
        ("", "latin-1", "Café"),
        ("", "cp1251", "Паромная переправа закрыта из-за шторма"),
        ("utf-16", "utf-16-le", "Café"),
        ("zlib", "utf-8", "Café"),
    ],
)
def test_legacy_encodings_are_read(label, codec, title):
    assert titles(declared(label, title).encode(codec)) == [title]


@pytest.mark.parametrize(
    ("header", "label", "codec"),
    [
        ("koi8-r", "", "koi8-r"),
        ("koi8-r", "windows-1251", "koi8-r"),
        ("utf-8", "windows-1251", "utf-8"),
        ("", "windows-1251", "cp1251"),
    ],
)
def test_the_header_outranks_the_declaration(header, label, codec):
    assert titles(declared(label, "Паром").encode(codec), f"text/xml; charset={header}") == [
        "Паром"
    ]


@pytest.mark.parametrize(
    ("codec", "content_type"),
    [("utf-8-sig", ""), ("utf-16", ""), ("cp1252", "application/json; charset=iso-8859-1")],
)
def test_a_json_feed_follows_its_byte_order_mark_or_header(codec, content_type):
    assert titles(JSON_FEED.encode(codec), content_type) == ["Caffè", "It#s over"]


def test_one_illegal_byte_spoils_nothing_else_in_a_json_feed():
    assert titles(JSON_FEED.encode().replace(b"#", b"\x92")) == ["Caffè", "It\ufffds over"]


def test_one_illegal_byte_spoils_nothing_else():
    feed = rss(item("Caffè"), item("It#s over")).replace(b"#", b"\x92")
    assert titles(feed) == ["Caffè", "It\ufffds over"]


@pytest.mark.parametrize(
    ("broken", "title"),
    [
        ("<item><title>Q&A with AT&T</title></item>", "Q&A with AT&T"),
        ("<item><title>Caf&eacute;&nbsp;&#146;26</title></item>", "Café ’26"),
        ("<item><title>1 < 2\x0b&#11;&#0;</title></item>", "1 < 2\ufffd"),
        ("<item><title>The <video> tag</title></item>", "The <video> tag"),
        ("<item><title>Open</title>", "Open"),
        ("<item><title>Open<link>https://harbour.example/a</link></item>", "Open"),
        ("<item><Title>Case</title></item>", "Case"),
        ("<item><title><![CDATA[Open</item>", "Open"),
        ("<item><title>Note</title><!-- open</item>", "Note"),
        ("<item><title>Prefix</title><dc:creator>Ann</dc:creator></item>", "Prefix"),
        ("<item><title>Raw</title><description><p>A<br><p>B</i></description></item>", "Raw"),
        ('<item><title>Raw</title><description><a href="x>A</description></item>', "Raw"),
    ],
)
def test_a_fault_in_one_item_loses_no_item(broken, title):
    after = item("After", raw='<enclosure url="https://harbour.example/a.mp3"/>')
    assert titles(rss(item("Before"), broken, after)) == ["Before", title, "After"]


def test_stray_output_around_a_feed_is_ignored():
    feed = b"\n<br /><b>Warning</b>: on line 3<br />\n" + rss(item("Ferry")) + b"<script></script>x"
    assert titles(feed) == ["Ferry"]


def test_a_feed_cut_short_keeps_what_arrived_but_no_half_address():
    feed = rss(item("One"), item("Two", link="https://harbour.example/two"))
    entries = parse_feed(feed[: feed.index(b"wo</link>")]).entries
    assert [(entry.article.title, entry.link) for entry in entries] == [("One", ""), ("Two", "")]


def test_entities_read_no_file_and_fetch_nothing(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hidden")
    with FeedServer() as server:
        doctype = (
            f'<!DOCTYPE rss SYSTEM "{server.url("/dtd")}" [<!ENTITY a SYSTEM "{secret.as_uri()}">'
            f'<!ENTITY b SYSTEM "{server.url("/b")}">]>'
        )
        assert titles((doctype + declared("", "&a; &b; &eacute;")).encode()) == ["&a; &b; é"]
        assert server.requests == []


def test_a_small_entity_is_expanded():
    doctype = '<!DOCTYPE rss [<!ENTITY name "Harbour">]>'
    assert titles((doctype + declared("", "&name; news")).encode()) == ["Harbour news"]


def namespace(number):
    return f'xmlns:n{number}="urn:{number}"'


def test_each_item_may_declare_a_namespace_of_its_own():
    items = (item(f"Note {n}", raw=f"<extra {namespace(n)}/>") for n in range(300))
    assert len(titles(rss(*items))) == 300


def laughs():
    entities = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(10))
    return f'<!DOCTYPE rss [<!ENTITY a0 "ha">{entities}]>{declared("", "&a10;")}'.encode()


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (laughs, "entities expand"),
        (lambda: b" " * (FEED_BYTES + 1), "32 MB"),
        (lambda: rss("<a>" * NESTING + "</a>" * NESTING), "nested deeper"),
        (lambda: rss("<a>" * 100_000), "nested deeper"),
        (lambda: rss("<a/>" * 1_000_000), "1,000,000 tags"),
        (lambda: rss(f"<a {' '.join(map(namespace, range(201)))}/>"), "200 namespaces"),
        (lambda: rss("<item/>" * 20_001), "20,000 items"),
        (lambda: b"[" * 100_000, "nested deeper"),
    ],
)
def test_a_feed_past_a_limit_is_refused(build, cause):
    with pytest.raises(LimitError, match=cause):
        parse_feed(build())


PIECES = [
    *"<>&\"'/= \n\0x",
    *(
        "<a",
        "</a>",
        "<item>",
        "</item>",
        "<title>",
        "</title>",
        "<link>",
        " b=",
        "<![CDATA[",
        "]]>",
    ),
    *("<!--", "-->", "<?", "<!DOCTYPE ", "&amp;", "&#1;", "&#xD800;", "&nbsp;", "\ufffe"),
]
soup = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(soup)
def test_repaired_text_is_always_well_formed(text):
    assert etree.fromstring(f"<root>{repair(text)}</root>").tag == "root"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, 400), st.integers(0, 20), soup)
def test_a_damaged_feed_gives_storable_entries_or_a_message(start, length, damage):
    feed = rss(*(item(f"Item {n}", guid=str(n), summary="<p>Text</p>") for n in range(3)))
    try:
        entries = parse_feed(feed[:start] + damage.encode() + feed[start + length :]).entries
    except InputError:
        return
    assert len({entry.key for entry in entries}) == len(entries)
    assert all(entry.article.title and "\\x00" not in repr(entry) for entry in entries)
