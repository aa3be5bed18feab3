"""What a feed carries reaches apps in the fields that they read."""

import pytest
from lxml import etree, html

from mynews.domain.articles import Media
from mynews.domain.times import now
from tests.support.phones import EDITION
from tests.support.readers import follow, post

HOST = "https://files.example"
EPISODE = Media(f"{HOST}/1.mp3?a=1&b=2", "audio/mpeg")
COVER = f"{HOST}/cover.jpg"


def synced(install, phone, stream=None, **fields):
    feed = follow(install, "ann", "show", [post("Tides", now(), **fields)], at=now())
    [item] = phone.items(stream or f"feed/{feed}")
    return item, html.fragment_fromstring(item["summary"]["content"], create_parent=True)


@pytest.mark.parametrize("stream", [None, EDITION], ids=["own feed", "edition"])
def test_an_episode_has_its_author_player_picture_and_comments(install, phone, stream):
    fields = {"author": "Kim Lee", "comments": f"{HOST}/talk", "image": COVER, "media": (EPISODE,)}
    item, body = synced(install, phone, stream, summary="About the tides.", **fields)
    assert item["author"] == "Kim Lee"
    assert item["enclosure"] == [
        {"href": EPISODE.url, "type": "audio/mpeg"},
        {"href": COVER, "type": "image/*"},
    ]
    assert body.xpath(".//img/@src") == [COVER]
    assert body.xpath(".//audio[@controls][@preload='none']/@src") == [EPISODE.url]
    assert body.xpath(".//a[.='Listen' or .='Comments']/@href") == [EPISODE.url, f"{HOST}/talk"]
    atom = etree.fromstring(phone.get(f"{phone.address}/reader/atom/{EDITION}").content)
    links = [(link.get("rel"), link.get("href")) for link in atom.iterfind("{*}entry/{*}link")]
    assert {("enclosure", EPISODE.url), ("replies", f"{HOST}/talk")} < set(links)
    assert atom.findtext("{*}entry/{*}author/{*}name") == "Kim Lee"


def test_a_picture_that_the_text_shows_is_not_repeated(install, phone):
    shown, extra = f"{HOST}/a.jpg?w=1&h=2", Media(f"{HOST}/b.jpg", "image/jpeg", 'A "quay" <b>')
    text = f'<p><img src="{shown.replace("&", "&amp;")}"></p>'
    _, body = synced(install, phone, html=text, image=COVER, media=(Media(shown, "image/*"), extra))
    assert body.xpath(".//img/@src") == [shown, extra.url]
    assert body.xpath(".//img/@alt") == [extra.description]


def test_a_player_is_only_a_link_and_other_addresses_are_left_out(install, phone):
    player, script = Media(f"{HOST}/embed/1", "text/html"), "javascript:go()"
    media = (player, Media(script, "audio/mpeg"), Media(f"{HOST}/notes"))
    item, body = synced(install, phone, media=media, comments=script, image="/cover.jpg")
    assert item["enclosure"] == [{"href": f"{HOST}/notes", "type": "application/octet-stream"}]
    assert body.xpath(".//@href") == [player.url, f"{HOST}/notes"]
    assert body.xpath(".//@src") == []


def test_a_link_that_the_text_has_is_not_repeated(install, phone):
    player, talk = Media(f"{HOST}/embed/1", "text/html"), f"{HOST}/talk"
    text = f'<a href="{player.url}">Open</a> <a href="{talk}">Discuss</a>'
    _, body = synced(install, phone, html=text, media=(player,), comments=talk)
    assert body.xpath(".//@href") == [player.url, talk]


def test_an_untyped_episode_and_plain_text_are_as_on_the_page(install, phone):
    notes = f"0:00 Keel\nPlans: {HOST}/plans"
    item, body = synced(install, phone, body=notes, media=(Media(EPISODE.url),))
    assert item["enclosure"] == [{"href": EPISODE.url, "type": "audio/mpeg"}]
    assert body.xpath(".//br/following-sibling::a/@href") == [f"{HOST}/plans"]
