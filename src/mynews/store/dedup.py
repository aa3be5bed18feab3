"""Deduplication: deciding whether two feed items are the same article.

No single field decides, because publishers edit every field and reuse keys and links. A doubtful
item counts as new, since a duplicate loses no article and a false match does.
"""

import re
from typing import NamedTuple, Self

from mynews.domain.articles import Article
from mynews.domain.times import DAY, HOUR, Seconds
from mynews.engine.text.tokens import LEAD_CHARACTERS, stems
from mynews.store.hashes import fingerprint

REWRITTEN_WITHIN = 2 * DAY
"""A developing story may get a new headline, date and text within this time."""
RENAMED_WITHIN = 3 * HOUR
"""Correcting a slug may move the date by this much. A daily item's dates are further apart."""
LINKED_WITHIN = 3 * DAY
"""Items of two feeds can be one article only if their dates are at most this far apart."""
SOME, HALF, NEARLY_ALL = 0.3, 0.5, 0.9
"""Thresholds for `_overlap`."""
STUB_WORDS = 4
"""A text with fewer words, such as "Comments" or "Click to read more", is a stub."""

_NUMBER = re.compile(r"(\d{1,9})")


class Signature(NamedTuple):
    """The hashes and date by which an item is matched. A missing field is None."""

    key: int
    link: int | None
    title: int
    """0 if nothing but the key is known."""
    text: int | None
    published: Seconds | None


class ItemText(NamedTuple):
    title: str
    text: str

    @classmethod
    def of(cls, title: str, summary: str, body: str) -> Self:
        return cls(title, (body or summary)[:LEAD_CHARACTERS])


class Similarity(NamedTuple):
    """How well two items match. Among several matches, the greatest wins."""

    equal_fields: int
    shared_words: float


def signature_of(key: str, url: str, item: ItemText, published: Seconds | None) -> Signature:
    link, text = (fingerprint(part) if part else None for part in (url, item.text))
    return Signature(fingerprint(key), link, fingerprint(item.title), text, published)


def text_of(article: Article) -> ItemText:
    return ItemText.of(article.title, article.summary, article.body)


def date_of(article: Article) -> Seconds | None:
    return article.published.timestamp() if article.published else None


def similarity_in_feed(
    old: Signature, new: Signature, old_text: ItemText | None, new_text: ItemText
) -> Similarity | None:
    """The similarity of two items of one feed, or None if they are different articles.

    `old_text` is None if the old item's article has been pruned.
    """
    equal = [None if a is None or b is None else a == b for a, b in zip(old, new, strict=True)]
    key, link, title, text, date = equal
    if not old.title:
        return Similarity(1, 0) if key else None
    headline = 1.0 if title else _overlap(old_text.title, new_text.title) if old_text else 0.0
    lead = 1.0 if text else _overlap(old_text.text, new_text.text) if old_text else 0.0
    shorter = min(new_text.text, (old_text or new_text).text, key=len)
    # A stub text, or a date with no time of day, is too common to count as evidence alone.
    same_text = lead >= NEARLY_ALL and not _is_stub(shorter)
    same_date = date and (new.published or 0) % DAY != 0
    recent = _within(REWRITTEN_WITHIN, old.published, new.published)
    alike_text = text is None or lead >= SOME

    same: bool | None
    if key:
        # An item with no date or text can be matched only by its GUID.
        bare = text is None and date is None and link is not False and new.key != new.link
        reworded = headline >= HALF or (headline >= SOME and lead >= SOME)
        same = same_date or bare or (title and alike_text) or (recent and (reworded or same_text))
    elif link:
        same = (title and text) or (same_date and same_text)
        same = same or (headline >= HALF and (same_date or (alike_text and date is not False)))
    else:  # a corrected slug, or a new token in a private feed's links
        soon = _within(RENAMED_WITHIN, old.published, new.published)
        same = (title and text and soon) or (
            date and headline >= HALF and (text or (title and alike_text))
        )
    return Similarity(equal.count(True), headline + lead) if same else None


def same_with_one_link(one: Article, other: Article) -> bool:
    """Whether two articles with the same link, such as an import and a feed's, are the same."""
    old_text, new_text = text_of(one), text_of(other)
    if old_text.title == new_text.title and (_is_stub(old_text.text) or _is_stub(new_text.text)):
        return True
    old, new = (signature_of(a.url, a.url, text_of(a), date_of(a)) for a in (one, other))
    return similarity_in_feed(old, new, old_text, new_text) is not None


def same_across_feeds(
    old_text: ItemText, new_text: ItemText, old_date: Seconds | None, new_date: Seconds | None
) -> bool:
    """Whether two feeds' items with one link are one article, not two posts about one page."""
    if not _within(LINKED_WITHIN, old_date, new_date):
        return False
    headline = _overlap(old_text.title, new_text.title)
    lead = _overlap(old_text.text, new_text.text)
    if old_text.title == new_text.title:
        return True
    if _is_stub(old_text.text) or _is_stub(new_text.text):
        return headline > HALF
    return (headline >= SOME and lead >= HALF) or old_text.text == new_text.text


def _within(span: Seconds, one: Seconds | None, other: Seconds | None) -> bool:
    return one is None or other is None or abs(one - other) <= span


def _is_stub(text: str) -> bool:
    return len(_words(text)) < STUB_WORDS


def _overlap(one: str, other: str) -> float:
    """The fraction of the shorter text's words that the other text also has.

    A single shared word counts only if it is the whole of exactly one text. Consecutive titles of a
    numbered series score 0.

    >>> _overlap("Strike!", "Dockers strike"), _overlap("Monday's tides", "Friday's tides")
    (1.0, 0.0)
    >>> _overlap("Storm closes 12 roads", "Storm closes 30 roads")
    1.0
    >>> _overlap("Quay log 1", "Quay log 2")
    0.0
    """
    if _are_consecutive(one, other):
        return 0.0
    ours, theirs = _words(one), _words(other)
    shared, (fewest, most) = len(ours & theirs), sorted([len(ours), len(theirs)])
    return shared / fewest if shared >= 2 or shared == fewest == 1 < most else 0.0


def _words(text: str) -> set[str]:
    return {stem for stem in stems(text) if not stem[:1].isdigit()}


def _are_consecutive(one: str, other: str) -> bool:
    """Whether the texts differ only in their numbers, and one number differs by exactly 1."""
    ours, theirs = _NUMBER.split(one), _NUMBER.split(other)
    numbers = zip(ours[1::2], theirs[1::2], strict=False)
    return ours[::2] == theirs[::2] and any(abs(int(a) - int(b)) == 1 for a, b in numbers)
