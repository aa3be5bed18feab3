"""An article's files and pictures, as apps take them.

Most apps read only an item's text, and take their thumbnail from its first picture. Capy Reader
and podcast clients read its enclosures.
"""

from dataclasses import replace
from html import unescape

from mynews.domain.articles import PLAYER, Article, Media
from mynews.sources.links import web_link
from mynews.sources.media_types import attached_to

_SHOWN_KINDS = ("image", "audio", "video")
"""Any other file is only linked to."""


def enclosures(article: Article) -> list[Media]:
    """Pictures come last, since some clients keep only the first enclosure."""
    files = sorted(attached_to(article), key=lambda file: file.kind == "image")
    # Strict decoders require a type.
    typed = (replace(file, type=file.type or "application/octet-stream") for file in files)
    return [file for file in typed if file.type != PLAYER]


def unshown(article: Article) -> list[Media]:
    """The files that its text does not already have, the lead picture first."""
    html = unescape(article.html)
    return [
        file
        for file in attached_to(article)
        if f'{"src" if file.kind in _SHOWN_KINDS else "href"}="{file.url}"' not in html
    ]


def unlinked_comments(article: Article) -> str:
    """The address of its comments, unless its text already links to them."""
    is_linked = f'href="{article.comments}"' in unescape(article.html)
    return "" if is_linked else web_link(article.comments)
