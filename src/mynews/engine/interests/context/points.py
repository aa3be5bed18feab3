"""A context's n-grams as weighted points in word space: equations 1 to 6."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mynews.engine.interests.context.corpus import Context

UNKNOWN_WORD = 1e-9
"""The general frequency taken for a word that is too rare to be listed."""


@dataclass(frozen=True, slots=True, eq=False)
class Points:
    axes: NDArray[np.int32]
    """The corpus's axes that the context uses, ascending. No point leaves their span."""
    grams: csr_array
    """(points, axes): each distinct n-gram's words, at their rarity."""
    weights: NDArray[np.float64]
    """The balanced pf-if weight ω of each n-gram."""


def points(context: Context, n: int, alpha: float, general_english: bool) -> Points:
    """The distinct n-grams of a context. A document shorter than n is one n-gram."""
    corpus = context.corpus
    windows = [_windows(corpus.sequence(row), n) for row in context.rows]
    distinct, which = _distinct_rows(np.concatenate(windows))
    point, place = np.nonzero(distinct >= 0)
    axes, column = np.unique(distinct[point, place], return_inverse=True)

    if general_english:
        rarity = general_rarity([corpus.words[axis] for axis in axes])
    else:
        rarity = corpus.idf[axes].astype(np.float64)
    grams = csr_array((rarity[column], (point, column)))
    pf = np.bincount(which, np.repeat(context.weights, [len(w) for w in windows]))  # equation 3
    raw = pf * grams.sum(axis=1)  # equations 2 and 4
    return Points(axes, grams, (raw / raw.max()) ** alpha)  # equations 5 and 6


def general_rarity(words: list[str]) -> NDArray[np.float64]:
    """The -log e of equation 4, from each word's frequency in general English."""
    # Its tables take 45 MB, and only the literal reading needs them.
    from wordfreq import get_frequency_dict

    frequencies = get_frequency_dict("en")
    return -np.log([frequencies.get(word, UNKNOWN_WORD) for word in words])


def _windows(sequence: NDArray[np.int32], n: int) -> NDArray[np.int32]:
    padding = np.full(max(n - len(sequence), 0), -1, np.int32)
    return sliding_window_view(np.concatenate([sequence, padding]), n)


def _distinct_rows(rows: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """As `np.unique(rows, axis=0, return_inverse=True)`, which is several times slower."""
    order = np.lexsort(rows.T[::-1])
    first = np.concatenate([[True], np.diff(rows[order], axis=0).any(axis=1)])
    which = np.empty(len(rows), np.intp)
    which[order] = first.cumsum() - 1
    return rows[order[first]], which
