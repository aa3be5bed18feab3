"""Online training of a self-organising map on sparse points: equation 7 and the adaptation rule.

The rule m += ζ h (x - m) shrinks every coordinate of every unit, but adds only to the few words
of x. So each unit is kept as a scale times a vector: shrinking changes the scale alone, and a
step costs units × n instead of units × words.
"""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mynews.engine.documents import Doubles

_SMALLEST_SCALE = 1e-100


@dataclass(frozen=True, slots=True, eq=False)
class Schedule:
    """For each step: the point to learn, the learning factor ζ (below 1) and the Gaussian's σ."""

    order: NDArray[np.intp]
    rates: Doubles
    sigmas: Doubles


def train(start: Doubles, points: csr_array, schedule: Schedule) -> Doubles:
    """The units of a square map after training. `start` and the result are (units, words)."""
    # Word by word, so that one word's coordinates in all units are adjacent in memory.
    vectors = np.array(start.T, order="C")
    scales = np.ones(len(start))
    _adapt(
        vectors,
        scales,
        np.vecdot(start, start),
        (points.indptr.astype(np.intp), points.indices.astype(np.intp), points.data),
        (schedule.order, schedule.rates, schedule.sigmas),
    )
    return (vectors * scales).T


@njit(cache=True, error_model="numpy")
def _adapt(
    vectors: Doubles,
    scales: Doubles,
    squares: Doubles,
    points: tuple[NDArray[np.intp], NDArray[np.intp], Doubles],
    schedule: tuple[NDArray[np.intp], Doubles, Doubles],
) -> None:
    """Unit j is scales[j] * vectors[:, j], and squares[j] is its squared length."""
    starts, words, values = points
    order, rates, sigmas = schedule
    units = len(scales)
    dots, pulls = np.empty(units), np.empty(units)
    bell = np.empty(round(math.sqrt(units)))
    for step, point in enumerate(order):
        entries = range(starts[point], starts[point + 1])
        square = 0.0
        dots[:] = 0
        for entry in entries:
            value, coordinates = values[entry], vectors[words[entry]]
            square += value * value
            for j in range(units):
                dots[j] += value * coordinates[j] * scales[j]

        _fill_pulls(pulls, bell, _best_unit(squares, dots), rates[step], sigmas[step])
        for j in range(units):
            pull, rest = pulls[j], 1 - pulls[j]
            squares[j] = rest * rest * squares[j] + 2 * pull * rest * dots[j] + pull * pull * square
            scales[j] *= rest
            pulls[j] = pull / scales[j]
        for entry in entries:
            value, coordinates = values[entry], vectors[words[entry]]
            for j in range(units):
                coordinates[j] += pulls[j] * value
        # In 64 steps no scale can fall from here to the least that a float holds.
        if step % 64 == 0:
            _absorb_small_scales(vectors, scales)


@njit(cache=True)
def _best_unit(squares: Doubles, dots: Doubles) -> int:
    """Equation 7: |x - m|² is |m|² - 2 x·m, plus a term that all units share."""
    best, least = 0, math.inf
    for j in range(len(dots)):
        distance = squares[j] - 2 * dots[j]
        if distance < least:
            best, least = j, distance
    return best


@njit(cache=True, error_model="numpy")
def _fill_pulls(pulls: Doubles, bell: Doubles, winner: int, rate: float, sigma: float) -> None:
    """ζ h for every unit. A Gaussian on a grid is the product of one along each side."""
    side = len(bell)
    for distance in range(side):
        exponent = distance * distance / (2 * sigma * sigma)
        # Smaller pulls change nothing, and their products would be slow subnormal numbers.
        bell[distance] = math.exp(-exponent) if exponent < 100 else 0.0
    for row in range(side):
        pull = rate * bell[abs(row - winner // side)]
        for column in range(side):
            pulls[row * side + column] = pull * bell[abs(column - winner % side)]


@njit(cache=True)
def _absorb_small_scales(vectors: Doubles, scales: Doubles) -> None:
    for j in range(len(scales)):
        if scales[j] < _SMALLEST_SCALE:
            for word in range(len(vectors)):
                vectors[word, j] *= scales[j]
            scales[j] = 1
