"""Whether two feed items are one. No single field decides: publishers edit them all, and reuse
keys and links. In doubt an item is new, since a double loses nothing and a false match does."""

from typing import NamedTuple, Self

from mynews.domain.articles import Article
from mynews.engine.documents import DAY, Seconds
from mynews.engine.text.tokens import LEAD_CHARACTERS, stems
from mynews.store.hashes import fingerprint

EDITED_WITHIN = 2 * DAY
"""A running report is rewritten within this time, and may keep as little as `SOME` of its words."""
LINKED_WITHIN = 14 * DAY
"""Another feed points to an article within this time."""
SOME, MOST = 0.3, 0.6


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


def in_one_feed(old: Traits, new: Traits, was: Wording | None, now: Wording) -> Likeness | None:
    """How alike the items are, if they are the same. `was` is None if the old one was pruned."""
    key, link, *content = (
        None if a is None or b is None else a == b for a, b in zip(old, new, strict=True)
    )
    title, text, date = content
    shared = _shared_words(" ".join(was), " ".join(now)) if was else 0.0
    recent = _within(EDITED_WITHIN, old.published, new.published)
    reworded = shared >= (SOME if recent else MOST)
    if not old.title:
        same = key
    elif key:
        # A bare headline that changes has nothing else to agree on.
        same = any(content) or reworded or [link, *content].count(False) == 1
    elif link:
        same = content.count(True) > content.count(False) or (reworded and date is not False)
    else:
        # A corrected slug, or a new token in a private feed's links.
        same = (title and text and date is None) or (
            date and ((title and text is None) or ((title or text) and shared >= MOST))
        )
    return Likeness([key, link, *content].count(True), shared) if same else None


def across_feeds(
    was: Wording, now: Wording, then: Seconds | None, published: Seconds | None
) -> bool:
    """Whether two feeds' items with one link are one article, and not two that point to a page."""
    if not _within(LINKED_WITHIN, then, published):
        return was == now
    alike = max(_shared_words(was.title, now.title), _shared_words(" ".join(was), " ".join(now)))
    return was.title == now.title or alike >= MOST


def _within(span: Seconds, one: Seconds | None, other: Seconds | None) -> bool:
    return one is None or other is None or abs(one - other) <= span


def _shared_words(one: str, other: str) -> float:
    """The share of the shorter text's words that the other has. Two of a series share none.

    >>> _shared_words("Dockers strike", "Dockers end their strike")
    1.0
    >>> _shared_words("Episode 12 is out", "Episode 13 is out")
    0.0
    """
    if one != other and _without_digits(one) == _without_digits(other):
        return 0.0
    ours, theirs = set(stems(one)), set(stems(other))
    shared, fewest = len(ours & theirs), min(len(ours), len(theirs))
    return shared / fewest if shared >= min(2, fewest) > 0 else 0.0


def _without_digits(text: str) -> str:
    return "".join(character for character in text if not character.isdigit())
