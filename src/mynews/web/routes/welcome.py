"""The first run: feeds, then interests while the feeds load, then the first edition."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from mynews.service.intake import starter_packs, subscribe
from mynews.service.reading import descriptions, editions, preferences, steering
from mynews.web.notices import redirect
from mynews.web.reader import Reader

router = APIRouter()


@router.get("/welcome")
def feeds(reader: Reader) -> Response:
    progress = subscribe.loading_progress(reader.install, reader.name)
    return reader.page("welcome_feeds", packs=starter_packs.packs(), progress=progress)


@router.get("/welcome/interests")
def interests(reader: Reader) -> Response:
    topics = [path for path in steering.categories(reader.install) if "/" not in path]
    return reader.page("welcome_interests", topics=topics)


@router.post("/welcome/interests")
def choose_interests(
    reader: Reader,
    topic: Annotated[list[str], Form(default_factory=list)],
    sentences: Annotated[str, Form()] = "",
    images: Annotated[bool, Form()] = False,
) -> Response:
    steering.pick_categories(reader.install, reader.name, topic, reader.now)
    descriptions.describe_each(reader.install, reader.name, sentences, reader.now)
    if images != reader.preferences.images:
        preferences.change(reader.install, reader.name, images=images)
    return redirect("/welcome/edition")


@router.get("/welcome/edition")
def wait(reader: Reader) -> Response:
    return reader.page(
        "welcome_edition", progress=subscribe.loading_progress(reader.install, reader.name)
    )


@router.post("/welcome/edition")
def finish(reader: Reader) -> Response:
    preferences.change(reader.install, reader.name, welcomed=True)
    editions.make(reader.install, reader.name, reader.now)
    return redirect("/")
