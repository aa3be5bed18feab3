"""Tells deals, puzzles, live pages, roundups and clips from ordinary articles."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from mynews.domain.articles import Article
from mynews.domain.formats import Format
from mynews.engine.text.tokens import TITLE_CHARACTERS

_TITLES = {
    Format.PUZZLE: re.compile(r"\b(?:crossword|sudoku|horoscopes?|\w*quiz)\b"),
    Format.LIVE: re.compile(r"^live:|\blive (?:updates|blog)\b|\bupdates live\b|[-–] live$"),
    Format.DEAL: re.compile(r"\b(?:promo codes?|best .*deals|\d+% off)\b|^sponsored\b"),
    Format.ROUNDUP: re.compile(r"\b(?:morning briefing|roundup|week in review)\b|\d/\d+/\d+$"),
    Format.CLIP: re.compile(r"#shorts\b|\bin pictures\b|^gallery:"),
}
_SECTION = re.compile(r"[^\W\d_]{2,20}(?:[-_][^\W\d_]{1,20}){0,2}")


@dataclass(frozen=True, slots=True)
class FormatConfig:
    lead_characters: int = 200


def format_of(article: Article, config: FormatConfig) -> str:
    """A value of `Format`, or "" for an ordinary article."""
    title = article.title[:TITLE_CHARACTERS].lower()
    return next((format.value for format, signs in _TITLES.items() if signs.search(title)), "")


def url_section(url: str) -> str:
    """The link's host, and the first folder of its path that looks like a section."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    host = (parts.hostname or "").removeprefix("www.")
    folders = parts.path.lower().strip("/").split("/")[:-1]
    if len(folders) > 1 and folders[0] == "r":
        return f"{host}/r/{folders[1]}"
    return "/".join([host, *list(filter(_SECTION.fullmatch, folders))[:1]]) if host else ""
