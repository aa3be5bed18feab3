"""Entries as the JSON items and the Atom that clients read."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from fastapi import Response

from mynews.domain.articles import Article, Item, Sentence
from mynews.domain.selections import NO_FEED
from mynews.domain.times import iso, moment
from mynews.greader import media, names
from mynews.greader.requests import Login
from mynews.routing import templates_of
from mynews.service.intake import subscribe
from mynews.service.people import signatures
from mynews.service.reading import syncing
from mynews.service.reading.syncing import EDITION_FEED, SyncEntry
from mynews.sources.links import web_link
from mynews.sources.markup import text_as_html

EDITION_TITLE = "MyNews edition"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

templates = templates_of("mynews.greader")
templates.globals["media"] = media
templates.filters |= {
    "iso": lambda seconds: iso(moment(int(seconds))),
    "text_as_html": text_as_html,
    "web_link": web_link,
}


@dataclass(frozen=True, slots=True)
class Origin:
    """A feed as a client lists it."""

    title: str
    url: str
    site_url: str
    folders: tuple[str, ...] = ()


def origins(login: Login) -> dict[int, Origin]:
    """By number: the edition, the articles that no feed carries, and the reader's feeds."""
    home = f"{login.base}/"
    return {
        EDITION_FEED: Origin(EDITION_TITLE, f"{home}#edition", home),
        NO_FEED: Origin("Other articles", f"{home}#other", home),
    } | {
        sub.number: Origin(sub.title, sub.feed.url, sub.feed.site_url or home, sub.folders)
        for sub in subscribe.listing(login.install, login.user)
    }


def items(login: Login, numbers: Sequence[int]) -> list[dict[str, object]]:
    entries = syncing.entries(login.install, login.user, numbers, login.at)
    known = origins(login)
    return [_item(login, entry, known.get(entry.feed, known[NO_FEED])) for entry in entries]


def atom(login: Login, id: str, title: str, numbers: Sequence[int], track_clicks: bool) -> Response:
    """With `track_clicks`, links redirect through this server, for clients that sync no marks."""
    entries = syncing.entries(login.install, login.user, numbers, login.at)
    links = [(entry, _link_builder(login, entry, track_clicks)) for entry in entries]
    document = templates.get_template("feed.xml").render(
        id=id,
        title=title,
        home=f"{login.base}/",
        updated=max((entry.delivered for entry in entries), default=login.at.timestamp()),
        entries=[
            (entry, names.item_id(entry.number), link(entry.article), _body(login, entry, link))
            for entry, link in links
        ],
        with_state=not track_clicks,
    )
    return atom_response(document)


def atom_response(document: str) -> Response:
    return Response(_NOT_IN_XML.sub("", document), media_type="application/atom+xml; charset=utf-8")


def destination(base: str, article: Article) -> str:
    """The article's URL or, if it has none, its page on this server."""
    return web_link(article.url) or f"{base}/article?{urlencode({'id': article.id})}"


def _item(login: Login, entry: SyncEntry, origin: Origin) -> dict[str, object]:
    link = _link_builder(login, entry, track_clicks=False)
    is_mixed = entry.feed in (EDITION_FEED, NO_FEED)
    crawled = round(entry.delivered * 10**6)
    tags = {
        names.READING_LIST: True,
        names.READ: entry.mark.read,
        names.STARRED: entry.mark.starred,
        **{names.LABEL + folder: True for folder in origin.folders},
    }
    return {
        "id": names.item_id(entry.number),
        "title": entry.article.title,
        "author": entry.article.author or (entry.article.source if is_mixed else ""),
        "published": int(entry.time),
        "updated": int(entry.time),
        "crawlTimeMsec": str(crawled // 1000),
        "timestampUsec": str(crawled),
        "canonical": [{"href": link(entry.article)}],
        "alternate": [{"href": link(entry.article), "type": "text/html"}],
        "summary": {"direction": "ltr", "content": _body(login, entry, link)},
        "enclosure": [{"href": m.url, "type": m.type} for m in media.enclosures(entry.article)],
        "categories": [name for name, held in tags.items() if held],
        "origin": {
            "streamId": names.feed_id(entry.feed),
            "title": origin.title,
            "htmlUrl": origin.site_url,
        },
    }


def _body(login: Login, entry: SyncEntry, link: Callable[[Article], str]) -> str:
    def feedback(action: str) -> str:
        return _signed_link(login, action, entry.edition, entry.article)

    body = templates.get_template("entry.html")
    brief = _brief(entry.item) if entry.item else []
    return body.render(
        article=entry.article, item=entry.item, brief=brief, link=link, feedback=feedback
    )


def _brief(item: Item) -> list[tuple[Sentence, Article]]:
    """Each sentence with its report, unless they would only repeat the text that follows it."""
    reports = {report.id: report for report in (item.article, *item.also)}
    adds = any(sentence.new or sentence.article != item.article.id for sentence in item.brief)
    return [(sentence, reports[sentence.article]) for sentence in item.brief] if adds else []


def _link_builder(login: Login, entry: SyncEntry, track_clicks: bool) -> Callable[[Article], str]:
    if track_clicks:
        return lambda article: _signed_link(login, "read", entry.edition, article)
    return lambda article: destination(login.base, article)


def _signed_link(login: Login, action: str, edition: int, article: Article) -> str:
    key = signatures.sign(login.secret, subject(action, edition, article.id))
    query = urlencode({"id": article.id, "edition": edition, "key": key})
    return f"{login.base}/reader/link/{action}?{query}"


def subject(action: str, edition: int, id: str) -> str:
    """The text that a link's key signs."""
    return f"{action} {edition} {id}"
