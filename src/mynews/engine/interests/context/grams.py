"""The context map of section 2, trained on n-grams, as the paper reads and as repaired.

Importing this module loads Numba.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mynews.engine.documents import Floats
from mynews.engine.interests.context.corpus import Context, Rows, unit_rows
from mynews.engine.interests.context.points import points
from mynews.engine.interests.context.training import Schedule, train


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


class GramMap:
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
