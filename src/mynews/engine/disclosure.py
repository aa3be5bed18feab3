"""A reader as one request may know them: nothing that is hidden from the asker can be named."""

from collections.abc import Iterable
from dataclasses import replace

from mynews.domain.times import Seconds
from mynews.engine.documents import Document
from mynews.engine.memory.articles import Articles
from mynews.engine.memory.history import Read
from mynews.engine.memory.reader import Reader


def disclosed(reader: Reader, articles: Articles, now: Seconds, *, public: bool) -> Reader:
    """The reader, or a copy that is dropped after the request."""

    def find(ids: Iterable[str]) -> dict[str, Document]:
        return {id_: named_at(document, now) for id_, document in articles.find(ids).items()}

    is_ahead = reader.clock.is_ahead_of(now)
    if is_ahead or now < reader.all_out_at:
        reader = Reader.restore(reader.user, reader.tree.settings, reader.state(), find)
    if is_ahead:
        reader.redate(now, reader.clock.correction(now))
    return _public_part(reader, now) if public and reader.knows_private else reader


def named_at(document: Document, now: Seconds) -> Document:
    """An article that is not yet out teaches like any other, but has no headline to quote."""
    return document if document.is_out(now) else replace(document, title="")


def _public_part(reader: Reader, now: Seconds) -> Reader:
    """Their interests are learned again, as if from public articles alone."""

    def public(reads: list[Read]) -> list[Read]:
        return [read for read in reads if read.document.feeds is None]

    part = Reader(reader.user, reader.tree.settings)
    part.history = reader.history.with_reads(
        public(reader.history.reads), public(reader.history.dislikes)
    )
    for read in part.history.reads:
        part.tree.learn(read.document, read.at, read.weight)
        part.context.learn(read.document.id, read.analysis.vector, read.weight)
    nodes = part.tree.view(now).ids
    part.stances = {id_: s for id_, s in reader.stances.items() if "//" not in id_ or id_ in nodes}
    part.showings, part.rules, part.separated = reader.showings, reader.rules, reader.separated
    return part
