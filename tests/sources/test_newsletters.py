"""A message is read as an article, without its tracking, layout and footer."""

import json
import random
from base64 import urlsafe_b64encode
from contextlib import suppress
from urllib.parse import quote

import pytest

from mynews.errors import InputError, LimitError
from mynews.sources.mail.messages import describe, read_issue
from mynews.sources.mail.tracking import direct_link
from mynews.sources.markup import paragraphs
from tests.support.newsletters import letter

STORY = "The harbour board has voted to dredge the north channel before the herring season opens."
PAGE = "https://quay.example/a?id=1&p=2"
CAMPAIGN = f"""<!doctype html><html><head><title>7</title><style>p {{ margin: 0 }}</style></head>
<body><div style="display:none;max-height:0">Open me! &zwnj;&nbsp;&zwnj;&nbsp;</div><center>
<table role="presentation"><tr><td><table>
<tr><td><a href="https://click.quay.example/ls/click?upn=SECRET">View this email in your browser</a>
<tr><td><h1>Dredging</h1></td></tr>
<tr><td height="20">&nbsp;<img src="https://quay.example/s.gif" width="600" height="1"></td></tr>
<tr><td><font>{STORY}<br><br>See the
  <a href="https://click.quay.example/?url={quote(PAGE, safe="")}&amp;u=SECRET">plan</a>.</font>
<tr><td><img src="https://quay.example/dredger.jpg?utm_source=mail" width="600" alt="A dredger">
<tr><td><table><tr><td>•</td><td>Boats must move by Friday.</td></tr></table></td></tr>
<tr><td><table><tr><td>High tide</td><td>06:10</td></tr><tr><td>Low tide</td><td>12:25</td></table>
<tr><td><p>© 2026 Quay Notes. All rights reserved.</p>
<p>No longer wanted? <a href="https://quay.example/x/SECRET">Click here</a>.</p>
<p><a href="https://click.quay.example/ls/click?upn=SECRET2">Update your preferences</a></p>
<p>1 Dock Road</p><img src="https://quay.example/f.png" width="24" height="24" alt="Follow us">
</table></td></tr></table></center></body></html>
<img src="https://quay.example/o/SECRET"><img src="https://quay.example/SECRET.png" width=1>"""


def article(html=None, **more):
    return read_issue(letter("Dredging", html, **more)).entry.article


def b64(text):
    return urlsafe_b64encode(text.encode()).decode().rstrip("=")


def test_a_campaign_becomes_plain_paragraphs():
    read = article(CAMPAIGN, List_Unsubscribe="<https://quay.example/x/SECRET>")
    assert paragraphs(read.html) == [
        "Dredging",
        STORY,
        "See the plan.",
        "• Boats must move by Friday.",
        "High tide 06:10",
        "Low tide 12:25",
    ]
    assert (read.source, read.image) == ("Quay Notes", "https://quay.example/dredger.jpg")
    assert read.summary.startswith(STORY)
    assert [read.html.count(tag) for tag in ("<table", "<img", "<a ", "SECRET")] == [1, 1, 1, 0]
    assert f'href="{PAGE.replace("&", "&amp;")}"' in read.html


@pytest.mark.parametrize(
    "wrapped",
    [
        f"{PAGE}&utm_campaign=x&mc_eid=7&ck_subscriber_id=9&who=Ann%40home.example",
        f"https://x.r.awstrack.example/L0/{quote(PAGE, safe='')}/1/0100/abc=1",
        f"https://click.sender.example/n1/v2/{b64(PAGE)}",
        f"https://sender.example/redirect/2/{b64(json.dumps({'e': PAGE, 'u': 7}))}.c2ln?",
        f"https://urldefense.example/v3/__{PAGE}__;!!abc$",
        "https://eu.safelinks.example/?url=" + quote(f"https://s.example/c/{b64(PAGE)}", safe=""),
    ],
)
def test_a_wrapper_that_holds_its_destination_is_taken_off(wrapped):
    assert direct_link(wrapped, frozenset(["ann@home.example"])) == PAGE


@pytest.mark.parametrize(
    "link",
    [
        f"https://archive.example/web/2020/{PAGE}",
        f"https://social.example/share?url={quote(PAGE, safe='')}",
        "https://click.sender.example/ls/click?upn=opaque",
        "https://quay.example/gift?token=1&e=2",
    ],
)
def test_other_links_stay_as_they_are(link):
    assert direct_link(link, frozenset()) == link


def test_an_opaque_wrapper_gives_way_to_the_address_that_its_label_spells_out():
    assert direct_link("https://click.sender.example/c/opaque", frozenset(), PAGE) == PAGE


@pytest.mark.parametrize(
    "html",
    [
        '<p><a href="https://q.example/SECRET">Unsubscribe</a></p><p>{story}</p>',
        '<p>{story} Or <a href="https://q.example/unsubscribe?u=SECRET">leave</a>. {long}</p>',
        '<p>{story}</p><p><a href="https://q.example/SECRET">Se désabonner</a></p>',
        '<ul><li>{story} {long}<li><a href="https://q.example/SECRET">Unsubscribe</a></ul>',
    ],
)
def test_an_unsubscribe_link_goes_wherever_it_is_and_the_story_stays(html):
    read = article(html.format(story=STORY, long="More news. " * 50))
    assert (STORY in read.html, "SECRET" in read.html) == (True, False)


def test_a_story_about_unsubscribing_keeps_its_text_and_links():
    label = "A court says that firms must let customers unsubscribe with a single click"
    html = f'<p>{STORY}</p><p>© Quay photos</p><p><a href="https://law.example/a">{label}</a></p>'
    assert paragraphs(article(html).html) == [STORY, "© Quay photos", label]
    assert "law.example" in article(html).html


@pytest.mark.parametrize("footer", ["Unsubscribe: {}", "Leave this list:\n{}", "--\n<{}>"])
def test_plain_text_keeps_its_paragraphs_and_links_but_not_its_footer(footer):
    leave = "https://quay.example/x/SECRET"
    text = f"{STORY}\n\n- <b>Tea</b>\n- https://quay.example/a?utm_source=m.\n\n{footer}"
    read = article(text=text.format(leave), List_Unsubscribe=f"<mailto:x@q.example>, <{leave}>")
    assert paragraphs(read.html) == [STORY, "- <b>Tea</b>", "- https://quay.example/a."]
    assert read.html.count("<a ") == 1


def test_encodings_and_odd_headers_are_read():
    issue = read_issue(
        b"From: Caf\xc3\xa9, Inc. <News@Cafe.example>\r\nDate: soon\r\n"
        b"Subject: =?iso-8859-1?q?Cr=E8me?=\r\n =?utf-8?b?IGJyw7tsw6ll?=\r\n"
        b"List-Post: <https://cafe.example/p/creme?r=me>\r\n"
        b"Content-Type: multipart/mixed; boundary=b\r\n\r\n"
        b"--b\r\nContent-Type: text/html\r\nContent-Disposition: attachment\r\n\r\nA bill\r\n"
        b"--b\r\nContent-Type: text/plain; charset=iso-8859-1; format=flowed\r\n"
        b"Content-Transfer-Encoding: quoted-printable\r\n\r\n=93Tr=E8s=20\r\nbon=94\r\n--b--"
    )
    read = issue.entry.article
    assert (issue.sender, issue.name) == ("news@cafe.example", "Café, Inc.")
    assert (read.title, read.summary, read.published) == ("Crème brûlée", "“Très bon”", None)
    assert read.url == "https://cafe.example/p/creme"


def test_a_message_of_too_many_parts_is_refused():
    with pytest.raises(LimitError, match="1,000 parts"):
        read_issue(b"Content-Type: multipart/mixed; boundary=b\n" + b"\n--b\n\nx" * 1001)


def test_a_damaged_message_is_read_or_refused_and_can_always_be_named():
    rng, whole = random.Random(0), letter("Żubr", CAMPAIGN.replace("©", ""), "Zoë <z@q.example>")
    junk = [b"=?x?q?=FF?=", b"=?utf-16?b?ANg=?=", b"\xff", b"\0", b'"', b"<", b"[", b"&#1;", b"\n"]
    for _ in range(300):
        cut = rng.randrange(rng.choice([250, len(whole)]))
        damaged = whole[:cut] + rng.choice(junk) + whole[cut:]
        assert describe(damaged).isprintable()
        with suppress(InputError):
            assert "<style" not in read_issue(damaged).entry.article.html


@pytest.mark.parametrize(
    "line",
    [
        '<a href="{}">Read online</a>',
        'May 4 | <a href="{}">View as a web page</a>',
        'View this email <a href="{}">in your browser</a>.',
        'Having trouble viewing this email? <a href="{}">Click here</a>.',
    ],
)
def test_the_offer_of_a_personal_web_copy_is_removed(line):
    found = article(f"<p>{line.format('https://quay.example/SECRET')}</p><p>{STORY}</p>")
    assert found.html == f"<p>{STORY}</p>"


def test_a_link_to_something_else_that_is_online_stays():
    found = article(f'<p>{STORY}</p><p><a href="{PAGE}">Read the full survey online</a></p>')
    assert paragraphs(found.html) == [STORY, "Read the full survey online"]
