"""Tags an article with the subjects whose descriptions are nearest to it in meaning.

A headline such as "What happens when a stream is dropped?" could be about anything, so what its
section of its source usually carries counts too.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from mynews.domain.subjects import SUBJECTS
from mynews.engine.documents import SUBJECT_TAG, TAGS, Floats, SubjectTags


@dataclass(frozen=True, slots=True)
class SubjectConfig:
    temperature: float = 0.14
    smoothing: float = 2
    """A section's mean starts at that of all articles, with the weight of this many."""
    memory: int = 500
    """In articles. A mean follows about this many of its latest."""
    sections: int = 5_000
    part_weight: float = 3.0
    """In a typed list such as "Tennis and golf", that of its parts, beside 1 for the whole."""


class SectionMeans:
    """Running means of the vectors of each section, and of all."""

    def __init__(self, config: SubjectConfig) -> None:
        self._config = config
        self._means: dict[Hashable, tuple[Floats, int]] = {}
        """With their counts, the most recently changed last. None stands for all articles."""

    def add(self, section: Hashable, vector: Floats) -> None:
        for key in (section, None):
            mean, count = self._means.pop(key, (vector, 0))
            count = min(count + 1, self._config.memory)
            self._means[key] = mean + (vector - mean) / count, count
        if len(self._means) > self._config.sections:
            del self._means[next(iter(self._means))]

    def in_context(self, section: Hashable, vector: Floats) -> Floats:
        """The vector, plus the way in which its section differs from all articles."""
        if section not in self._means:
            return vector
        (mean, count), (overall, _) = self._means[section], self._means[None]
        return vector + (mean - overall) * (count / (count + self._config.smoothing))


class SubjectTagger:
    def __init__(self, encode: Callable[[Sequence[str]], Floats], config: SubjectConfig) -> None:
        texts = [
            text
            for name, words in SUBJECTS.items()
            for text in (f"{name} news: {words}", f"{name} news", words)
        ]
        vectors = _unit(encode(texts).reshape(len(SUBJECTS), 3, -1).sum(axis=1))
        # What all news has in common does not tell subjects apart.
        self._mean = vectors.mean(axis=0)
        self._subjects, self._config = _unit(vectors - self._mean), config

    def tag(self, vector: Floats) -> SubjectTags:
        return _strongest(self._weights(vector))

    def tag_list(self, vector: Floats, parts: Sequence[Floats]) -> SubjectTags:
        """The vector of a list lies between its parts, and may be near none of their subjects."""
        by_part = np.max([self._weights(part) for part in parts], axis=0)
        return _strongest(self._weights(vector) + self._config.part_weight * by_part)

    def _weights(self, vector: Floats) -> Floats:
        """A softmax of the cosines to the subjects, with 1 for the nearest."""
        cosines = self._subjects @ _unit(vector - self._mean)
        return np.asarray(np.exp((cosines - cosines.max()) / self._config.temperature))


def list_parts(text: str) -> list[str]:
    """The items of a short list, or else the whole text.

    >>> list_parts("Storms, wildfires and floods")
    ['Storms', 'wildfires', 'floods']
    """
    parts = [part for part in re.split(r"\s*(?:[,;/]|\s(?:and|or|&)\s)\s*", text) if part]
    return parts if 0 < len(parts) <= TAGS else [text]


def _strongest(weights: Floats) -> SubjectTags:
    tags = np.zeros(TAGS, SUBJECT_TAG)
    tags["id"] = nearest = np.argsort(-weights, kind="stable")[:TAGS]
    tags["weight"] = _unit(weights[nearest])
    return tags


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-9))
