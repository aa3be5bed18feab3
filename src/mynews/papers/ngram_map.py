"""The context map of section 2, trained on n-grams, as the paper reads and as repaired.

Importing this module loads Numba.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mynews.engine.documents import Floats, Rows
from mynews.papers.som_training import Schedule, train
from mynews.papers.word_space import Context, unit_rows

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


@dataclass(frozen=True, slots=True)
class MapSettings:
    """The defaults are the repaired reading. The paper gives no value but `alpha`."""

    side: int = 10
    n: int = 5
    alpha: float = 0.7
    epochs: int = 3
    rate: float = 0.1
    """The learning factor at the first step. It falls evenly to zero."""
    last_sigma: float = 2.0
    """The Gaussian shrinks evenly from half the side to this."""
    general_english: bool = False
    """Judge a word's rarity by general English and leave documents as counts, with no IDF."""
    weight_as_length: bool = False
    """A point's weight is its coordinates. Otherwise it is how often the point is drawn."""
    random_start: bool = False
    """Start units from random values. Otherwise each starts from a point."""
    seed: int = 0


REPAIRED = MapSettings()
LITERAL = MapSettings(last_sigma=0, general_english=True, weight_as_length=True, random_start=True)

STEPS = (2_000, 300_000)
"""The fewest and the most, whatever the number of points."""


class NgramMap:
    def __init__(self, context: Context, settings: MapSettings = REPAIRED) -> None:
        corpus = context.corpus
        self.side = settings.side
        self.documents = corpus.tf if settings.general_english else corpus.tfidf
        axes, start, inputs, schedule = prepare(context, settings)
        units = train(start, inputs, schedule)
        self.units: Floats = np.zeros((len(units), len(corpus.words)), np.float32, order="F")
        """(units, words), at unit length."""
        self.units[:, axes] = units / np.linalg.norm(units, axis=1)[:, None]

    def cosines(self, rows: Rows) -> Floats:
        """The sim(D, m) of section 3.1, shape (rows, units)."""
        cosines: Floats = self.documents[rows] @ self.units.T
        return cosines


def prepare(
    context: Context, settings: MapSettings
) -> tuple[NDArray[np.int32], NDArray[np.float64], csr_array, Schedule]:
    """The axes in use, and then the arguments of `train`."""
    random = np.random.default_rng(settings.seed)
    cloud = points(context, settings.n, settings.alpha, settings.general_english)
    count, units = len(cloud.weights), settings.side**2
    if settings.weight_as_length:
        inputs, chances = csr_array(cloud.grams.sign() * cloud.weights[:, None]), None  # equation 1
    else:
        inputs, chances = unit_rows(cloud.grams), cloud.weights / cloud.weights.sum()

    if settings.random_start:
        start = random.random((units, len(cloud.axes)))
    else:
        start = inputs[random.choice(count, units, p=chances)].toarray()

    steps = int(np.clip(settings.epochs * count, *STEPS))
    schedule = Schedule(
        order=random.choice(count, steps, p=chances),
        rates=np.linspace(settings.rate, 0, steps, endpoint=False),
        sigmas=np.linspace(settings.side / 2, settings.last_sigma, steps, endpoint=False),
    )
    return cloud.axes, start, inputs, schedule
