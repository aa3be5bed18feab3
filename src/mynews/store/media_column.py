"""The column type that holds an article's media."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Dialect, Text, TypeDecorator

from mynews.domain.articles import Media

_decode = msgspec.json.Decoder(tuple[Media, ...]).decode


class MediaList(TypeDecorator[Sequence[Media]]):
    """A JSON array, or "" for none."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Sequence[Media] | None, dialect: Dialect) -> str:
        return msgspec.json.encode(value).decode() if value else ""

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[Media, ...]:
        return _decode(value) if value else ()
