"""What clients rely on, beyond what Newsboat exercises."""

from urllib.parse import quote

import pytest

from mynews.service.intake import subscribe
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import NOON, hours
from tests.support.phones import EDITION, READ, READING_LIST, STARRED, Phone
from tests.support.readers import PASSWORD, deliver, events_of, follow, post

ITEM = "tag:google.com,2005:reader/item/"
TITLES = [f"Report {letter}" for letter in "abcdefghijkl"]


@pytest.fixture
def wire(install):
    posts = [post(title, NOON - hours(age // 3)) for age, title in enumerate(TITLES)]
    return f"feed/{follow(install, 'ann', 'wire', posts, folder='News/World')}"


def test_login_answers_three_lines_at_either_address_and_a_wrong_password_gets_401(address):
    for base in (address, f"{address}/api/greader.php"):
        with Phone(base) as phone:
            url = f"{base}/accounts/ClientLogin"
            lines = phone.post(url, data={"Email": "ann", "Passwd": PASSWORD}).text.splitlines()
            assert [line.split("=")[:-1] for line in lines] == [["SID"], ["LSID"], ["Auth"]]
            assert phone.post(url, data={"Email": "ann", "Passwd": "wrong"}).status_code == 401
            phone.log_in("ann")
            assert phone.ask("user-info")["userName"] == "ann"
            assert phone.get("token").text.isalnum()


def test_items_have_every_field_that_strict_decoders_need(phone, wire):
    ids = phone.ids(wire)
    assert all(id.isdecimal() and int(id) < 10**15 for id in phone.ids())
    answer = phone.post("stream/items/contents", data={"i": ids + phone.ids(EDITION)}).json()
    assert (type(answer["id"]), type(answer["updated"])) == (str, int)
    assert answer["items"][0]["id"] == f"{ITEM}{int(ids[0]):016x}"
    assert answer["items"][0]["published"] == NOON.timestamp()
    assert answer["items"][0]["categories"] == [READING_LIST, "user/-/label/News/World"]
    subscribed = {feed["id"] for feed in phone.ask("subscription/list")["subscriptions"]}
    assert subscribed == {EDITION, wire}
    for found in answer["items"]:
        assert type(found["published"]) is int
        assert found["timestampUsec"][:-3] == found["crawlTimeMsec"]
        assert (
            found["canonical"][0]["href"]
            == found["alternate"][0]["href"]
            == post(found["title"]).url
        )
        assert type(found["summary"]["content"]) is str
        assert found["origin"].keys() == {"streamId", "title", "htmlUrl"}
        assert found["origin"]["streamId"] in subscribed


def test_every_spelling_of_an_item_or_a_stream_is_understood(phone, wire):
    for spelling in ("11", f"{ITEM}{11:016x}", f"{ITEM}b", f"{11:016x}"):
        [found] = phone.post("stream/items/contents", data={"i": spelling}).json()["items"]
        assert found["id"] == f"{ITEM}{11:016x}"
    url, label = "feed/https://wire.example/feed", "user/-/label/News/World"
    for stream in (url, label, label.replace("-", "1005")):
        assert phone.titles(stream) == phone.titles(quote(stream, safe="")) == phone.titles(wire)
        assert phone.ids(stream) == phone.ids(wire)
    assert phone.titles("") == phone.titles(READING_LIST)
    assert len(phone.ask("stream/contents", n=5)["items"]) == 5
    assert phone.ids("user/-/state/com.google/broadcast") == []


@pytest.mark.parametrize("query", [{}, {"r": "o"}, {"xt": READ}])
def test_paging_gives_each_item_once_and_the_last_page_no_continuation(phone, wire, query):
    page, paged = {"continuation": ""}, []
    while "continuation" in page:
        page = phone.ask("stream/items/ids", n=4, c=page["continuation"], **query)
        assert page["itemRefs"]
        paged += [ref["id"] for ref in page["itemRefs"]]
    assert paged == phone.ids(n=200_000, **query)
    assert sorted(paged) == sorted(phone.ids(wire) + phone.ids(EDITION))


def test_ot_and_nt_go_by_arrival(install, phone, wire):
    deliver(
        install, "ann", int(wire[5:]), [post("Backdated", NOON - hours(99))], at=NOON + hours(2)
    )
    between = int((NOON + hours(1)).timestamp())
    assert (
        phone.titles(wire, ot=between) == phone.titles(wire, ot=between, xt=READ) == ["Backdated"]
    )
    assert sorted(phone.titles(wire, nt=between)) == TITLES


def test_marks_go_on_and_off_with_query_and_form_merged_and_a_thousand_ids(phone, wire):
    first, second, *rest = phone.ids(wire)
    form = {"i": [first, second, *range(10**6, 10**6 + 1_000)]}
    assert phone.post("edit-tag", params={"a": [READ, STARRED]}, data=form).text == "OK"
    assert phone.ids(wire, xt=READ) == phone.ids(wire, xt=STARRED) == rest
    assert phone.ids(READ) == phone.ids(STARRED) == phone.ids(wire, it=STARRED) == [first, second]
    assert {READ, STARRED} < set(phone.items(wire)[0]["categories"])
    phone.tell("edit-tag", i=first, r=STARRED)
    phone.tell("edit-tag", i=second, a="user/1/state/com.google/kept-unread")
    assert (phone.ids(wire, it=READ), phone.ids(wire, it=STARRED)) == ([first], [second])


@pytest.mark.parametrize(("unit", "left"), [(1, ["Later"]), (10**6, ["Later"]), (0, [])])
def test_mark_all_as_read_stops_at_its_time_and_teaches_nothing(install, phone, wire, unit, left):
    deliver(install, "ann", int(wire[5:]), [post("Later", NOON - hours(9))], at=NOON + hours(2))
    phone.tell("mark-all-as-read", s=wire, ts=int(NOON.timestamp()) * unit or "")
    assert phone.titles(wire, xt=READ) == left
    assert {event.weight for event in events_of(install, "ann", "read")} == {0}


def test_marking_a_folder_read_spares_the_one_that_clients_show_beside_it(install, phone, wire):
    follow(install, "ann", "town", [post("Fair")], folder="News")
    phone.tell("mark-all-as-read", s="user/-/label/News")
    counts = {row["id"]: row["count"] for row in phone.ask("unread-count")["unreadcounts"]}
    assert (counts["user/-/label/News"], counts["user/-/label/News/World"], counts[wire]) == (
        0,
        12,
        12,
    )
    assert counts[READING_LIST] == 12 + counts[EDITION] == len(phone.ids(xt=READ))


def test_feeds_and_folders_can_be_managed(install, phone):
    def kept():
        return [(own.title, ", ".join(own.folders)) for own in subscribe.listing(install, "ann")]

    feed = "feed/https://wire.example/rss?a=1&b=2"
    phone.tell("subscription/edit", ac="subscribe", s=feed, t="Wire", a="user/-/label/A")
    phone.tell("subscription/edit", ac="edit", s=feed, r="user/-/label/A", a="user/-/label/Café")
    assert kept() == [("Wire", "Café")]
    phone.tell("rename-tag", s="user/-/label/Café", dest="user/-/label/B")
    assert [tag["id"] for tag in phone.ask("tag/list")["tags"]] == [STARRED, "user/-/label/B"]
    opml = phone.get("subscription/export").content
    phone.tell("disable-tag", s="user/-/label/B")
    phone.tell("subscription/edit", ac="edit", s=feed, t="Renamed")
    assert kept() == [("Renamed", "")]
    phone.tell("subscription/edit", ac="unsubscribe", s=feed)
    assert kept() == []
    assert phone.post("subscription/import", content=opml).text == "OK"
    assert kept() == [("Wire", "B")]


def test_quickadd_subscribes_or_says_why_not(phone):
    with FeedServer() as server:
        url = server.serve("/feed", rss(item("Fair", guid="1")))
        added = phone.post("subscription/quickadd", params={"quickadd": url}).json()
        failed = phone.post("subscription/quickadd", data={"quickadd": server.url("/no")}).json()
    assert (added["numResults"], phone.titles(added["streamId"])) == (1, ["Fair"])
    assert failed["numResults"] == 0
    assert "404" in failed["error"]


def test_a_star_from_a_feed_since_left_still_has_a_subscription(phone, wire):
    phone.tell("edit-tag", i=phone.ids(wire)[0], a=STARRED)
    phone.tell("subscription/edit", ac="unsubscribe", s=wire)
    subscribed = {feed["id"] for feed in phone.ask("subscription/list")["subscriptions"]}
    assert {found["origin"]["streamId"] for found in phone.items(STARRED)} == subscribed - {EDITION}


def test_nonsense_gets_a_reason_and_no_server_error(phone, wire):
    odd = ["x", "-1", "9" * 19, "9" * 30, "nan_1", "\0", "feed/", "feed/99", "user/", "²"]
    for value in odd:
        for name in ("s", "n", "c", "ot", "nt", "it", "xt"):
            assert phone.get("stream/contents", params={name: value}).status_code < 500
        for path, name in (
            ("edit-tag", "i"),
            ("mark-all-as-read", "ts"),
            ("subscription/edit", "s"),
        ):
            answer = phone.post(path, data={"a": READ, "ac": "edit", name: value})
            assert answer.status_code < 500
            assert answer.text
