"""Tags an article with the subjects whose descriptions are nearest to it in meaning.

A headline such as "What happens when a stream is dropped?" could be about anything, so what its
section of its source usually carries counts too.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from mynews.domain.subjects import SUBJECTS
from mynews.engine.documents import SUBJECT_TAG, TAGS, Doubles, Floats, SubjectTags


@dataclass(frozen=True, slots=True)
class SubjectConfig:
    temperature: float = 0.14
    smoothing: float = 2
    """A section's mean starts at that of all articles, with the weight of this many."""
    part_weight: float = 3.0
    """In a typed list such as "Tennis and golf", that of its parts, beside 1 for the whole."""


class SectionMeans:
    """The mean vector of each section, over the articles that have been added and not removed."""

    def __init__(self) -> None:
        self._sums: dict[Hashable, tuple[Doubles, int]] = {}
        """With their counts. None stands for all articles."""

    def add(self, section: Hashable, vector: Floats, times: int = 1) -> None:
        """-1 times removes it."""
        for key in (section, None):
            total, count = self._sums.pop(key, (np.float64(0), 0))
            if count + times:
                self._sums[key] = total + times * vector.astype(np.float64), count + times

    def offset(self, section: Hashable) -> tuple[Doubles | float, int]:
        """How its mean differs from that of all articles, and how many articles it has."""
        if section not in self._sums:
            return 0.0, 0
        (total, count), (overall, every) = self._sums[section], self._sums[None]
        return total / count - overall / every, count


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

    def tag_in_section(self, vector: Floats, offset: Doubles | float, count: int) -> SubjectTags:
        shift = offset * (count / (count + self._config.smoothing))
        return _strongest(self._weights((vector + shift).astype(np.float32)))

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
