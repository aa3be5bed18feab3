"""What earlier runs of a filter gave, kept in a JSON file.

It holds articles and not units, because a map is trained anew whenever the context changes.
"""

import codecs
import os
import tempfile
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec

from mynews.domain.articles import Article, Item
from mynews.errors import InputError

TEXT_CHARACTERS = 20_000
"""How much of an article a filter reads."""
KEPT_FOR = timedelta(days=30)
KEPT_ARTICLES = 5_000
KEPT_CHARACTERS = 3_000


def text_of(article: Article) -> str:
    # A feed's summary is often just the opening of the body.
    summary = "" if article.body.startswith(article.summary[:80]) else article.summary
    return f"{article.title}\n{summary}\n{article.body[:TEXT_CHARACTERS]}"


class CoveredArticle(msgspec.Struct, frozen=True):
    id: str
    title: str
    at: Annotated[datetime, msgspec.Meta(tz=True)]
    text: str = ""
    """Empty for an article that was folded beneath another, since it covered nothing more."""


class _File(msgspec.Struct):
    version: Literal[1]
    covered: list[CoveredArticle]


class Covered:
    def __init__(self, given: Iterable[CoveredArticle] = ()) -> None:
        self._given = list(given)

    def recent(self, now: datetime) -> list[CoveredArticle]:
        """Oldest first."""
        recent = (given for given in self._given if now - given.at < KEPT_FOR)
        return sorted(recent, key=lambda given: given.at)[-KEPT_ARTICLES:]

    def add(self, items: Sequence[Item], at: datetime) -> None:
        at = at.astimezone(UTC)
        self._given = self.recent(at)
        for item in items:
            lead = item.article
            self._given.append(
                CoveredArticle(lead.id, lead.title, at, text_of(lead)[:KEPT_CHARACTERS])
            )
            self._given += [CoveredArticle(other.id, other.title, at) for other in item.also]

    @classmethod
    def load(cls, path: Path) -> Self:
        """A file that is missing or empty means that nothing has been covered."""
        try:
            data = path.read_bytes().removeprefix(codecs.BOM_UTF8) if path.exists() else b""
            return cls(msgspec.json.decode(data, type=_File).covered if data.strip() else ())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InputError(
                f"{path}: not a filter's state ({error}). Name a new file to start afresh."
            ) from None

    def save(self, path: Path) -> None:
        """Replace the file in one step, so that a crash leaves the old state or the new."""
        data = msgspec.json.format(msgspec.json.encode(_File(1, self._given)))
        target = path.resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as folder:
                draft = Path(folder, target.name)
                with draft.open("wb") as file:
                    file.write(data + b"\n")
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(target)
        except OSError as error:
            raise InputError(f"{path}: cannot save the state: {error.strerror}") from None
