"""The rectangular grid on which a self-organising map's units lie, numbered row by row."""

from functools import cache

import numpy as np
from numpy.typing import NDArray


@cache
def squared_distances(side: int) -> NDArray[np.float64]:
    """Between every two units of a `side` by `side` grid.

    >>> squared_distances(2)[0].tolist()
    [0.0, 1.0, 1.0, 2.0]
    """
    rows, columns = np.divmod(np.arange(side * side), side)
    return np.asarray((rows[:, None] - rows) ** 2 + (columns[:, None] - columns) ** 2, np.float64)


@cache
def neighbourhood(side: int, sigma: float) -> NDArray[np.float64]:
    """The Gaussian h(d) of the adaptation rule: row i says how far each unit follows unit i."""
    return np.exp(-squared_distances(side) / (2 * sigma**2))
