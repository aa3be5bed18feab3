"""Documents with planted topics, for tests that need no text."""

import zlib

import numpy as np

from mynews.engine.documents import Analysis, Document
from mynews.engine.text.tokens import terms

DIMENSIONS = 128


def direction(name):
    vector = np.random.default_rng(zlib.crc32(name.encode())).normal(size=DIMENSIONS)
    return vector / np.linalg.norm(vector)


def report(event, number, category="sport", time=0.0, story=None):
    """Two reports of one event have a cosine of about 0.75, and of one category about 0.15."""
    name = f"{event} {number}"
    vector = direction(category) + 2 * direction(event) + 1.3 * direction(name)
    vector = (vector / np.linalg.norm(vector)).astype(np.float32)
    analysis = Analysis(vector, category, event if story is None else story, name)
    return Document(name, event, "wire", time, terms(event), analysis)
