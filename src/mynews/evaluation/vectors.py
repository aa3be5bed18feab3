"""Sentence vectors kept on disk, since encoding is most of the cost of a first replay."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from mynews.engine.documents import Floats
from mynews.engine.text.encoder import Encoder
from mynews.errors import StoreError


class CachedEncoder:
    """An encoder that encodes no text twice. The file holds hashes of texts, not the texts."""

    def __init__(self, encoder: Encoder, path: Path | None = None) -> None:
        self.name = encoder.name
        self.dimensions = encoder.dimensions
        self.knows = encoder.knows
        self._encoder = encoder
        self._path = path or user_cache_path("mynews") / "vectors.sqlite"

    def encode(self, texts: Sequence[str]) -> Floats:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=60)) as cache:
                cache.execute("PRAGMA synchronous = OFF")
                cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector)")
                return self._encode(texts, cache)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(
                f"{self._path}: cannot use this cache of vectors ({error}). It is safe to delete."
            ) from error

    def _encode(self, texts: Sequence[str], cache: sqlite3.Connection) -> Floats:
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        keys = [hashlib.sha256(ascii((self.name, text)).encode()).digest() for text in texts]
        missing = []
        for row, key in enumerate(keys):
            if found := cache.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone():
                vectors[row] = np.frombuffer(found[0], np.float32)
            else:
                missing.append(row)
        if missing:
            vectors[missing] = self._encoder.encode([texts[row] for row in missing])
            with cache:
                cache.executemany(
                    "INSERT OR IGNORE INTO vectors VALUES (?, ?)",
                    [(keys[row], vectors[row].tobytes()) for row in missing],
                )
        return vectors
