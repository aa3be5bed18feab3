"""Gives each stored article its vector, category, story and thread, once for all processes."""

import threading
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection

from mynews.domain.articles import Article
from mynews.errors import SetupError
from mynews.service.learning.method import AnalysisMethod
from mynews.service.leases import Leases
from mynews.service.progress import Progress, silent
from mynews.settings import Settings
from mynews.store import documents, indexing, log, regrouping
from mynews.store.database import Database

if TYPE_CHECKING:
    from mynews.engine.stories.analyser import Analyser, Encoded
    from mynews.engine.text.encoder import Embedding

BATCH = 256
"""Articles analysed in one transaction: few enough that other writers hardly wait."""
LOW_PRIORITY_BATCH = 16
IMPORTED_AT_A_TIME = 256
"""News that arrives during a large import waits for no more of it than this."""


class _MethodChangedError(Exception):
    """Another process has changed the encoder or the taxonomy, or restored a backup."""


class _Batch(NamedTuple):
    articles: dict[str, Article]
    analyser: "Analyser"
    encoded: "Encoded"


class AnalysisQueue:
    def __init__(self, database: Database, settings: Settings, leases: Leases) -> None:
        self._database = database
        self._settings = settings
        self.method = AnalysisMethod(database, settings, leases)
        self._lock = threading.Lock()
        self._analyser: Analyser | None = None
        self._adopted = ""
        self._seen: int | None = None
        """How far into the log the analyser remembers."""

    def index_words(self) -> None:
        """Make every stored article findable by its words, which needs no encoder."""
        while True:
            with self._database.read() as db:
                if not indexing.any_unindexed(db):
                    return
            with self._database.write() as db:
                indexing.index_words(db, BATCH // 4 if self._database.low_priority else BATCH)

    def analyse_pending(self, progress: Progress = silent) -> int:
        """Analyse all that awaits it, which is everything after a change of encoder."""
        self.index_words()
        with self._database.read() as db:
            stored_method = self.method.stored(db)
        if stored_method and stored_method != self.method.wanted():
            with self._lock:
                self._loaded()
        with self._database.read() as db:
            total = documents.count_pending(db)
        done = 0

        def overall(task: str, of_these: int, _: int) -> None:
            progress(task, min(done + of_these, total), total)

        turns = self._turns()
        while done < total and (ids := next(turns, None)):
            self.analyse(ids, overall)
            done += len(ids)
        if self.method.finish_change():
            with self._lock:
                self._analyser = None  # it holds them in another order than a new process would
        return done

    def analyse(self, ids: Sequence[str], progress: Progress = silent) -> None:
        """Analyse those of the articles that await it, in this order."""
        size = LOW_PRIORITY_BATCH if self._database.low_priority else BATCH
        parts = [ids[start : start + size] for start in range(0, len(ids), size)]
        for number, batch in enumerate(self._encoded_in_turn(parts), 1):
            while batch:
                batch = self._encoded(self._store_or_reload(batch))
            progress("Analysing articles", min(number * size, len(ids)), len(ids))

    def embedding_of(self, text: str) -> "Embedding | None":
        """A sentence vector to compare with articles', if the encoder knows the text's language."""
        [embedding] = self._for_encoding().embeddings([Article("", text)])
        return embedding

    def unload(self) -> None:
        """Free the encoder and the latest articles' index until they are next needed."""
        with self._lock:
            self._analyser = None

    def _turns(self) -> Iterator[Sequence[str]]:
        """What to analyse next: all the news or, once that is done, some imports."""
        while True:
            with self._database.read() as db:
                position = log.head(db)
                news, imported = documents.pending_ids(db)
            if news or not imported:
                yield news
                continue
            # Listing takes time for each article that waits, so it is redone only after a change.
            for start in range(0, len(imported), IMPORTED_AT_A_TIME):
                yield imported[start : start + IMPORTED_AT_A_TIME]
                with self._database.read() as db:
                    head = log.head(db)
                    if log.targets_after(db, position, log.Kind.ARTICLE):
                        break
                position = head

    def _encoded_in_turn(self, parts: Sequence[Sequence[str]]) -> Iterator[_Batch | None]:
        """Encode each part while the one before is being stored, if that delays nobody."""
        if self._database.low_priority or len(parts) < 2:
            yield from map(self._encoded, parts)
            return
        with ThreadPoolExecutor(1) as ahead:
            coming = ahead.submit(self._encoded, parts[0])
            for part in parts[1:]:
                ready, coming = coming, ahead.submit(self._encoded, part)
                yield ready.result()
            yield coming.result()

    def _encoded(self, ids: Collection[str]) -> _Batch | None:
        with self._database.read() as db:
            articles = documents.pending(db, ids)
        if not articles:
            return None
        analyser = self._for_encoding()
        return _Batch(articles, analyser, analyser.encode(list(articles.values())))

    def _store_or_reload(self, batch: _Batch) -> Collection[str]:
        try:
            return self._store(batch)
        except _MethodChangedError:
            with self._lock, self._database.read() as db:
                self._analyser, self._adopted = None, ""
                if self.method.stored(db) == self.method.wanted():
                    return batch.articles
            raise SetupError("Another process has just changed the encoder. Try again.") from None

    def _store(self, encoded_batch: _Batch) -> Collection[str]:
        """Cluster and store a batch. If it changed while being encoded, return what is left."""
        batch, analyser, encoded = encoded_batch
        with self._lock:
            with self._database.read() as db:
                self._catch_up(db, analyser)  # most of it, before other writers must wait
            try:
                with self._database.write() as db:
                    still = documents.pending(db, batch)
                    if still != batch or analyser is not self._analyser:
                        return still
                    self._catch_up(db, analyser)
                    unanalysed = [
                        replace(document, analysis=None)
                        for document in documents.load(db, batch, log.head(db))
                    ]
                    analyses, changes = analyser.analyse_and_regroup(
                        list(batch.values()),
                        unanalysed,
                        encoded,
                        regrouping.assignments(db, batch),
                        partial(regrouping.is_seen_by_readers_of, db),
                    )
                    regrouping.apply(db, changes)
                    documents.save_analyses(db, dict(zip(batch, analyses, strict=True)))
                    indexing.index_vectors(db, batch)
                    self._seen = log.head(db)
            except BaseException:
                self._analyser = None  # it remembers stories that were never stored
                raise
        return ()

    def _catch_up(self, db: Connection, analyser: "Analyser") -> None:
        """Tell the analyser what other processes have analysed, regrouped or removed."""
        if self.method.stored(db) != self._adopted:
            raise _MethodChangedError
        head = log.head(db)
        ids: Collection[str]
        if self._seen is None:
            ids = documents.latest_analysed(db, analyser.capacity)
        else:
            ids = dict.fromkeys(log.targets_after(db, self._seen, log.Kind.ANALYSIS))
            analyser.forget(log.targets_after(db, self._seen, log.Kind.REMOVAL))
            regrouped = log.targets_after(db, self._seen, log.Kind.REGROUPING)
            analyser.regroup(regrouping.assignments(db, regrouped))
        analyser.remember([d for d in documents.load(db, ids, head) if d.analysis])
        self._seen = head

    def _for_encoding(self) -> "Analyser":
        """Encoding changes nothing, so it need not wait for a batch that is being stored."""
        if (analyser := self._analyser) and self._adopted:
            return analyser
        with self._lock:
            return self._loaded()

    def _loaded(self) -> "Analyser":
        if self._analyser is None:
            from mynews.service.learning.analysers import load_analyser

            self._analyser, self._seen = load_analyser(self._settings), None
        if not self._adopted:
            self._adopted = self.method.adopt()
        return self._analyser
