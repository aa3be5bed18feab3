"""How much a report looks like another of the same story, from about 0 to about 1."""

from dataclasses import dataclass

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.stories.report import MOST_TERMS
from mynews.engine.stories.window import Overlap

_MEANING = 0.6
"""The sentence vectors' share of likeness. Words have the rest."""
_RELATED = 0.4
"""Below this sentence cosine, shared words may be a coincidence, and count for less."""
_WORDS_ALONE = 1.5
"""Puts TF-IDF cosines on the same scale, for a report without a sentence vector."""
_HOUSE_STYLE = 0.05
"""What two reports have in common just by coming from one outlet."""
_BEYOND_HEADLINES = 0.15
"""The most that one outlet's leads can add to its headlines."""

# Two bare headlines of one story have less in common than two leads do.
_BY_LENGTH = ((np.arange(MOST_TERMS + 1).clip(6, 40) / 20) ** -0.1).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Meaning:
    """A sentence vector."""

    vector: Floats
    unrelated: float
    """The cosine that the encoder gives to unrelated texts: near 0 for some, 0.7 for others."""

    def cosines(self, vectors: Floats) -> Floats:
        """On a scale where unrelated texts get 0, whatever the encoder."""
        cosines = vectors @ self.vector
        return np.asarray((cosines - self.unrelated) / (1 - self.unrelated))


def by_meaning(overlap: Overlap, cosines: Floats) -> Floats:
    words = overlap.words * (cosines / _RELATED).clip(0, 1)
    likeness = _MEANING * cosines + (1 - _MEANING) * words
    if overlap.has_kicker:
        # The kicker alone makes the sentence vectors of short headlines alike.
        likeness[overlap.shared == 0] /= 2
    return _for_length(overlap, likeness)


def by_words(overlap: Overlap) -> Floats:
    # One word in common may be a coincidence, however rare it is.
    words = np.where(overlap.shared > 1, overlap.words, overlap.words / 2)
    return _for_length(overlap, np.float32(_WORDS_ALONE) * words)


def within_one_outlet(likeness: Floats, overlap: Overlap) -> Floats:
    """Leads that have more in common than their headlines do may just be boilerplate."""
    suspect = overlap.words > overlap.headlines + _HOUSE_STYLE
    most = np.where(suspect, overlap.headlines + _BEYOND_HEADLINES, np.inf)
    return np.asarray(np.minimum(likeness - _HOUSE_STYLE, most), np.float32)


def _for_length(overlap: Overlap, likeness: Floats) -> Floats:
    return np.asarray(likeness * _BY_LENGTH[overlap.length] * _BY_LENGTH[overlap.their_lengths])
