"""Telling what kind of file an address leads to, without fetching it."""

import re

from mynews.domain.articles import Article, Media
from mynews.sources.links import web_link

# Stated here because the system's own table differs from one machine to the next.
_BY_ENDING = {
    **{ending: f"image/{ending}" for ending in ("avif", "gif", "jpeg", "png", "webp")},
    **{ending: f"audio/{ending}" for ending in ("aac", "flac", "ogg", "wav")},
    **{ending: f"video/{ending}" for ending in ("mp4", "webm")},
    "jpg": "image/jpeg",
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "m4b": "audio/mp4",
    "oga": "audio/ogg",
    "opus": "audio/ogg",
    "m4v": "video/mp4",
    "mov": "video/quicktime",
    "ogv": "video/ogg",
    "pdf": "application/pdf",
    "swf": "application/x-shockwave-flash",
}
_TYPE = re.compile(r"[a-z]{1,20}/[\w.+*-]{1,100}", re.ASCII)
_KINDS = ("audio", "video", "image")


def media_type(url: str, given: str = "", kind: str = "") -> str:
    """The type that was given, or else the one that the address and the `kind` suggest.

    >>> media_type("https://a.example/1.MP3?x"), media_type("https://a.example/1", kind="video")
    ('audio/mpeg', 'video/*')
    """
    given = given.partition(";")[0].strip().lower()
    if _TYPE.fullmatch(given) and not given.endswith("/octet-stream"):
        return given
    path = url.partition("#")[0].partition("?")[0]
    guess, kind = _BY_ENDING.get(path.rpartition(".")[2].lower(), ""), kind or given
    return f"{kind}/*" if kind in _KINDS and not guess.startswith(kind) else guess


def attached_to(article: Article) -> list[Media]:
    """Its picture and then its media, each once, with a web address and the likeliest type."""
    by_url = {file.url: file for file in (Media(article.image, "image/*"), *article.media)}
    return [
        Media(url, media_type(url, file.type), file.description)
        for url, file in by_url.items()
        if web_link(url)
    ]
