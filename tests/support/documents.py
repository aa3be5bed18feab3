"""Documents with planted vectors: one topic's articles lie close, and different topics' apart."""

import zlib

import numpy as np

from mynews.domain.subjects import SUBJECT_NAMES
from mynews.domain.times import HOUR
from mynews.engine.documents import TAGS, UNTAGGED, Analysis, Document
from mynews.engine.text.tokens import terms

DIMENSIONS = 96
NOON = 1_700_049_600.0

TOPICS = {
    "chess": "sport/chess",
    "rugby": "sport/rugby",
    "budget": "politics/economy",
    "election": "politics/elections",
    "vaccine": "health/medicine",
    "comet": "science/space",
    "opera": "entertainment/music",
    "harbour": "business/trade",
}


def direction(name):
    vector = np.random.default_rng(zlib.crc32(name.encode())).normal(size=DIMENSIONS)
    return vector / np.linalg.norm(vector)


def tags(subject):
    """All of the weight on one subject."""
    found = UNTAGGED.copy()
    found["id"] = (SUBJECT_NAMES.index(subject) + np.arange(TAGS)) % len(SUBJECT_NAMES)
    found["weight"][0] = 1
    return found


def document(id, topic, *, hours_old=1.0, source="", story=None, original=None, **fields):
    """Cosines are about 0.55 within a topic, 0.85 within a story and 0.15 within a section."""
    category = TOPICS.get(topic, topic)
    story = story or original or id
    vector = (
        0.4 * direction("section " + category.partition("/")[0])
        + 0.62 * direction(topic)
        + 0.55 * direction("story " + story)
        + 0.39 * direction("wording " + (original or id))
    )
    vector = (vector / np.linalg.norm(vector)).astype(np.float32)
    title = fields.pop("title", f"{topic.capitalize()} report {id}")
    labels = {name: fields.pop(name) for name in ("format", "language", "thread") if name in fields}
    if subject := fields.pop("subject", None):
        labels["subjects"] = tags(subject)
    fields.setdefault("analysis", Analysis(vector, category, story, original or id, **labels))
    return Document(id, title, source, NOON - hours_old * HOUR, terms(title), **fields)


def between(id, category="world", story=None, **shares):
    """An article whose vector mixes the named directions."""
    vector = sum(share * direction(name) for name, share in shares.items())
    vector = (vector / np.linalg.norm(vector)).astype(np.float32)
    return document(id, category, analysis=Analysis(vector, category, story or id, id))


def about(topic, count, **fields):
    """Separate stories on one topic, with ids such as chess-0."""
    return [document(f"{topic}-{number}", topic, **fields) for number in range(count)]


def newsstand(each=30):
    """Every topic, from six sources, over the last day and a quarter."""
    return [
        document(f"{topic}-{n}", topic, hours_old=1 + n * 30 / each, source=f"Outlet {(n + t) % 6}")
        for t, topic in enumerate(TOPICS)
        for n in range(each)
    ]
