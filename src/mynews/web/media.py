"""What an article's page shows besides its text: players, pictures and attachments."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

from markupsafe import Markup

from mynews.domain.articles import PLAYER, Article, Media
from mynews.errors import LimitError
from mynews.sources.links import base_of, host_of
from mynews.sources.markup import sanitise, text_as_html
from mynews.sources.markup.players import media_in, player_of
from mynews.sources.media_types import attached_to


@dataclass(frozen=True, slots=True)
class Content:
    """One version of an article, ready to show. No file appears twice in it."""

    article: Article
    text: Markup
    has_images: bool
    players: list[Media]
    """Recordings and embedded players that are not in the text."""
    lead: Media | None
    """The main picture, unless the text has its own."""
    pictures: list[Media]
    attachments: list[Media]

    @classmethod
    def of(cls, article: Article, images: bool, fetched: str = "") -> Self:
        html = fetched or article.html
        inline = {file.url for file in media_in(html)}
        files = [f for f in _files(article) if f.url not in inline and not _is_pictured(f, html)]
        players = [file for file in files if is_playable(file)]
        lead = next((file for file in files if file.url == article.image), None)
        pictures = [file for file in files if file.kind == "image" and file is not lead]
        return cls(
            article,
            text=Markup(_text(article, html, images)),
            has_images=bool(lead or pictures) or "<img " in html or ' poster="' in html,
            players=players,
            lead=None if "<img " in html else lead,
            pictures=pictures,
            attachments=[f for f in files if f.kind != "image" and not is_playable(f)],
        )

    def caption(self, file: Media) -> str:
        """Its description, unless the article says the same."""
        said = (self.article.title, self.article.summary, self.article.body.replace("\n\n", " "))
        return "" if any(file.description[:40] in text for text in said) else file.description

    def name(self, file: Media) -> str:
        name = unquote(base_of(file.url).rpartition("/")[2])
        return file.description or name or host_of(file.url)


def _text(article: Article, html: str, images: bool) -> str:
    if html:
        with suppress(LimitError):
            # Cleaned again, since a Python caller can store an article with any `html`.
            return sanitise(html, with_images=images)
    return text_as_html(article.body or article.summary)


def is_playable(file: Media) -> bool:
    return file.kind in ("audio", "video") or file.type == PLAYER


def playable_in(article: Article, fetched: str) -> list[Media]:
    """All that the page may come to play, whichever text the reader switches to."""
    versions = (article, *article.versions)
    files = [file for each in versions for file in (*_files(each), *media_in(each.html))]
    return [*filter(is_playable, files), *media_in(fetched)]


def _files(article: Article) -> list[Media]:
    """What is attached to it, and the player for its own address."""
    files, player = attached_to(article), player_of(article.url)
    is_missing = player and all(file.url != player for file in files)
    return [*files, Media(player, PLAYER)] if is_missing else files


def _is_pictured(file: Media, html: str) -> bool:
    """Whether the text has this picture, perhaps in another size."""
    return file.kind == "image" and f'<img src="{base_of(file.url)}' in html
