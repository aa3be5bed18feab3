"""Managing a reader's subscriptions, and showing each feed's status."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from mynews import limits
from mynews.domain.feeds import Outline
from mynews.service.intake import discover, folders, refresh, starter_packs, subscribe
from mynews.web.formatting import count
from mynews.web.notices import Back
from mynews.web.reader import Number, Reader

Name = Annotated[str, Form(max_length=limits.NAME_CHARACTERS)]

router = APIRouter()


@router.get("/feeds")
def listing(reader: Reader) -> Response:
    subscriptions = subscribe.listing(reader.install, reader.name)
    tree = folders.tree(subscriptions)
    return reader.page("feeds", subscriptions=subscriptions, tree=tree, packs=starter_packs.packs())


@router.post("/feeds")
def add(
    reader: Reader, address: Annotated[str, Form()], folder: Name = "", back: Back = "/feeds"
) -> Response:
    reader.refuse_in_demo("fetch feeds")
    outline = Outline(address, folder=folder)
    sub, is_new = discover.add_feed(reader.install, reader.name, outline, reader.now)
    place = f", in {' and '.join(sub.folders)}" if sub.folders else ""
    return reader.notify(back, f"You {'now' if is_new else 'already'} follow {sub.title}{place}.")


@router.post("/feeds/packs")
def add_packs(
    reader: Reader, pack: Annotated[list[str], Form(default_factory=list)], back: Back = "/feeds"
) -> Response:
    added = starter_packs.subscribe_to(reader.install, reader.name, pack, reader.now)
    return reader.notify(back, f"{count(added, 'feed')} added.")


@router.post("/folders")
def rename_folder(reader: Reader, folder: Annotated[str, Form()], name: Name = "") -> Response:
    folders.rename(reader.install, reader.name, folder, name)
    return reader.notify("/feeds", "Folder renamed." if folders.path(name) else "Folder removed.")


@router.get("/feeds.opml")
def export(reader: Reader) -> Response:
    return Response(
        subscribe.export_opml(reader.install, reader.name),
        media_type="text/x-opml",
        headers={"Content-Disposition": 'attachment; filename="mynews-feeds.opml"'},
    )


@router.get("/feeds/{feed}")
def show(reader: Reader, feed: Number) -> Response:
    return reader.page(
        "feed",
        subscription=subscribe.subscription(reader.install, reader.name, feed),
        subscriptions=subscribe.listing(reader.install, reader.name),
    )


@router.post("/feeds/{feed}")
def edit(
    reader: Reader,
    feed: Number,
    folder: Annotated[list[str], Form(default_factory=list)],
    title: Name = "",
    never_miss: Annotated[bool, Form()] = False,
    full_text: Annotated[bool, Form()] = False,
) -> Response:
    subscribe.edit(
        reader.install,
        reader.name,
        feed,
        title=title.strip(),
        in_folders=folder,
        never_miss=never_miss,
        full_text=full_text,
    )
    return reader.notify(f"/feeds/{feed}", "Saved.")


@router.post("/feeds/{feed}/check")
def check(reader: Reader, feed: Number) -> Response:
    reader.refuse_in_demo("fetch feeds")
    polled = refresh.poll_now(reader.install, reader.name, feed, reader.now)
    notice = "It is failing." if polled.feed.error else "Checked."
    return reader.notify(f"/feeds/{polled.number}", notice)


@router.post("/feeds/{feed}/address")
def change_address(reader: Reader, feed: Number, address: Annotated[str, Form()]) -> Response:
    reader.refuse_in_demo("fetch feeds")
    moved = discover.change_address(reader.install, reader.name, feed, address, reader.now)
    return reader.notify(f"/feeds/{moved.number}", "The address is changed.")


@router.post("/feeds/{feed}/remove")
def remove(reader: Reader, feed: Number) -> Response:
    title = subscribe.subscription(reader.install, reader.name, feed).title
    subscribe.unsubscribe(reader.install, reader.name, feed, reader.now)
    return reader.notify("/feeds", f"You no longer follow {title}.")
