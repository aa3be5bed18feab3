import pytest

from mynews.engine.text.tokens import article_text
from mynews.sources.feeds import parse_feed
from tests.support.feeds import item, rss

OWN = "Crews of the island ferry walked out at dawn."
SPONSOR = "Brightwater kettles boil faster than any other."


def articles(*items):
    return [entry.article for entry in parse_feed(rss(*items)).entries]


def summary_of(text, title="Ferry crews strike"):
    return articles(item(title, summary=text))[0].summary


@pytest.mark.parametrize(
    "post",
    [
        'submitted by <a href="https://b.example/u/kim">/u/kim</a><br>'
        '<a href="https://n.example/5">[link]</a> <a href="https://b.example/5">[comments]</a>',
        '<p>Source: <a href="https://n.example/5">https://n.example/5</a></p>'
        '<p>Thread: <a href="https://b.example/5">https://b.example/5</a></p><p>Votes: 31</p>',
        '<a href="https://b.example/5">Kommentare</a>',
    ],
)
def test_a_boards_links_stay_in_the_html_and_out_of_the_summary_and_the_encoded_text(post):
    bare, written = articles(
        item("Ferry crews strike", summary=post),
        item("Why the ferry stopped", summary=f"<p>{OWN}</p>{post}"),
    )
    assert (bare.summary, article_text(bare)) == ("", "Ferry crews strike")
    assert written.summary == OWN
    assert 'href="https://b.example/5"' in bare.html


@pytest.mark.parametrize(
    "notes",
    [
        f"Tired of slow kettles? Get one at https://shop.example/k\n\n{OWN}",
        f"This video is sponsored by Brightwater. They make kettles.\n\n{OWN}",
        f"{OWN} More: https://n.example/5\n\n#ferry #strike",
        f"{OWN} #ferry #strike",
        f"{OWN}\nOur shop:\nhttps://shop.example\nWe thank our patrons.\nChat: https://c.example",
        f"<p>{OWN}</p><p>© 2026 Harbour Times. All rights reserved.</p>",
    ],
)
def test_adverts_links_and_hashtags_around_a_description_are_not_its_summary(notes):
    assert summary_of(notes) == OWN


@pytest.mark.parametrize("form", ["<p>{sponsor}</p><p>{own}</p>", "{own} {sponsor}"])
def test_text_that_a_feed_repeats_is_not_a_summary(form):
    own = {"Ferry crews strike": OWN, "Tides": "Tides run high.", "Gulls": "Gulls are nesting."}
    items = (item(title, summary=form.format(own=own[title], sponsor=SPONSOR)) for title in own)
    assert {found.title: found.summary for found in articles(*items)} == own


def test_two_clips_of_one_event_keep_the_description_that_they_share():
    clips = articles(item("Ferry crews strike", summary=OWN), item("Live: the ferry", summary=OWN))
    assert [clip.summary for clip in clips] == [OWN, OWN]


@pytest.mark.parametrize(
    "text",
    [
        "The ferry's crews have posted their demands at https://union.example/pay and want an "
        "answer from the owners by Friday.",
        "Sponsored by two councillors, the motion to buy the ferry passed.",
        "The ferry is the #1 reason to visit",
        "Wind: 14",
    ],
)
def test_an_items_own_words_stay(text):
    assert summary_of(text) == text


def test_an_address_takes_only_its_own_sentence_from_an_unspaced_text():
    assert (
        summary_of("渡轮船员今天罢工。详情见https://n.example/5", "渡轮罢工")
        == "渡轮船员今天罢工。"
    )


def test_a_caption_does_not_run_into_the_first_sentence():
    assert summary_of(f"<p>The quay at dawn</p><p>{OWN}</p>") == f"The quay at dawn\n{OWN}"


def test_an_items_key_does_not_depend_on_its_neighbours():
    twins = [item("Log", summary=f"<p>{SPONSOR}</p><p>{own}</p>") for own in (OWN, "All is calm.")]
    other = item("Tides", summary=SPONSOR)
    alone, among = parse_feed(rss(*twins)).entries, parse_feed(rss(*twins, other)).entries
    assert [entry.key for entry in alone] == [entry.key for entry in among[:2]]
