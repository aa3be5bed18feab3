"""Tags an article with the subjects whose descriptions are nearest to it in meaning."""

from collections.abc import Callable, Sequence

import numpy as np

from mynews.domain.subjects import SUBJECTS
from mynews.engine.documents import SUBJECT_TAG, TAGS, Floats, SubjectTags


class SubjectTagger:
    def __init__(self, encode: Callable[[Sequence[str]], Floats], temperature: float) -> None:
        texts = [
            text
            for name, words in SUBJECTS.items()
            for text in (f"{name} news: {words}", f"{name} news", words)
        ]
        vectors = _unit(encode(texts).reshape(len(SUBJECTS), 3, -1).sum(axis=1))
        # What all news has in common does not tell subjects apart.
        self._mean = vectors.mean(axis=0)
        self._subjects, self._temperature = _unit(vectors - self._mean), temperature

    def tag(self, vector: Floats) -> SubjectTags:
        """`vector` is the encoder's own. The weights are a softmax of cosines, at unit length."""
        cosines = self._subjects @ _unit(vector - self._mean)
        tags = np.zeros(TAGS, SUBJECT_TAG)
        tags["id"] = nearest = np.argsort(-cosines, kind="stable")[:TAGS]
        tags["weight"] = _unit(np.exp((cosines[nearest] - cosines.max()) / self._temperature))
        return tags


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
