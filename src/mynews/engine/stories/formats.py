"""Tells deals, puzzles, live pages, roundups and clips from ordinary articles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mynews.domain.articles import Article
from mynews.domain.formats import Format
from mynews.engine.stories.format_signs import (
    DATE,
    LEADS,
    MONTHS,
    SECTIONS,
    SUBJECT_TAGS,
    TITLES,
)
from mynews.engine.text.tokens import TITLE_CHARACTERS

_PRECEDENCE = (Format.PUZZLE, Format.DEAL, Format.LIVE, Format.CLIP, Format.ROUNDUP)
_MOST_TAGS = 20
_LINK_CHARACTERS = 500

_DIGIT = re.compile(r"\d")
_DATE = re.compile(
    rf"(?P<last>{DATE})(?:,? \d\d?(?::\d\d)? ?[ap]m(?: \w+)?)?\)?(?:$| \|)|^{DATE}(?::| [|–—-] )"
)
_SEPARATOR = re.compile(r"[:|,(–—]| - ")
_BEFORE_A_DEADLINE = re.compile(
    r"\b(?:after|before|by|from|of|on|past|since|till|to|until|(?:start|end|open|due)(?:s|ing)?) $"
)
_NUMBERED = re.compile(r"(?!.*\b(?:ep|episode|part|podcast)\b)(?:[^\s:|]+ ){1,4}#\d{2,}")
_WIRE_DATELINE = re.compile(
    r"\d{4},? ?[/(]?[\w ]{2,12}wire\w? ?[/)]|\((?:business |globe news)wire\)"
)
_SHOUTED_LIVE = re.compile(r"^LIVE\b|\bLIVE(?::|!?$| [|–—-] )")
_LIVE_LABEL = re.compile(
    r"^(?:\S+ ){0,3}(?!(?:to|we|i|you|they|goes|go|is|now) )\S+ live(?::| [–—-] )"
)
_HASHTAG = re.compile(r"(?<!\S)#[^\W\d]\w+")
_ADDRESS = re.compile(r"https?://\S+")
_TAG = re.compile(r"<[^<>]*>")
_PICTURE = re.compile(r"\.(?:jpe?g|png|gifv?|webp)$|[/.]imgur\.com/|/gallery/")
_OWN_WORK = re.compile(r"\bI(?:'ve)? (?:built|created|made|wrote)\b")
_BOARD_LINK = re.compile(r'href="([^"]*)"[^<>]*>\[link\]')

_LINK = re.compile(
    r"\w+://(?:[^/?#]*@)?(?:www\.)?(?P<host>[^/?#:@\[]+|\[[\w:.]+\])(?::\d*)?"
    r"(?P<path>(?:/[^?#]*)?)(?:[?#]|$)"
)
_SECTION = re.compile(r"[^\W\d_]{2,20}(?:[-_][^\W\d_]{1,20}){0,2}")
_NOT_SECTIONS = MONTHS | frozenset(
    """
    amp archive archives article articles cgi content en entry html id index item items post posts
    rss stories story view
    """.split()  # noqa: SIM905
)
_HOSTS_OF_ACCOUNTS = ("github.com", "gitlab.com", "codeberg.org", "x.com", "twitter.com")
"""Their first folder is an account's name."""


@dataclass(frozen=True, slots=True)
class FormatConfig:
    lead_characters: int = 200
    column_name_words: int = 3
    """The most words before a spelt-out date that ends a title, as in "Market Notes May 4"."""
    title_hashtags: int = 2
    caption_hashtags: int = 3
    caption_words: int = 15
    """A clip has so many hashtags in its title, or in a text with no more than these words."""
    picture_post_words: int = 30
    """A board's post that links to a picture is ordinary if it has more words than this."""


def format_of(article: Article, config: FormatConfig) -> str:
    """A value of `Format`, or "" for an ordinary article.

    >>> format_of(Article("1", "Harbour strike: live updates"), FormatConfig())
    'live'
    """
    text = article.summary or article.body
    found = {
        *_by_title(article.title[:TITLE_CHARACTERS], config),
        *_by_lead(_plain(text[: config.lead_characters])),
        *_by_sections(article),
    }
    if _has_caption(article.html or text, config) or _is_picture_post(article, config):
        found.add(Format.CLIP)
    return min(found, key=_PRECEDENCE.index).value if found else ""


def url_section(url: str) -> str:
    """The link's host, and the first folder of its path that looks like a section.

    >>> url_section("https://www.example.org/2026/03/sport/tennis/a-long-final")
    'example.org/sport'
    """
    host, path = _host_and_path(url)
    if not host:
        return ""
    if len(path) > 1 and path[0] in ("r", "c") and not path[1].isdigit():
        return f"{host}/{path[0]}/{path[1]}"  # a community on Reddit or Lemmy
    if host in _HOSTS_OF_ACCOUNTS:
        return host
    sections = (f for f in path[:-1] if f not in _NOT_SECTIONS and _SECTION.fullmatch(f))
    return f"{host}/{section}" if (section := next(sections, "")) else host


def _host_and_path(url: str) -> tuple[str, list[str]]:
    link = _LINK.match(url[:_LINK_CHARACTERS].lower())
    return (link["host"], link["path"].strip("/").split("/")) if link else ("", [])


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def _by_title(title: str, config: FormatConfig) -> Iterator[Format]:
    plain = _plain(title)
    yield from TITLES.formats(plain)
    if "LIVE" in title and not title.isupper() and _SHOUTED_LIVE.search(title):
        yield Format.LIVE
    if "live" in title and _LIVE_LABEL.search(title):
        yield Format.LIVE
    if "#" in title and len(_HASHTAG.findall(title)) >= config.title_hashtags:
        yield Format.CLIP
    if _is_dated_issue(plain, config) or ("#" in plain and _NUMBERED.fullmatch(plain)):
        yield Format.ROUNDUP


def _is_dated_issue(title: str, config: FormatConfig) -> bool:
    """Whether a date labels the title, and is not part of its sentence."""
    if not _DIGIT.search(title) or not (date := _DATE.search(title)):
        return False
    name = _SEPARATOR.split(title[: date.start()])[-1]
    if _BEFORE_A_DEADLINE.search(name):
        return False
    is_spelt = any(map(str.isalpha, date["last"] or ""))
    return not is_spelt or len(name.split()) <= config.column_name_words


def _by_lead(lead: str) -> Iterator[Format]:
    yield from LEADS.formats(lead)
    if "wire" in lead and _WIRE_DATELINE.search(lead):
        yield Format.DEAL


def _by_sections(article: Article) -> Iterator[Format]:
    tags = {tag.lower().replace(" ", "-") for tag in article.tags[:_MOST_TAGS]} - SUBJECT_TAGS
    folders = _host_and_path(article.url)[1][:-1]
    if "business" in folders or "markets" in folders:
        folders = [name for name in folders if name != "deals"]  # there it means takeovers
    return (SECTIONS[name] for name in (*tags, *folders) if name in SECTIONS)


def _has_caption(text: str, config: FormatConfig) -> bool:
    """Whether the text is mostly hashtags, as under a short video. A summary leaves them out."""
    if "#" not in text:
        return False
    rest, hashtags = _HASHTAG.subn("", _ADDRESS.sub("", _TAG.sub(" ", text[:1000])))
    return hashtags >= config.caption_hashtags and len(rest.split()) <= config.caption_words


def _is_picture_post(article: Article, config: FormatConfig) -> bool:
    posted = _BOARD_LINK.search(article.html[-1000:]) if "[link]" in article.html[-1000:] else None
    link = posted[1] if posted else article.url[:_LINK_CHARACTERS]
    if not _PICTURE.search(link) or _OWN_WORK.search(article.title):
        return False
    return len(article.summary.split()) <= config.picture_post_words
