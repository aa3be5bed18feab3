"""The sentences of a report that can be quoted on their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from mynews.domain.articles import Article
from mynews.engine.briefs import wording
from mynews.engine.briefs.content import Content, parts_of
from mynews.engine.stories.formats import FormatConfig, format_of
from mynews.engine.text.sentences import sentences
from mynews.engine.text.tokens import TITLE_CHARACTERS, headline

_OPENING_CHARACTERS, _OPENING_SENTENCES = 1200, 6
"""News puts what matters first, and later sentences lean on earlier ones."""
_SAME_OPENING = 40
_LONGEST = 320
_FEWEST_WORDS = 5


class Quote(NamedTuple):
    text: str
    content: Content
    figures: Content
    names: Content
    place: int
    """How many sentences come before it."""


@dataclass(frozen=True, slots=True, eq=False)
class Quotable:
    """What one report offers a brief."""

    id: str
    title: Content
    content: Content
    """Of the title and the opening."""
    quotes: tuple[Quote, ...]
    headline: Quote | None
    has_format: bool
    """Whether it is a live page, a roundup or the like, whose sentences may be about anything."""


def quotable(report: Article) -> Quotable:
    summary, body = report.summary[:_OPENING_CHARACTERS], report.body[:_OPENING_CHARACTERS]
    # A feed's summary that was taken from its body is that body's opening, less the boilerplate.
    if summary and report.html and summary[:_SAME_OPENING] in body:
        body = ""
    title = report.title[:TITLE_CHARACTERS]
    return _quotable(report.id, report.source, report.url, title, summary, body)


@lru_cache(4096)
def _quotable(id: str, source: str, url: str, title: str, summary: str, body: str) -> Quotable:
    texts = dict.fromkeys([*_opening(summary), *_opening(body)])
    opening = [_quote(text, place) for place, text in enumerate(texts)]
    quotes = [
        quote
        for quote in opening
        if wording.is_whole(quote.text)
        and _is_quotable(quote)
        and not wording.describes(source, quote.text)
        and not _leans_on(opening[: quote.place], quote.text, title)
    ]
    heading = _quote(headline(title.partition(" | ")[0]).strip(), 0)
    is_statement = _is_quotable(heading) and not wording.asks(title)
    content = heading.content.union(*(each.content for each in opening))
    has_format = bool(format_of(Article(id, title, summary, url=url), FormatConfig()))
    statement = heading if is_statement else None
    return Quotable(id, heading.content, content, tuple(quotes), statement, has_format)


def _opening(text: str) -> Iterator[str]:
    found = [*islice(sentences(text), _OPENING_SENTENCES + 1)]
    # The last may have been cut short above, and at a point that looks like its end.
    whole = found[:-1] if len(text) == _OPENING_CHARACTERS else found
    return map(wording.without_preamble, whole[:_OPENING_SENTENCES])


def _quote(text: str, place: int) -> Quote:
    return Quote(text, *parts_of(text), place)


def _leans_on(earlier: list[Quote], text: str, title: str) -> bool:
    """Whether it speaks of someone whom only the earlier sentences introduce."""
    if not earlier:
        return False
    is_in_title = text.partition(" ")[0] in title
    before = "" if is_in_title else " ".join(quote.text for quote in earlier)
    return wording.has_early_pronoun(text) or wording.opens_with_surname(text, before)


def _is_quotable(quote: Quote) -> bool:
    is_sized = (
        len(quote.content) + bool(quote.figures) >= _FEWEST_WORDS and len(quote.text) <= _LONGEST
    )
    return is_sized and wording.stands_alone(quote.text)
