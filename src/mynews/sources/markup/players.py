"""Recordings and embedded players in an article's HTML.

A frame would load by itself, so it is stored as a link. The article's page opens it in place.
"""

import re
from html import unescape

from mynews.domain.articles import PLAYER, Media
from mynews.sources.links import host_of, web_link
from mynews.sources.markup.images import is_tracker, source_of
from mynews.sources.media_types import media_type
from mynews.sources.xml import Element

CLASS = "embedded-player"
SANITISED = re.compile(
    rf'<(?:(audio|video) src|a class="{CLASS}" href)="([^"]++)"[^<]*+(?:<a [^<]*+)?</a>'
)
"""One recording or player in the sanitiser's output, with the link that stands for it."""

_YOUTUBE = re.compile(
    r"https?://(?:youtu\.be/|(?:www\.|m\.)?youtube(?:-nocookie)?\.com/"
    r"(?:watch\?(?:[^#]*&)?v=|(?:embed|shorts|live|v)/))(?!videoseries)([\w-]{11})(?![\w-])",
    re.ASCII,
)
_START = re.compile(r"[?&](?:start|t)=(\d{1,6})s?(?:&|$)", re.ASCII)
_VIMEO = re.compile(r"https?://(?:www\.)?vimeo\.com/(\d+)/?(?:\?|$)", re.ASCII)
_FRAMES = ("iframe", "amp-iframe", "embed", "object", "lite-youtube", "amp-youtube")
_PLAYS_ANYWHERE = ("video/mp4", "audio/mpeg", "audio/mp4")


def player_of(url: str) -> str:
    """The player for a video's page, or "" if none is known.

    >>> player_of("https://youtu.be/abcdefghijk?t=90")
    'https://www.youtube-nocookie.com/embed/abcdefghijk?start=90'
    """
    if video := _YOUTUBE.match(url):
        start = _START.search(url)
        query = f"?start={start[1]}" if start else ""
        return f"https://www.youtube-nocookie.com/embed/{video[1]}{query}"
    video = _VIMEO.match(url)
    return f"https://player.vimeo.com/video/{video[1]}?dnt=1" if video else ""


def media_in(sanitised: str) -> list[Media]:
    if "</video>" not in sanitised and "</audio>" not in sanitised and CLASS not in sanitised:
        return []
    found = ((kind, unescape(url)) for kind, url in SANITISED.findall(sanitised))
    return [Media(url, media_type(url, kind=kind) if kind else PLAYER) for kind, url in found]


def rewrite(root: Element, base: str) -> None:
    """Give each recording one source and its controls, and turn each frame into a link."""
    for element in list(root.iter("audio", "video")):
        poster = web_link(element.get("poster", ""), base)
        _become(element, Media(_recording(element, base), f"{element.tag!s}/*"))
        if poster and element.tag == "video":
            element.set("poster", poster)
    for link in root.xpath("//a[contains(@class, $name)]", name=CLASS):
        _become(link, Media(web_link(link.get("href", ""), base), PLAYER))
    for element in list(root.iter(*_FRAMES)):
        if root not in element.iterancestors():  # it went with its parent
            continue
        if element.tag == "embed":  # it has no end tag, so libxml2 puts what follows inside it
            element.addprevious(stand_in := element.makeelement("span"))
            _become(stand_in, _framed(element, base))
        elif (file := _framed(element, base)).url or element.tag != "object":
            _become(element, file)
        else:
            element.tag = "span"  # what it holds is its fallback


def _recording(element: Element, base: str) -> str:
    sources = sorted(
        element.iter("source"),
        key=lambda each: not each.get("type", "").startswith(_PLAYS_ANYWHERE),
    )
    addresses = (source_of(dict(each.items()), base) for each in (element, *sources))
    return next(filter(None, addresses), "")


def _framed(element: Element, base: str) -> Media:
    """What a frame or a plug-in shows. Its address is "" if that cannot or should not be shown."""
    attributes = dict(element.items())
    video = attributes.get("videoid") or attributes.get("data-videoid")
    url = source_of(attributes, base) or web_link(attributes.get("data", ""), base)
    if player := player_of(f"https://youtu.be/{video}" if video else url):
        return Media(player, PLAYER)
    if is_tracker(url, attributes):
        return Media("")
    file = Media(url, media_type(url, attributes.get("type", "")))
    if file.kind in ("audio", "video"):
        return file
    is_frame = str(element.tag).endswith("iframe") or file.type in (PLAYER, "application/pdf")
    return Media(url if is_frame else "", PLAYER)


def _become(element: Element, file: Media) -> None:
    element.clear(keep_tail=True)
    if not file.url:
        element.tag = "span"
    elif file.type == PLAYER:
        element.tag, element.text = "a", f"Open from {host_of(file.url)}"
        element.attrib.update({"class": CLASS, "href": file.url})
    else:
        element.tag = file.kind
        element.attrib.update({"src": file.url, "controls": ""})
        # Apps that cannot play it show this instead.
        element.append(link := element.makeelement("a", href=file.url))
        link.text = f"Play from {host_of(file.url)}"
