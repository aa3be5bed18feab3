"""One article: its text, and why it was or was not chosen."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from mynews.domain.articles import Article, Sentence
from mynews.domain.queries import Query
from mynews.service import articles, briefs, recommend
from mynews.service.intake import full_text
from mynews.service.reading import editions, following, marking, stories, timelines
from mynews.web.cookies import opened_by_reader
from mynews.web.formatting import link
from mynews.web.media import Content, playable_in
from mynews.web.notices import Back, redirect
from mynews.web.reader import OptionalNumber, Reader
from mynews.web.security import allow_playing, frame_origins

RELATED = Query(size=4, promotions=False)
WORDS_PER_MINUTE = 230

router = APIRouter()


@router.get("/article")
def read(
    reader: Reader, id: str, edition: OptionalNumber = 0, images: bool = False, peek: bool = False
) -> Response:
    """With `peek`, the visit is not recorded as a read. The page's own forms return with it."""
    install, user = reader.install, reader.name
    article = articles.article(install, user, id)
    own_visit = opened_by_reader(reader.request)
    reading = own_visit and not peek
    # Another site must not be able to ask for the images on the reader's behalf.
    asked = images and own_visit
    shown = asked or reader.preferences.images
    fetched = full_text.stored(install, user, id)
    content = Content.of(article, shown, fetched.html if fetched.shown else "")
    versions = [Content.of(version, shown) for version in article.versions]
    playable = playable_in(article, fetched.html)
    mark = marking.marks(install, user, [id])[id]
    page = reader.page(
        "article",
        article=article,
        content=content,
        versions=versions,
        images=shown,
        frames=frame_origins(playable),
        minutes=round(len(content.text.split()) / WORDS_PER_MINUTE),
        fetched=fetched,
        extract_now=reading and full_text.wanted(install, user, id),
        mark=mark._replace(read=mark.read or reading),
        feeds=articles.feeds_of(install, user, id),
        brief=[] if fetched.shown or _has_text(article) else _brief(reader, id),
        timeline=timelines.around(install, user, article, reader.now),
        stance=following.stances(install, user).get(article.thread),
        related=recommend.related(install, id, user, reader.now, RELATED),
        edition=edition,
        here=link("/article", id=id, edition=edition, images=int(asked), peek=1),
        **_place_in_edition(reader, edition, id),
    )
    allow_playing(page, playable)
    if reading:  # last, so that a page which fails is not counted as read
        marking.opened(install, user, id, reader.now, edition)
    return page


@router.post("/article/full-text")
def extract(reader: Reader, id: Annotated[str, Form()], back: Back = "/") -> Response:
    reader.refuse_in_demo("fetch pages")
    full_text.extract(reader.install, reader.name, id)
    return redirect(back)


@router.post("/article/text")
def switch_text(
    reader: Reader, id: Annotated[str, Form()], full: Annotated[bool, Form()], back: Back = "/"
) -> Response:
    full_text.show(reader.install, reader.name, id, full)
    return redirect(back)


@router.get("/why")
def why(reader: Reader, id: str) -> Response:
    return reader.page(
        "why",
        article=articles.article(reader.install, reader.name, id),
        edition=next(iter(editions.past(reader.install, reader.name)), None),
        answer=editions.why_not(reader.install, reader.name, id, reader.now),
        marks=marking.marks(reader.install, reader.name, [id]),
    )


def _has_text(article: Article) -> bool:
    """Some feeds send the headline again in place of a text, and boards send only their links."""
    return (article.body or article.summary) not in ("", article.title)


def _place_in_edition(reader: Reader, number: int, id: str) -> dict[str, object]:
    """The article's story in an edition, the next unread one, and whether that is further up."""
    # A bookmarked link may name an edition that is no longer stored.
    if not (edition := editions.lookup(reader.install, reader.name, number)):
        return {"lead": id, "next_article": None}
    own = stories.item_with(edition, id)
    onward = stories.read_in(reader.install, reader.name, edition).next_unread(own)
    return {
        "lead": own.article.id if own else id,
        "next_article": onward and onward.article,
        "next_is_above": own and onward and edition.items.index(onward) < edition.items.index(own),
    }


def _brief(reader: Reader, id: str) -> list[tuple[Sentence, Article]]:
    """The brief of the article's story, each sentence with the report that it is from."""
    brief = briefs.of_article(reader.install, reader.name, id, reader.now)
    cited = articles.find(reader.install, reader.name, [each.article for each in brief])
    return [(each, cited[each.article]) for each in brief if each.article in cited]
