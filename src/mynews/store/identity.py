"""Whether two feed items are one. No single field decides: publishers edit them all, and reuse
keys and links. In doubt an item is new, since a double loses nothing and a false match does."""

import re
from typing import NamedTuple, Self

from mynews.domain.articles import Article
from mynews.domain.times import DAY, HOUR, Seconds
from mynews.engine.text.tokens import LEAD_CHARACTERS, stems
from mynews.store.hashes import fingerprint

REWRITTEN_WITHIN = 2 * DAY
"""A running report gets a new headline, date and text within this time."""
RENAMED_WITHIN = 3 * HOUR
"""Correcting a slug may move the date by this much. A daily item's dates are further apart."""
LINKED_WITHIN = 3 * DAY
"""Another feed points to an article within this time."""
SOME, HALF, NEARLY_ALL = 0.3, 0.5, 0.9
"""Shares of words."""
STUB_WORDS = 4
"""A text with fewer, such as "Comments" or "Click to read more", says nothing of its item."""

_NUMBER = re.compile(r"(\d{1,9})")


class Traits(NamedTuple):
    """What an item is recognised by, as hashes. One that it does not have is None."""

    key: int
    link: int | None
    title: int
    """0 if nothing but the key is known."""
    text: int | None
    published: Seconds | None


class Wording(NamedTuple):
    title: str
    text: str

    @classmethod
    def of(cls, title: str, summary: str, body: str) -> Self:
        return cls(title, (body or summary)[:LEAD_CHARACTERS])


class Likeness(NamedTuple):
    """Of the items that are the same as another, the greatest is the best match."""

    equal_traits: int
    shared_words: float


def traits_of(key: str, url: str, wording: Wording, published: Seconds | None) -> Traits:
    link, text = (fingerprint(part) if part else None for part in (url, wording.text))
    return Traits(fingerprint(key), link, fingerprint(wording.title), text, published)


def wording_of(article: Article) -> Wording:
    return Wording.of(article.title, article.summary, article.body)


def date_of(article: Article) -> Seconds | None:
    return article.published.timestamp() if article.published else None


def in_one_feed(old: Traits, new: Traits, was: Wording | None, now: Wording) -> Likeness | None:
    """How alike the items are, if they are the same. `was` is None if the old one was pruned."""
    equal = [None if a is None or b is None else a == b for a, b in zip(old, new, strict=True)]
    key, link, title, text, date = equal
    if not old.title:
        return Likeness(1, 0) if key else None
    headline = 1.0 if title else _share(was.title, now.title) if was else 0.0
    lead = 1.0 if text else _share(was.text, now.text) if was else 0.0
    # Many items have a stock text, or a date with no time of day, so these show nothing alone.
    own_text = lead >= NEARLY_ALL and not _is_stub(min(now.text, (was or now).text, key=len))
    own_date = date and (new.published or 0) % DAY != 0
    recent = _within(REWRITTEN_WITHIN, old.published, new.published)
    alike_text = text is None or lead >= SOME

    same: bool | None
    if key:
        # A headline with no date or text has only its GUID to be known by.
        bare = text is None and date is None and link is not False and new.key != new.link
        reworded = headline >= HALF or (headline >= SOME and lead >= SOME)
        same = own_date or bare or (title and alike_text) or (recent and (reworded or own_text))
    elif link:
        same = (title and text) or (own_date and own_text)
        same = same or (headline >= HALF and (own_date or (alike_text and date is not False)))
    else:  # a corrected slug, or a new token in a private feed's links
        soon = _within(RENAMED_WITHIN, old.published, new.published)
        same = (title and text and soon) or (
            date and headline >= HALF and (text or (title and alike_text))
        )
    return Likeness(equal.count(True), headline + lead) if same else None


def at_one_link(one: Article, other: Article) -> bool:
    """Whether two copies of an item with one link, such as an imported one, are the same."""
    was, now = wording_of(one), wording_of(other)
    if was.title == now.title and (_is_stub(was.text) or _is_stub(now.text)):
        return True
    old, new = (traits_of(a.url, a.url, wording_of(a), date_of(a)) for a in (one, other))
    return in_one_feed(old, new, was, now) is not None


def across_feeds(
    was: Wording, now: Wording, then: Seconds | None, published: Seconds | None
) -> bool:
    """Whether two feeds' items with one link are one article, and not two that point to a page."""
    if not _within(LINKED_WITHIN, then, published):
        return False
    headline, lead = _share(was.title, now.title), _share(was.text, now.text)
    if was.title == now.title:
        return True
    if _is_stub(was.text) or _is_stub(now.text):
        return headline > HALF
    return (headline >= SOME and lead >= HALF) or was.text == now.text


def _within(span: Seconds, one: Seconds | None, other: Seconds | None) -> bool:
    return one is None or other is None or abs(one - other) <= span


def _is_stub(text: str) -> bool:
    return len(_words(text)) < STUB_WORDS


def _share(one: str, other: str) -> float:
    """The share of the shorter text's words that the other has.

    One word counts only if it is all of just one text, and the next of a series shares nothing.

    >>> _share("Strike!", "Dockers strike"), _share("Monday's tides", "Friday's tides")
    (1.0, 0.0)
    >>> _share("Storm closes 12 roads", "Storm closes 30 roads"), _share("Quay log 1", "Quay log 2")
    (1.0, 0.0)
    """
    if _are_consecutive(one, other):
        return 0.0
    ours, theirs = _words(one), _words(other)
    shared, (fewest, most) = len(ours & theirs), sorted([len(ours), len(theirs)])
    return shared / fewest if shared >= 2 or shared == fewest == 1 < most else 0.0


def _words(text: str) -> set[str]:
    return {stem for stem in stems(text) if not stem[:1].isdigit()}


def _are_consecutive(one: str, other: str) -> bool:
    """Whether they differ only in their numbers, one of which has counted on by one."""
    ours, theirs = _NUMBER.split(one), _NUMBER.split(other)
    numbers = zip(ours[1::2], theirs[1::2], strict=False)
    return ours[::2] == theirs[::2] and any(abs(int(a) - int(b)) == 1 for a, b in numbers)
