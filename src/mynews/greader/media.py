"""An article's files and pictures, as apps take them.

Most apps read only an item's text, and take their thumbnail from its first picture. Capy Reader
and podcast clients read its enclosures.
"""

from dataclasses import replace
from html import unescape

from mynews.domain.articles import Article, Media

_SHOWN_KINDS = ("image", "audio", "video")
"""Any other file is only linked to."""


def is_on_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def enclosures(article: Article) -> list[Media]:
    """Pictures come last, since some clients keep only the first enclosure."""
    files = sorted(_files(article), key=lambda file: file.kind == "image")
    return [file for file in files if file.type != "text/html"]


def unshown(article: Article) -> list[Media]:
    """The files that its text does not already have, the lead picture first."""
    html = unescape(article.html)
    return [
        file
        for file in _files(article)
        if f'{"src" if file.kind in _SHOWN_KINDS else "href"}="{file.url}"' not in html
    ]


def unlinked_comments(article: Article) -> str:
    """The address of its comments, unless its text already links to them."""
    is_linked = f'href="{article.comments}"' in unescape(article.html)
    return article.comments if is_on_web(article.comments) and not is_linked else ""


def _files(article: Article) -> list[Media]:
    """Each has a type, which strict decoders require."""
    by_url = {file.url: file for file in (Media(article.image, "image/*"), *article.media)}
    return [
        replace(file, type=file.type or "application/octet-stream")
        for file in by_url.values()
        if is_on_web(file.url)
    ]
