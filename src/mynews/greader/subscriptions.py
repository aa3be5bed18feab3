"""Feeds and folders."""

from collections import Counter
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from mynews.domain.feeds import Outline
from mynews.domain.selections import NO_FEED
from mynews.errors import InputError, NotFoundError
from mynews.greader import names
from mynews.greader.rendering import origins
from mynews.greader.requests import METHODS, CurrentLogin, Login, Params, json, required, text
from mynews.service.intake import folders, subscribe
from mynews.service.intake.discover import add_feed
from mynews.service.reading import browse, editions, stories, syncing
from mynews.service.reading.syncing import EDITION_FEED

router = APIRouter(prefix="/reader/api/0")


@router.api_route("/subscription/list", methods=METHODS)
def listing(login: CurrentLogin) -> Response:
    feeds = origins(login)
    if not syncing.has_articles_without_feed(login.install, login.user):
        del feeds[NO_FEED]
    listed = [
        {
            "id": names.feed_id(number),
            "title": feed.title,
            "url": feed.url,
            "htmlUrl": feed.site_url,
            "iconUrl": "",
            "sortid": f"{place:08X}",
            "categories": list(map(_label, feed.folders)),
        }
        for place, (number, feed) in enumerate(feeds.items())
    ]
    return json({"subscriptions": listed})


@router.api_route("/subscription/edit", methods=METHODS)
def edit(login: CurrentLogin, params: Params) -> Response:
    action = required(params, "ac")
    required(params, "s")
    added, removed = (list(filter(None, map(names.folder, params.getlist(name)))) for name in "ar")
    titles = iter(params.getlist("t"))
    for stream in params.getlist("s"):
        title = next(titles, None)
        if action == "subscribe":
            url = stream.removeprefix("feed/")
            outlines = [Outline(url, title or "", folder) for folder in added or [""]]
            subscribe.subscribe(login.install, login.user, outlines, login.at)
        elif action == "unsubscribe":
            subscribe.unsubscribe(
                login.install, login.user, _editable_feed(login, stream), login.at
            )
        elif action == "edit":
            sub = subscribe.subscription(login.install, login.user, _editable_feed(login, stream))
            # Apps that keep a feed in one folder move it by naming only the new one.
            moves = added and not removed and len(sub.folders) == 1
            kept = [] if moves else [folder for folder in sub.folders if folder not in removed]
            subscribe.edit(
                login.install, login.user, sub.number, title=title, in_folders=kept + added
            )
        else:
            raise InputError("The parameter ac must be subscribe, unsubscribe or edit.")
    return text()


@router.api_route("/subscription/quickadd", methods=METHODS)
def quick_add(login: CurrentLogin, params: Params) -> Response:
    query = required(params, "quickadd").removeprefix("feed/")
    try:
        added, _ = add_feed(login.install, login.user, Outline(query), login.at)
    except InputError as error:
        return json({"numResults": 0, "query": query, "error": str(error)})
    stream = names.feed_id(added.number)
    return json({"numResults": 1, "query": query, "streamId": stream, "streamName": added.title})


@router.post("/subscription/import")
async def import_opml(login: CurrentLogin, request: Request) -> Response:
    arguments = login.install, login.user, await request.body(), login.at
    _, problems = await run_in_threadpool(subscribe.import_opml, *arguments)
    if problems:
        raise InputError("\n".join([*problems, "The other feeds were imported."]))
    return text()


@router.api_route("/subscription/export", methods=METHODS)
def export_opml(login: CurrentLogin) -> Response:
    return Response(subscribe.export_opml(login.install, login.user), media_type="text/x-opml")


@router.api_route("/tag/list", methods=METHODS)
def tags(login: CurrentLogin) -> Response:
    in_use = dict.fromkeys(folder for feed in origins(login).values() for folder in feed.folders)
    return json({"tags": [{"id": names.STARRED}, *map(_label, in_use)]})


@router.api_route("/rename-tag", methods=METHODS)
def rename_tag(login: CurrentLogin, params: Params) -> Response:
    if not (renamed := names.folder(required(params, "dest"))):
        raise InputError("The parameter dest must be a label.")
    _move(login, params.get("s") or names.LABEL + required(params, "t"), renamed)
    return text()


@router.api_route("/disable-tag", methods=METHODS)
def disable_tag(login: CurrentLogin, params: Params) -> Response:
    """Remove a folder, and keep its feeds."""
    for label in params.getlist("s") or [names.LABEL + required(params, "t")]:
        _move(login, label, "")
    return text()


@router.api_route("/unread-count", methods=METHODS)
def unread_count(login: CurrentLogin) -> Response:
    unread = browse.unread_counts(login.install, login.user)
    arrivals = browse.latest_arrivals(login.install, login.user)
    edition = editions.current(login.install, login.user, login.at)
    in_edition = len(stories.read_in(login.install, login.user, edition).unread())
    by_feed = unread.feeds + Counter({EDITION_FEED: in_edition})
    arrivals[EDITION_FEED] = edition.made.timestamp()

    counts, newest = Counter[str](), dict[str, float]()
    for number, feed in origins(login).items():
        labels = [names.LABEL + folder for folder in feed.folders]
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


def _editable_feed(login: Login, stream: str) -> int:
    if (number := names.feed_number(login, stream)) in (EDITION_FEED, NO_FEED):
        raise InputError("This feed is made by MyNews, and cannot be changed or removed.")
    return number


def _move(login: Login, label: str, folder: str) -> None:
    old = names.folder(label) or ""
    with suppress(NotFoundError):  # an app may have a folder with no feeds, which we do not keep
        folders.rename(login.install, login.user, old, folder, subfolders=False)
