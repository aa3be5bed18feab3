import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from mynews.errors import InputError
from mynews.limits import ARTICLE_CHARACTERS
from mynews.sources.feeds import parse_feed
from tests.support.feeds import atom, entry, item, rss

LINK = "https://harbour.example/ferry"
MORNING = datetime(2026, 4, 21, 9, 30, tzinfo=UTC)

RDF = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="NAMESPACE"
  xmlns:d="http://purl.org/dc/elements/1.1/"><channel><title>Harbour Times</title></channel>
  <image><title>Logo</title></image><item><title>Ferry strike</title><link>{LINK}</link>
  <description>Crews walk out.</description><d:date>2026-04-21T09:30Z</d:date></item></rdf:RDF>"""
ATOM_03 = f"""<feed version="0.3" xmlns="http://purl.org/atom/ns#"><title>Harbour Times</title>
  <entry><title>Ferry strike</title><link rel="alternate" type="text/html" href="{LINK}"/>
  <content type="text/html" mode="escaped">&lt;p&gt;Crews walk out.</content>
  <issued>2026-04-21T09:30:00Z</issued></entry></feed>"""
JSON_ITEM = {"id": 1, "title": "Ferry strike", "url": LINK, "content_text": "Crews walk out."}
JSON_FEED = {"title": "Harbour Times", "items": [JSON_ITEM | {"date_published": str(MORNING)}]}
RSS_ITEM = {"title": "Ferry strike", "link": LINK, "description": "Crews walk out."}
RSS_IN_JSON = {"title": "Harbour Times", "item": [RSS_ITEM | {"pubDate": str(MORNING)}]}
FIELDS = {"link": LINK, "summary": "Crews walk out.", "published": MORNING}


def article(feed, url=""):
    (only,) = parse_feed(feed, url).entries
    return only.article


def keys(*items):
    return [(each.key, each.link) for each in parse_feed(rss(*items)).entries]


@pytest.mark.parametrize(
    "feed",
    [
        pytest.param(rss(item("Ferry strike", **FIELDS)), id="RSS 2.0"),
        pytest.param(RDF.replace("NAMESPACE", "http://purl.org/rss/1.0/").encode(), id="RSS 1.0"),
        pytest.param(RDF.replace("NAMESPACE", "http://my.netscape.com/rdf/").encode(), id="0.90"),
        pytest.param(atom(entry("Ferry strike", **FIELDS)), id="Atom 1.0"),
        pytest.param(ATOM_03.encode(), id="Atom 0.3"),
        pytest.param(json.dumps(JSON_FEED).encode(), id="JSON Feed"),
        pytest.param(json.dumps({"rss": {"channel": RSS_IN_JSON}}).encode(), id="RSS in JSON"),
    ],
)
def test_every_format_gives_the_same_article(feed):
    found = article(feed)
    assert (found.title, found.summary, found.body) == ("Ferry strike", "Crews walk out.", "")
    assert (found.url, found.source, found.published) == (LINK, "Harbour Times", MORNING)


def test_an_edit_keeps_the_key_or_else_the_link():
    ((key, link),) = keys(item("Strike", guid="1", link=LINK, published=MORNING))
    assert keys(item("Strike ends", guid="1", link=f"{LINK}-ends"))[0][0] == key
    assert keys(item("Strike ends", guid="2", link=f"{LINK}?utm_source=rss"))[0][1] == link
    assert keys(item("Strike", link=LINK)) == keys(item("Strike ends", link=LINK))


def test_items_that_share_a_guid_are_told_apart_by_link():
    found = keys(*(item(f"Day {n}", guid="same", link=f"{LINK}/{n}") for n in range(3)))
    assert found == [(f"{LINK}/{n}",) * 2 for n in range(3)]


@pytest.mark.parametrize("guid", ["", "same"])
def test_items_that_share_a_link_are_all_kept_and_keep_their_keys(guid):
    items = [item("Tides", guid=guid, link=LINK, summary=f"High at {n}") for n in range(3)]
    found = keys(*items)
    assert len({key for key, _ in found}) == 3
    assert {link for _, link in found} == {""}
    assert keys(item("New", guid=guid, link=LINK), *items[:2])[1:] == found[:2]


def test_a_link_to_the_front_page_identifies_nothing():
    assert keys(item("Monday", link="https://harbour.example"))[0][1] == ""


def test_an_item_listed_twice_is_one_entry_with_its_usual_key():
    twice = item("Strike", guid="1", link=LINK)
    assert keys(twice, twice, "<item><title/></item>") == [("1", LINK)]


def test_without_id_link_or_date_the_key_is_the_same_in_every_poll():
    bare = item("Strike", published="one day")
    assert keys(bare) == keys(item("Newer"), bare)[1:]
    assert article(rss(bare)).published is None


def test_a_huge_guid_gives_a_key_that_can_be_indexed():
    assert len(keys(item("Strike", guid="x" * 10_000))[0][0]) < 100


@pytest.mark.parametrize(
    ("date", "expected"),
    [("2020/1/10 14:03:00", "2020-01-10T14:03"), ("21 Apr 2026 10:30:00 BST", "2026-04-21T09:30")],
)
def test_dates_that_other_parsers_misread(date, expected):
    assert article(rss(item("A", published=date))).published.isoformat().startswith(expected)


def test_the_date_of_an_edit_counts_only_if_there_is_no_other():
    edited = "<updated>2026-05-01T00:00:00Z</updated>"
    assert article(atom(entry("A", published=MORNING, raw=edited))).published == MORNING
    assert article(atom(entry("A", raw=edited))).published.month == 5


def test_a_related_link_is_not_the_article():
    related = '<link rel="related" href="https://other.example/"/>'
    assert article(atom(entry("A", raw=f'{related}<link href="{LINK}"/>'))).url == LINK
    assert article(atom(entry("A", raw=related))).url == ""


def test_a_guid_is_the_link_unless_it_says_otherwise():
    assert article(rss(item("A", guid=LINK))).url == LINK
    assert article(rss(item("A", raw=f'<guid isPermaLink="false">{LINK}</guid>'))).url == ""


def test_relative_links_follow_xml_base_and_then_the_feeds_address():
    feed = atom(entry("A", link="a", raw='<content type="html">&lt;img src="b.png"></content>'))
    found = article(feed, "https://ann:pw@feeds.example/news/all?token=x")
    assert (found.url, found.image) == tuple(
        f"https://feeds.example/news/{n}" for n in ("a", "b.png")
    )
    based = feed.replace(b"<entry>", b'<entry xml:base="/2026/">')
    assert article(based, "https://feeds.example/all").url == "https://feeds.example/2026/a"


def test_a_link_that_is_not_on_the_web_is_dropped():
    assert article(rss(item("A", link="javascript:go()")), LINK).url == ""


@pytest.mark.parametrize(
    ("given", "clean"),
    [
        ("Fish &amp; chips &#8211; &amp;#8220;hot&amp;#8221;", "Fish & chips – “hot”"),
        ("The <video> and <b> tags", "The <video> and <b> tags"),
        ("Use &lt;b&gt;bold&lt;/b&gt;", "Use <b>bold</b>"),
        ("<b>Ferry</b> <span class='x'>strike</span><br>", "Ferry strike"),
        ("\n  R&D &notes;\t 1 < 2 ", "R&D &notes; 1 < 2"),
        ("<![CDATA[Ferry]]>", "Ferry"),
        ("Cafe\u0301", "Café"),
    ],
)
def test_titles_are_plain_text(given, clean):
    assert article(rss(item(given))).title == clean


def test_atom_text_stays_text_and_xhtml_is_markup():
    text = '<title type="text">&lt;b>A&lt;/b></title><summary type="text">1 &lt;i> 2</summary>'
    xhtml = (
        '<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>B</p></div></content>'
    )
    found = article(atom(entry(raw=text + xhtml)))
    assert (found.title, found.summary, found.html) == (
        "<b>A</b>",
        "1 <i> 2",
        "<div><p>B</p></div>",
    )


@pytest.mark.parametrize(
    ("summary", "text"),
    [("If a<b then c &amp; d.", "If a<b then c & d."), ("&lt;p&gt;Twice&lt;/p&gt;", "Twice")],
)
def test_a_summary_that_is_not_quite_html_loses_no_words(summary, text):
    assert article(rss(item("A", summary=summary))).summary == text


def test_a_post_without_a_title_gets_its_first_sentence():
    post = item(summary="<p>The ferry is running again today. Hooray for that.</p>")
    assert article(rss(post)).title == "The ferry is running again today."


@pytest.mark.parametrize(
    "ending",
    [
        ' <a href="/a">Continue reading...</a>',
        ' <a href="/a">Read more »</a>',
        "<p>The post Strike appeared first on Harbour Times.</p>",
    ],
)
def test_the_lead_has_no_boilerplate(ending):
    summary = f"<h3>Strike</h3>Crews walk out.{ending}"
    assert article(rss(item("Strike", summary=summary))).summary == "Crews walk out."


def test_a_sentence_about_reading_is_not_boilerplate():
    assert article(rss(item("A", summary="Pupils read more."))).summary == "Pupils read more."


def test_a_long_text_gives_a_lead_of_whole_sentences_and_a_body():
    paragraph = "Crews walked out on Monday. " * 30
    found = article(rss(item("A", summary=f"<p>{paragraph}</p><p>The end.</p>")))
    assert 250 < len(found.summary) <= 500
    assert found.summary.endswith("Monday.")
    assert found.body == f"{paragraph.strip()}\n\nThe end."


def test_summary_content_image_and_tags_each_find_their_field():
    raw = (
        "<content:encoded><![CDATA[<p>All of it.</p><script>go()</script>]]></content:encoded>"
        '<media:content url="/a.mp4" type="video/mp4"/><media:thumbnail url="/s.jpg" width="90"/>'
        '<media:group><media:content url="/l.jpg" width="900"/></media:group>'
        "<category>Transport</category><category>Transport</category><category>Work</category>"
    )
    found = article(rss(item("A", summary="In brief.", raw=raw)), LINK)
    assert (found.summary, found.body, found.html) == (
        "In brief.",
        "All of it.",
        "<p>All of it.</p>",
    )
    assert (found.image, found.tags) == ("https://harbour.example/l.jpg", ("Transport", "Work"))


@pytest.mark.parametrize(
    ("title", "source"),
    [("Harbour Times - Latest News", "Harbour Times"), ("News", "News"), ("", "harbour.example")],
)
def test_the_source_is_the_feeds_name(title, source):
    assert article(rss(item("A"), title=title)).source == source


def test_an_outsize_article_says_so_and_blocks_no_other():
    feed = rss(item("Long", summary="word " * (ARTICLE_CHARACTERS // 4)), item("Short"))
    long, short = (each.article for each in parse_feed(feed).entries)
    assert "longer than the limit of 1,000,000 characters" in long.html
    assert len(long.body) < 2000
    assert short.title == "Short"


def test_json_feed_text_is_storable_whatever_its_shape():
    items = [
        {"title": "A\0\ud83d", "tags": [1, None], "url": {}},
        None,
        {"content_html": "\ud83dB"},
    ]
    entries = parse_feed(json.dumps({"items": items}).encode()).entries
    assert [each.article.title for each in entries] == ["A\ufffd", "\ufffdB"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            b"<!DOCTYPE html><html><head><title>Down &amp; out</title><body><hr>",
            "HTML.*'Down & out'",
        ),
        (b"<h1>502 Bad Gateway</h1><p>Try later", "HTML.*'502 Bad Gateway'"),
        (b"Too many requests", "not XML: it starts 'Too many requests'"),
        (b" \n", "empty"),
        (b"<opml><body/></opml>", "feeds import"),
        (b"<urlset/>", "starts with <urlset>"),
        (b'{"error": "no"}', "not a JSON Feed"),
        (b'{"items": [\n{', "line 2: not valid JSON"),
    ],
)
def test_what_is_no_feed_gets_a_message_that_says_what_it_is(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_feed(data)


def test_reading_records_imports_no_feed_parser_or_client():
    code = "import sys, mynews.sources.files; print({'lxml', 'nh3', 'aiohttp'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
