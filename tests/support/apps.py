"""Models of four apps: the calls that each makes, and what it does with the answers.

They follow each app's published source. Items are kept by their decimal ids.
"""

import math
import time
from dataclasses import dataclass

from tests.support.phones import READ, READING_LIST, STARRED

ITEM = "tag:google.com,2005:reader/item/"
MONTH = 30 * 86_400


@dataclass
class Held:
    id: int
    title: str
    feed: str
    date: int
    read: bool
    starred: bool


class App:
    """Marks that are made offline are sent by the next sync."""

    ids_per_page = 1_000
    ids_per_mark = 1_000

    def __init__(self, phone):
        self.phone = phone
        self.held = []
        self.feeds = set()
        self.online = True
        self._queued = {}

    def listed(self, feed=None, **state):
        """Newest first, as the app shows them."""
        found = [
            item
            for item in self.held
            if feed in (None, item.feed) and all(getattr(item, k) == v for k, v in state.items())
        ]
        return sorted(found, key=lambda item: -item.date)

    def mark(self, items, **state):
        for name, value in state.items():
            for item in items:
                setattr(item, name, value)
                self._queued[item.id, name] = value
        if self.online:
            self._send()

    def clear(self, feed):
        self.mark(self.listed(feed, read=False), read=True)

    def sync(self):
        self.online = True
        self._send()
        self.feeds = {feed["id"] for feed in self.phone.ask("subscription/list")["subscriptions"]}
        self.held = [item for item in self.held if item.feed in self.feeds]
        self._fetch()

    def _send(self):
        for name, tag in (("read", READ), ("starred", STARRED)):
            for value, verb in ((False, "r"), (True, "a")):
                ids = [id for (id, n), v in self._queued.items() if (n, v) == (name, value)]
                for chunk in chunks(ids, self.ids_per_mark):
                    self.phone.tell("edit-tag", i=list(map(self._spelled, chunk)), **{verb: tag})
        self._queued.clear()

    def _spelled(self, id):
        return f"{ITEM}{id:016x}"

    def _ids(self, stream, **query):
        found, more = set(), {}
        while True:
            page = self.phone.ask(
                "stream/items/ids", s=stream, n=self.ids_per_page, **query, **more
            )
            found |= {int(ref["id"]) for ref in page["itemRefs"]}
            if "continuation" not in page:
                return found
            more = {"c": page["continuation"]}

    def _download(self, ids, at_once):
        for chunk in chunks(ids - {item.id for item in self.held}, at_once):
            form = {"i": list(map(self._spelled, chunk))}
            answer = self.phone.post("stream/items/contents", data=form).raise_for_status()
            self.held += map(held, answer.json()["items"])

    def _follow(self, unread, starred):
        """Whatever is not listed as unread is read."""
        for item in self.held:
            item.read, item.starred = item.id not in unread, item.id in starred


class NetNewsWire(App):
    _fetched = None

    def _fetch(self):
        self.phone.ask("tag/list")
        started = int(time.time())
        recent = self._ids(READING_LIST, ot=self._fetched or started - 3 * MONTH)
        if recent:
            self._fetched = started
        unread, starred = self._ids(READING_LIST, xt=READ), self._ids(STARRED)
        self._download(recent | unread | starred, at_once=150)
        self._follow(unread, starred)


class ReadYou(App):
    """As a Google Reader account. It clears an item only if the server lists it as read."""

    ids_per_mark = 500

    def _spelled(self, id):
        return str(id)

    def _read(self, since):
        return self._ids(READ, ot=since)

    def _fetch(self):
        unread, starred = self._ids(READING_LIST, xt=READ), self._ids(STARRED)
        read, known = self._read(int(time.time()) - MONTH), len(self.held)
        self._download(unread | starred | read, at_once=100)
        for place, item in enumerate(self.held):
            item.starred = item.id in starred
            if place >= known or item.id in unread or item.id in read:
                item.read = item.id not in unread


class ReadYouAsFreshRss(ReadYou):
    def _read(self, since):
        return self._ids(READING_LIST, it=READ, ot=since)


class CapyReader(App):
    ids_per_page = 10_000

    def _fetch(self):
        self.phone.ask("tag/list")
        starred, unread = self._ids(STARRED), self._ids(READING_LIST, xt=READ)
        self._follow(unread, starred)
        self._download(unread | starred, at_once=250)


class FluentReader(App):
    """It takes the newest items down to the last that it saw, and does not look for repeats.

    It sends each mark at once, so one that is made offline is lost.
    """

    limit = math.inf
    _last_id = _last_time = None

    def mark(self, items, **state):
        super().mark(items, **state)
        self._queued.clear()

    def clear(self, feed):
        if self.online:
            self.phone.tell("mark-all-as-read", s=feed)
        for item in self.listed(feed):
            item.read = True

    def _spelled(self, id):
        return str(id)

    def _fetch(self):
        self._follow(self._ids(READING_LIST, xt=READ), self._ids(STARRED))
        new, query = [], {"ot": self._last_time} if self._last_time else {}
        while len(new) < self.limit:
            page = self.phone.ask("stream/contents", n=min(self.limit - len(new), 1_000), **query)
            for item in page["items"]:
                if item["id"] == self._last_id or len(new) >= self.limit:
                    break
                new.append(item)
            if "continuation" not in page:
                break
            query["c"] = page["continuation"]
        if kept := [item for item in new if item["origin"]["streamId"] in self.feeds]:
            self._last_id = new[0]["id"]
            self._last_time = math.floor(int(kept[0]["crawlTimeMsec"]) / 1_000 + 0.5)
            self.held += map(held, kept)


APPS = [NetNewsWire, ReadYou, ReadYouAsFreshRss, CapyReader, FluentReader]


def held(item):
    return Held(
        int(item["id"].removeprefix(ITEM), 16),
        item["title"],
        item["origin"]["streamId"],
        item["published"],
        READ in item["categories"],
        STARRED in item["categories"],
    )


def chunks(ids, size):
    ids = list(ids)
    return [ids[start : start + size] for start in range(0, len(ids), size)]
