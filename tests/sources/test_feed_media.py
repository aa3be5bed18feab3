"""An item's files, authors, comments, address and date, in each way that feeds write them."""

import json
from datetime import UTC, datetime

import pytest

from mynews.domain.articles import Media
from mynews.errors import InputError
from mynews.limits import ARTICLE_MEDIA
from mynews.sources.feeds import parse_feed
from mynews.sources.records import article_from
from tests.support.feeds import atom, entry, item, rss

SITE = "https://harbour.example"
EPISODE = Media(f"{SITE}/7.mp3", "audio/mpeg")
ITUNES = 'xmlns:it="http://www.itunes.com/dtds/podcast-1.0.dtd"'
DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


def article(feed):
    [only] = parse_feed(feed, f"{SITE}/feeds/all.xml").entries
    return only.article


def in_rss(raw="", **fields):
    return article(rss(item("Tides", raw=raw, **fields)))


def in_atom(raw="", **fields):
    return article(atom(entry("Tides", raw=raw, **fields)))


def in_json(feed=None, **fields):
    return article(json.dumps({"items": [{"title": "Tides"} | fields]} | (feed or {})).encode())


def test_an_episode_arrives_from_every_format():
    found = [
        in_rss('<enclosure url="/7.mp3" type="audio/mpeg"/><media:content url="/7.mp3"/>'),
        in_rss('<enclosure url="/7.mp3" type="application/octet-stream"/>'),
        in_rss('<media:content url="/7.mp3" medium="audio"/>'),
        in_rss(summary='<audio src="/7.mp3"></audio>'),
        in_atom('<link rel="enclosure" href="/7.mp3" type="audio/mpeg"/>'),
        in_json(attachments=[{"url": "/7.mp3", "mime_type": "audio/mpeg"}, {"url": "data:,"}, 3]),
    ]
    assert [each.media for each in found] == [(EPISODE,)] * 6


def test_each_picture_arrives_once_in_its_largest_size_with_its_caption():
    found = in_rss(
        """<media:group><media:description>Low water</media:description>
        <media:content url="/low-s.jpg" width="90"/><media:content url="/low.jpg" width="900"/>
        </media:group><media:content url="/high.jpg?w=90" width="90"/>
        <media:content url="/high.jpg?w=600" width="600"><media:title>High water</media:title>
        </media:content><media:thumbnail url="/thumb.jpg" width="50"/>
        <media:content url="https://0.gravatar.com/avatar/1" medium="image"/>
        <media:content url="/v/1" type="application/x-shockwave-flash"/>"""
    )
    assert found.image == f"{SITE}/low.jpg"
    assert found.media == (
        Media(f"{SITE}/low.jpg", "image/jpeg", "Low water"),
        Media(f"{SITE}/high.jpg?w=600", "image/jpeg", "High water"),
    )


def test_files_past_the_limit_are_left_out_and_the_item_is_kept():
    found = in_rss("".join(f'<enclosure url="/{n}.mp3"/>' for n in range(3 * ARTICLE_MEDIA)))
    assert len(found.media) == ARTICLE_MEDIA


@pytest.mark.parametrize("description", ["", "Neaps…", "With Ann."])
def test_a_podcasts_notes_arrive_once_beside_any_description(description):
    notes = "Neaps and springs, and why they differ."
    found = in_rss(f"<it:summary {ITUNES}>{notes}</it:summary>", summary=description)
    assert notes in found.html
    assert found.html.count("Neaps") == 1
    assert description.removesuffix("…") in found.html


def test_authors_arrive_as_names():
    both = f"<dc:creator {DC}>Ann Lee</dc:creator><dc:creator {DC}>Bo</dc:creator>"
    assert in_rss(both).author == "Ann Lee, Bo"
    assert in_json(authors=[{"name": "Ann Lee"}, {"name": "Bo"}]).author == "Ann Lee, Bo"
    person = "<author><name>Ann Lee</name><uri>/ann</uri></author>"
    found = [
        in_rss("<author>ann@harbour.example (Ann Lee)</author>"),
        in_rss(f"<it:author {ITUNES}>Ann Lee</it:author>"),
        in_atom(person),
        article(atom(person, entry("Tides"))),
        in_json({"author": {"name": "Ann Lee"}}),
    ]
    assert {each.author for each in found} == {"Ann Lee"}


def test_a_link_post_has_its_comments():
    feed = '<link rel="replies" href="/r.xml"/>'
    talk, count = f"{SITE}/talk?id=4", 'xmlns:s="http://purl.org/rss/1.0/modules/slash/"'
    found = [
        in_rss(f"<s:comments {count}>12</s:comments><comments>{talk}</comments>"),
        in_atom(f'{feed}<link rel="replies" type="text/html" href="{talk}"/>'),
        in_rss(summary=f'<a href="{SITE}">[link]</a> <a href="{talk}">[comments]</a>'),
        in_rss(summary=f"Comments URL: {talk}"),
    ]
    assert {each.comments for each in found} == {talk}


def test_an_entry_keeps_its_only_address():
    page = f"{SITE}/tides"
    found = [
        in_atom(guid=page),
        in_atom(f'<link rel="" href="{page}"/>'),
        in_atom(f'<link rel="enclosure" href="{page}"/>'),
        in_rss(f"<comments>{page}</comments>"),
        in_json(attachments=[{"url": page}]),
    ]
    assert {each.url for each in found} == {page}


def test_links_in_a_text_are_relative_to_xml_base_then_the_post_then_the_feed():
    text, post = '<img src="a.png">', f"{SITE}/2026/tides/"
    based = '<content type="html" xml:base="/media/">&lt;img src="a.png"></content>'
    assert in_atom(based, link=post).image == f"{SITE}/media/a.png"
    assert in_rss(summary=text, link=post).image == f"{post}a.png"
    assert in_json(content_html=text, url=post).image == f"{post}a.png"
    assert in_rss(summary=text, link="https://far.example/", guid=post).image == f"{post}a.png"
    assert in_rss(summary=text).image == f"{SITE}/feeds/a.png"


def test_atom_text_with_no_type_is_plain_unless_it_is_wholly_html():
    text = "Write <b>bold</b> as &amp; shows"
    found = article(atom(entry("The <i>i</i> tag", summary=text)))
    assert (found.title, found.summary) == ("The <i>i</i> tag", text)
    assert in_atom(summary="<p>High at <b>noon</b>.</p>").summary == "High at noon."


def test_a_videos_notes_keep_their_lines_and_its_chapters_stay_out_of_the_summary():
    notes = "Why the sea rises twice.\n\nParts\n0:00 Moon\n2:10 Sun"
    found = in_rss(f"<media:group><media:description>{notes}</media:description></media:group>")
    assert "Parts<br>0:00 Moon<br>2:10 Sun" in found.html
    assert found.summary == "Why the sea rises twice."


@pytest.mark.parametrize(
    "boilerplate",
    [
        f"Talk: {SITE}/talk\nVotes: 12\n# Replies: 3",
        "Subscribe to our letter for more of the same.",
        "Our sponsors:\nBrightwater kettles boil faster than any other.",
    ],
)
def test_counters_appeals_and_sponsors_stay_out_of_the_summary(boilerplate):
    own = "The tides were higher than the tables said."
    assert in_rss(summary=f"{own}\n\n{boilerplate}").summary == own


@pytest.mark.parametrize(
    ("zone", "utc"),
    [
        ("MEST", "07:00"),
        ("IST", "03:30"),
        ("Asia/Tokyo", "00:00"),
        ("cest", "07:00"),
        ("QQT", "09:00"),
    ],
)
def test_no_zone_name_loses_a_feeds_date(zone, utc):
    expected = datetime.fromisoformat(f"2026-06-02T{utc}").replace(tzinfo=UTC)
    assert in_rss(published=f"Tue, 02 Jun 2026 09:00:00 {zone}").published == expected


@pytest.mark.parametrize("written", [list, json.dumps], ids=["JSON", "CSV"])
def test_a_record_gives_its_author_comments_and_media(written):
    media = written([{"url": EPISODE.url, "type": EPISODE.type}, {"url": "javascript:go()"}])
    found = article_from({"id": 1, "title": "T", "author": "Bo", "comments": "/c", "media": media})
    assert (found.author, found.comments, found.media) == ("Bo", "/c", (EPISODE,))


@pytest.mark.parametrize(
    ("media", "message"),
    [
        (EPISODE.url, "media must be a JSON array of objects"),
        ([{"type": "audio/mpeg"}], "media: url is missing"),
        ([{"url": "7.mp3"}], "media: url must start with"),
        ([{"url": "/a", "description": "x" * 2001}], "over the limit of 2,000"),
        ([{"url": "/a"}] * 101, "over the limit of 100 files"),
    ],
)
def test_a_record_with_bad_media_is_refused_with_the_cause(media, message):
    with pytest.raises(InputError, match=message):
        article_from({"id": 1, "title": "T", "media": media})
