"""Feeds and folders."""

from collections import Counter

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from mynews.domain.feeds import Outline
from mynews.domain.selections import NO_FEED
from mynews.errors import InputError
from mynews.greader import names
from mynews.greader.calls import METHODS, Client, Given, Login, json, required, text
from mynews.greader.rendering import origins
from mynews.service.intake import folders, subscribe
from mynews.service.intake.discover import add_feed
from mynews.service.reading import browse, editions, syncing
from mynews.service.reading.syncing import EDITION_FEED

router = APIRouter(prefix="/reader/api/0")


@router.api_route("/subscription/list", methods=METHODS)
def listing(login: Client) -> Response:
    feeds = origins(login)
    if not syncing.has_strays(login.install, login.user):
        del feeds[NO_FEED]
    listed = [
        {
            "id": names.feed_id(number),
            "title": feed.title,
            "url": feed.url,
            "htmlUrl": feed.site_url,
            "iconUrl": "",
            "sortid": f"{place:08X}",
            "categories": [_label(feed.folder)] if feed.folder else [],
        }
        for place, (number, feed) in enumerate(feeds.items())
    ]
    return json({"subscriptions": listed})


@router.api_route("/subscription/edit", methods=METHODS)
def edit(login: Client, given: Given) -> Response:
    action = required(given, "ac")
    required(given, "s")
    label = names.folder(given.get("a", ""))
    folder = label and folders.path(label)
    titles = iter(given.getlist("t"))
    for stream in given.getlist("s"):
        title = next(titles, None)
        if action == "subscribe":
            outline = Outline(stream.removeprefix("feed/"), title or "", folder or "")
            subscribe.subscribe(login.install, login.user, [outline], login.at)
        elif action == "unsubscribe":
            subscribe.unsubscribe(login.install, login.user, _real(login, stream), login.at)
        elif action == "edit":
            own = subscribe.subscription(login.install, login.user, _real(login, stream))
            leaves = folder is None and names.folder(given.get("r", "")) == own.folder
            moved = "" if leaves else folder
            subscribe.edit(login.install, login.user, own.feed.number, title=title, folder=moved)
        else:
            raise InputError("The parameter ac must be subscribe, unsubscribe or edit.")
    return text()


@router.api_route("/subscription/quickadd", methods=METHODS)
def quick_add(login: Client, given: Given) -> Response:
    query = required(given, "quickadd").removeprefix("feed/")
    try:
        added = add_feed(login.install, login.user, Outline(query), login.at)
    except InputError as error:
        return json({"numResults": 0, "query": query, "error": str(error)})
    stream = names.feed_id(added.feed.number)
    return json({"numResults": 1, "query": query, "streamId": stream, "streamName": added.title})


@router.post("/subscription/import")
async def import_opml(login: Client, request: Request) -> Response:
    arguments = login.install, login.user, await request.body(), login.at
    _, problems = await run_in_threadpool(subscribe.import_opml, *arguments)
    if problems:
        raise InputError("\n".join([*problems, "The other feeds were imported."]))
    return text()


@router.api_route("/subscription/export", methods=METHODS)
def export_opml(login: Client) -> Response:
    return Response(subscribe.export_opml(login.install, login.user), media_type="text/x-opml")


@router.api_route("/tag/list", methods=METHODS)
def tags(login: Client) -> Response:
    in_use = dict.fromkeys(feed.folder for feed in origins(login).values() if feed.folder)
    return json({"tags": [{"id": names.STARRED}, *map(_label, in_use)]})


@router.api_route("/rename-tag", methods=METHODS)
def rename_tag(login: Client, given: Given) -> Response:
    if not (renamed := names.folder(required(given, "dest"))):
        raise InputError("The parameter dest must be a label.")
    _move(login, given.get("s") or names.LABEL + required(given, "t"), renamed)
    return text()


@router.api_route("/disable-tag", methods=METHODS)
def disable_tag(login: Client, given: Given) -> Response:
    """The folder goes, and its feeds stay."""
    for label in given.getlist("s") or [names.LABEL + required(given, "t")]:
        _move(login, label, "")
    return text()


@router.api_route("/unread-count", methods=METHODS)
def unread_count(login: Client) -> Response:
    unread = browse.unread_counts(login.install, login.user)
    arrivals = browse.latest_arrivals(login.install, login.user)
    edition = editions.current(login.install, login.user, login.at)
    in_edition = sum(not edition.marks[item.article.id].read for item in edition.items)
    by_feed = unread.feeds + Counter({EDITION_FEED: in_edition})
    arrivals[EDITION_FEED] = edition.made.timestamp()

    counts, newest = Counter[str](), dict[str, float]()
    for number, feed in origins(login).items():
        labels = [names.LABEL + feed.folder] if feed.folder else []
        for stream in (names.feed_id(number), *labels, names.READING_LIST):
            counts[stream] += by_feed[number]
            newest[stream] = max(newest.get(stream, 0), arrivals.get(number, 0))
    counts[names.READING_LIST] = unread.total + in_edition
    listed = [
        {"id": id, "count": count, "newestItemTimestampUsec": str(round(newest[id] * 10**6))}
        for id, count in counts.items()
    ]
    return json({"max": counts[names.READING_LIST], "unreadcounts": listed})


def _label(folder: str) -> dict[str, str]:
    return {"id": names.LABEL + folder, "label": folder, "type": "folder"}


def _real(login: Login, stream: str) -> int:
    if (number := names.feed_number(login, stream)) in (EDITION_FEED, NO_FEED):
        raise InputError("This feed is made by MyNews, and cannot be changed or removed.")
    return number


def _move(login: Login, label: str, folder: str) -> None:
    folders.rename(login.install, login.user, names.folder(label) or "", folder, subfolders=False)
