"""Which items of a feed, or of several, are one article."""

import json
import random
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import pytest

from mynews.domain.events import EventType
from mynews.domain.selections import Selection
from mynews.service import feedback
from mynews.service.articles import every_article
from mynews.service.intake import imports
from mynews.service.intake.polls import Poll, store_poll
from mynews.service.intake.subscribe import subscription
from mynews.service.reading import browse, marking, search
from mynews.service.upkeep.retention import prune
from mynews.sources.feeds import parse_feed
from mynews.sources.fetch import Fetched
from mynews.store import retention
from tests.support.feeds import item, rss
from tests.support.news import NOON, hours
from tests.support.pages import Visitor, text
from tests.support.phones import READING_LIST, Phone
from tests.support.readers import follow, sign_up, titles_of
from tests.support.serving import serving

STATUS = "https://harbour.example/status"
WHEEL = "https://mill.example/wheel"


def poll(install, *items, user="ann", name="harbour", at=NOON):
    feed = subscription(install, user, follow(install, user, name)).feed
    document = parse_feed(rss(*items, title=name.title(), link=f"https://{name}.example/"))
    with install.database.write() as db:
        store_poll(db, feed, Poll(Fetched(b"", feed.url), None, document), at.timestamp())


def listed(install, user="ann", **selection):
    return browse.page(install, user, Selection(**selection), size=1000).articles


@pytest.mark.parametrize(
    "keys",
    [
        ({"link": STATUS, "guid": "7"}, {"link": STATUS, "guid": "8"}),
        ({"link": STATUS}, {"link": STATUS}),
        ({"link": f"{STATUS}/a", "guid": "1"}, {"link": f"{STATUS}/b", "guid": "1"}),
        ({"link": STATUS, "guid": "1"}, {"link": STATUS, "guid": "1"}),
    ],
    ids=["link", "link without a GUID", "GUID", "both"],
)
@pytest.mark.parametrize(
    "words",
    [
        (("Bridge closed", "Ice has made the deck unsafe."), ("Lift repaired", "Use it again.")),
        (
            ("Notice 41", "See the details of notice 41."),
            ("Notice 42", "See the details of notice 42."),
        ),
    ],
    ids=["unlike", "a series"],
)
def test_a_new_item_that_reuses_a_key_replaces_nothing(install, keys, words):
    old, new = (
        item(title, summary=summary, published=NOON - hours(age), **key)
        for (title, summary), key, age in zip(words, keys, (20, 1), strict=True)
    )
    poll(install, old)
    for type in (EventType.READ, EventType.STAR):
        feedback.react(install, "ann", [listed(install)[0].id], NOON, type)
    for again in (new, old, new):
        poll(install, again)
    assert titles_of(listed(install, starred=True)) == [words[0][0]]
    assert titles_of(listed(install, unread=True)) == [words[1][0]]


MIDNIGHT = NOON.replace(hour=0)
STOCK = "Some customers are affected, and our engineers are looking into it."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            ("Mail is slow", f"Mail queues. {STOCK}", NOON - hours(9)),
            ("Cards fail", f"Cards bounce. {STOCK}", NOON),
        ),
        (
            ("Mail is slow", f"Mail queues. {STOCK}", None),
            ("Cards fail", f"Cards bounce. {STOCK}", None),
        ),
        (
            ("Monday’s tides", "High at six.", NOON - hours(24)),
            ("Tuesday’s tides", "High at seven.", NOON),
        ),
        (
            ("Planned works", "The quay is shut.", NOON - hours(999)),
            ("Planned works", "No lift.", NOON),
        ),
        (("Bridge closed", "Read more.", NOON - hours(3)), ("Lift repaired", "Read more.", NOON)),
        (("Bridge closed", "Ice.", MIDNIGHT), ("Lift repaired", "Use it.", MIDNIGHT)),
        (("Bridge closed", "", None), ("Lift repaired", "", None)),
    ],
    ids=["boilerplate", "undated", "daily", "headline", "stock text", "day", "bare"],
)
def test_what_all_of_a_feeds_items_share_makes_no_two_the_same(install, old, new):
    for title, summary, published in (old, new):
        poll(install, item(title, link=STATUS, summary=summary, published=published))
    assert len(listed(install)) == 2


def test_a_figure_that_changes_in_a_running_report_is_an_edit(install):
    for count, at in ((12, NOON - hours(4)), (30, NOON)):
        title = f"Storm closes {count} roads"
        poll(install, item(title, link=STATUS, guid="1", summary=f"{title} inland.", published=at))
    assert titles_of(listed(install)) == ["Storm closes 30 roads"]


@pytest.mark.parametrize("import_first", [True, False])
def test_an_imported_star_stays_apart_from_another_item_with_its_link(install, import_first):
    star = {"title": "Why the bridge fell", "url": STATUS, "content": "Rust.", "starred": True}
    export = json.dumps({"entries": [star | {"published_at": "2025-01-01T09:00:00Z"}]}).encode()
    steps = [
        lambda: imports.import_file(install, "ann", export, NOON),
        lambda: poll(install, item("Holiday hours", link=STATUS, summary="Shut.", published=NOON)),
    ]
    for step in steps[:: 1 if import_first else -1] * 2:
        step()
    assert titles_of(listed(install, starred=True)) == ["Why the bridge fell"]
    assert titles_of(listed(install, unread=True)) == ["Holiday hours"]


def test_a_new_item_that_reuses_a_pruned_items_key_arrives(install, monkeypatch):
    monkeypatch.setattr(retention, "NEWEST_KEPT", 0)
    later = NOON + timedelta(days=100)
    poll(install, item("Bridge closed", link=STATUS, summary="Ice.", published=NOON))
    assert prune(install, later) == 1
    poll(install, item("Lift repaired", link=STATUS, summary="Use it.", published=later), at=later)
    assert titles_of(every_article(install)) == ["Lift repaired"]


@pytest.mark.parametrize(
    "edit",
    [
        {"link": "https://harbour.example/sloop", "guid": "https://harbour.example/sloop"},
        {"link": "https://harbour.example/x", "guid": "x", "title": "Rigging a sloop at home"},
        {"guid": "other"},
        {"title": "A mast and two sails"},
        {
            "title": "Rigging a sloop: the mast comes first",
            "summary": "Step the mast first, and only then tension the shrouds.",
            "published": NOON,
        },
    ],
    ids=["slug", "slug and headline", "GUID", "headline", "a running rewrite"],
)
def test_an_edit_is_the_same_article(install, edit):
    link = "https://harbour.example/slop"
    first = {"title": "Rigging a slop at home", "link": link, "guid": link}
    first |= {"summary": "Step the mast, then tension the shrouds.", "published": NOON - hours(5)}
    poll(install, item(**first))
    [before] = listed(install)
    poll(install, item(**first | edit))
    assert [(a.id, a.title, a.url) for a in listed(install)] == [
        (before.id, (first | edit)["title"], (first | edit)["link"])
    ]


@pytest.mark.parametrize("key", [{"link": STATUS}, {"guid": "1"}])
def test_an_item_keeps_its_identity_when_a_later_one_shares_its_key(install, key):
    old = item("Bridge closed", summary="Ice.", published=NOON - hours(2), **key)
    new = item("Lift repaired", summary="Use it again.", published=NOON, **key)
    poll(install, old)
    feedback.react(install, "ann", [listed(install)[0].id], NOON)
    poll(install, new, old)
    poll(install, new)
    assert titles_of(listed(install, unread=True)) == ["Lift repaired"]
    assert titles_of(listed(install, read=True)) == ["Bridge closed"]


def test_an_older_copy_of_a_feed_adds_nothing_however_far_an_item_has_drifted(install):
    words = [
        "ash",
        "birch",
        "cedar",
        "elm",
        "fir",
        "hazel",
        "larch",
        "maple",
        "oak",
        "pine",
        "rowan",
        "yew",
    ]
    forms = [
        item(" ".join(words[n : n + 4]), summary=words[n], guid="1", published=NOON - hours(9 - n))
        for n in range(9)
    ]
    for form in forms * 2:
        poll(install, form)
    assert titles_of(listed(install)) == ["oak pine rowan yew"]


def post_about_the_wheel(install, user, names):
    posts = {
        "mill": item("Repairing our water wheel", link=WHEEL, summary="Each paddle is now oak."),
        "board": item(
            "Repairing our water wheel (2026)",
            link=WHEEL,
            summary='<a href="https://board.example/thread/5">Discussion</a>',
        ),
        "critic": item("Oak will not last", link=WHEEL, summary="Greenheart resists rot."),
    }
    for name in names:
        poll(install, posts[name], user=user, name=name)


@pytest.mark.parametrize("order", [("mill", "board", "critic"), ("critic", "board", "mill")])
def test_every_feeds_text_about_one_link_can_be_read_and_found(install, order):
    sign_up(install, "ann")
    post_about_the_wheel(install, "ann", order)
    assert sorted(titles_of(listed(install))) == ["Oak will not last", "Repairing our water wheel"]
    ann = Visitor(install).logged_in("ann")
    for word, shown in (("paddle", "paddle"), ("2026", "Discussion"), ("Greenheart", "Greenheart")):
        [found] = search.by_words(install, "ann", word)
        assert shown in text(ann.page(f"/article?id={found.id}"))
    with serving(install) as address, Phone(address) as phone:
        phone.log_in("ann")
        synced = "".join(entry["summary"]["content"] for entry in phone.items(READING_LIST))
    assert all(part in synced for part in ("paddle", "board.example/thread/5", "Greenheart"))


def test_a_stub_gives_way_to_a_fuller_text_where_no_feed_is_the_publishers(install):
    poll(install, item("Repairing a wheel", link=WHEEL, summary="Comments"), name="board")
    poll(
        install,
        item("Repairing a wheel", link=WHEEL, summary="Each paddle is now oak."),
        name="planet",
    )
    [article] = listed(install)
    assert [version.source for version in (article, *article.versions)] == ["Planet", "Board"]


def test_each_reader_gets_only_their_own_feeds_text(install):
    post_about_the_wheel(install, "ann", ["mill"])
    post_about_the_wheel(install, "bob", ["board"])
    [hers], [his] = listed(install), listed(install, "bob")
    assert hers.id == his.id
    assert (hers.source, hers.versions, his.source, his.versions) == ("Mill", (), "Board", ())
    assert search.by_words(install, "ann", "Discussion") == []
    assert search.by_words(install, "bob", "paddle") == []


def test_different_items_that_point_at_one_page_are_different_articles(install):
    shop = "https://shop.example/offers"
    poll(install, item("Oilskins at half price", link=shop, published=NOON), name="sailing")
    poll(install, item("New seed potatoes", link=shop, published=NOON), name="gardening")
    for town, summary in (
        ("Ayr", "Old pumps are replaced by quiet ones."),
        ("Oban", "Expect noise near the north pier."),
    ):
        works = item(f"Planned works in {town}", link=STATUS, summary=summary)
        poll(install, works, name=town.lower())
    assert len(listed(install)) == 4


def test_each_reader_gets_their_own_feeds_date(install):
    for user, age in (("ann", 50), ("bob", 1)):
        poll(install, item("Wheel", link=WHEEL, published=NOON - hours(age)), user=user, name=user)
    assert [a.published for a in listed(install, "bob")] == [NOON - hours(1)]


@dataclass(frozen=True)
class Post:
    """An item as its publisher knows it. Its `name` is in every form of its title."""

    name: str
    title: str
    summary: str
    link: str
    guid: str
    published: datetime


@pytest.mark.parametrize("seed", range(12))
def test_no_item_is_lost_doubled_or_given_anothers_marks(install, seed):
    rng, posts, showing, starred = random.Random(seed), {}, [], set()

    def words(count):
        return " ".join("".join(rng.choices("bdfgklmnprtaeiou", k=7)) for _ in range(count))

    def publish(at):
        name, other = words(1), rng.choice([None, *posts.values()])
        link, guid = f"https://harbour.example/{name}", rng.choice([name, name, ""])
        if other and rng.random() < 0.6:
            link, guid = rng.choice(
                [(other.link, guid), (link, other.guid), (other.link, other.guid)]
            )
        posts[name] = Post(name, f"{name} {words(4)}", words(12), link, guid, at)
        showing.append(name)

    def edit(post):
        slug = f"https://harbour.example/{words(1)}"
        changes = [
            {"title": f"{post.title.rsplit(' ', 1)[0]} {words(1)}"},
            {"summary": f"{post.summary} {words(3)}"},
            {"published": post.published + timedelta(minutes=7)},
            {"link": slug},
            {"guid": words(1)},
            {"link": slug, "guid": slug},
        ]
        posts[post.name] = replace(post, **rng.choice(changes))

    for turn in range(15):
        at = NOON + hours(turn)
        del showing[: rng.randrange(3)]
        for name in rng.sample(showing, len(showing) // 2):
            edit(posts[name])
        for minutes in range(rng.randrange(1, 4)):
            publish(at - timedelta(minutes=20 + minutes))
        fields = [vars(posts[name]) for name in rng.sample(showing, len(showing))]
        poll(install, *(item(**{k: v for k, v in f.items() if k != "name"}) for f in fields), at=at)

        stored = listed(install)
        assert sorted((a.title, a.summary) for a in stored) == sorted(
            (post.title, post.summary) for post in posts.values()
        )
        assert {a.title.split()[0] for a in listed(install, starred=True)} == starred
        chosen = rng.choice(stored)
        marking.react(install, "ann", chosen.id, at, EventType.STAR)
        starred.add(chosen.title.split()[0])


def test_an_item_is_not_edited_when_the_others_that_share_its_footer_leave_the_feed(install):
    footer = "<p>Brightwater kettles boil faster than any other.</p>"
    ferry = item("Ferry strike", summary=f"<p>Crews walk out.</p>{footer}", guid="1")
    poll(install, ferry, item("Tides", summary=f"<p>They run high.</p>{footer}", guid="2"))
    poll(install, ferry)
    assert sorted(each.summary for each in listed(install)) == ["Crews walk out.", "They run high."]
