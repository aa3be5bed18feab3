"""The encoder and taxonomy that an install's articles are analysed with, and changing them."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from mynews.errors import SetupError
from mynews.service.leases import Leases
from mynews.settings import Settings
from mynews.store import documents, meta, states
from mynews.store.database import Database
from mynews.store.hashes import short_id

# Names in the `meta` table.
METHOD = "analysis method"
REENCODING = "re-encoding"

_SERVING = "serve"


class AnalysisMethod:
    def __init__(self, database: Database, settings: Settings, leases: Leases) -> None:
        self._database, self._settings, self._leases = database, settings, leases
        self._setting = f"{settings.encoder} {settings.taxonomy}"

    def stored(self, db: Connection) -> str:
        return meta.get(db, METHOD)

    def wanted(self) -> str:
        taxonomy = self._settings.taxonomy
        if taxonomy is None or not taxonomy.is_file():
            return self._settings.encoder
        return f"{self._settings.encoder} with taxonomy {short_id(taxonomy.read_bytes())}"

    @contextmanager
    def held(self) -> Iterator[None]:
        """For as long as a server holds it, no process with other settings may change it."""
        with self._leases.hold("\n".join([_SERVING, self.wanted(), self._setting])):
            with self._database.read() as db:
                self._require_agreement(db, self.wanted())
            yield

    def adopt(self) -> str:
        """Vectors from two encoders cannot be compared, so a change discards them all."""
        wanted = self.wanted()
        with self._database.write() as db:
            if (stored := self.stored(db)) != wanted:
                self._require_agreement(db, wanted)
                meta.put(db, METHOD, wanted)
                if stored:
                    meta.put(db, REENCODING, "yes")
                    documents.discard_vectors(db)
                    states.discard(db)
        return wanted

    def finish_change(self) -> bool:
        """Say whether the last article has just been encoded again, after a change."""
        with self._database.read() as db:
            if not meta.get(db, REENCODING) or documents.count_pending(db):
                return False
        with self._database.write() as db:
            meta.put(db, REENCODING, "")
            states.discard(db)  # what was learned meanwhile lacked the vectors
        return True

    def _require_agreement(self, db: Connection, wanted: str) -> None:
        """A server agrees if it has the same method, or names the same file, which was edited."""
        for purpose in self._leases.held(db).values():
            kind, *theirs = purpose.split("\n")
            if kind == _SERVING and wanted != theirs[0] and self._setting != theirs[1]:
                raise SetupError(
                    f"A running server analyses articles with {theirs[0]}, and this process would "
                    f"use {wanted}. Give both the same settings, or stop the server first."
                )
