"""A thread's timeline, following it, and the list of the threads that a reader has chosen."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from mynews.domain.events import ThreadStance
from mynews.service import articles
from mynews.service.reading import following, timelines
from mynews.web.notices import Back
from mynews.web.reader import Reader

_NOTICES = {
    "follow": "Following. Your editions will bring you what is new in this thread.",
    "enough": "No more of this thread. Your interests are unchanged.",
    "neither": "This thread is neither followed nor hidden.",
}

router = APIRouter()


@router.get("/thread")
@router.get("/story")
def thread(reader: Reader, id: str) -> Response:
    """`id` is that of any of its articles, since a thread's own id can change."""
    install, user = reader.install, reader.name
    article = articles.article(install, user, id)
    timeline = timelines.around(install, user, article, reader.now)
    return reader.page(
        "thread",
        article=article,
        timeline=timeline,
        items=timelines.items(install, user, timeline, reader.now),
        stance=following.stances(install, user).get(article.thread),
    )


@router.get("/following")
def chosen(reader: Reader) -> Response:
    threads = following.listing(reader.install, reader.name, reader.now)
    return reader.page("following", threads=threads)


@router.post("/following")
def choose(
    reader: Reader,
    id: Annotated[str, Form()],
    stance: Annotated[Literal["follow", "enough", "neither"], Form()],
    back: Back = "/following",
) -> Response:
    wanted = None if stance == "neither" else ThreadStance(stance)
    earlier = following.set_stance(reader.install, reader.name, id, wanted, reader.now)
    if not articles.find(reader.install, reader.name, [id]):
        return reader.notify(back, _NOTICES[stance])
    return reader.notify(
        back, _NOTICES[stance], action="/following", id=id, stance=earlier or "neither"
    )
