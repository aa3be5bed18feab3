"""The weights of the signals, learned one choice at a time.

A reader picks article i from a list with probability softmax(w · x)_i. The belief about w is a
Gaussian, and each choice updates it by one Newton step (a Laplace approximation). A reader's own
weights are the install's plus a leaning, whose prior is zero: a two-level Bayesian model.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mynews.engine.archive import State
from mynews.engine.documents import Floats
from mynews.engine.memory.reader import Reader
from mynews.engine.ranking.signals.catalogue import PLACE, SIGNALS, Values

Doubles = NDArray[np.float64]

DEFAULTS = np.array([signal.weight for signal in SIGNALS])
SPREADS = np.array([signal.spread for signal in SIGNALS])

MEMORY = 2_500
"""In choices. Older evidence fades, so the weights can follow a change in the audience."""
PERSONAL = 0.5
"""How far one reader may differ from the install, as a share of each signal's spread."""
IN_VISIT = 0.6
"""The same, for how far the weights within a visit may differ from those on a return."""
TRUST = 20
"""After this many choices from showings, they count for as much as the reads without one."""


def matrix(values: Values, count: int) -> Floats:
    """(signals, candidates)."""
    signals = np.zeros((len(SIGNALS), count), np.float32)
    for name, value in values.items():
        signals[PLACE[name]] = value
    return signals


@dataclass(frozen=True, slots=True, eq=False)
class Choice:
    """A read, beside what the reader could have read."""

    signals: Floats
    """(signals, options). The first option is the one chosen."""
    counts: Floats
    """How many articles each option stands for, where they are a sample."""
    shown: bool
    visiting: bool


class Belief:
    """About the weights on a return, and about how they differ within a visit.

    Both are held as distances from the defaults, in spreads, so the prior is a unit Gaussian.
    """

    def __init__(self) -> None:
        self.mean = np.zeros(2 * len(SIGNALS))
        self.precision = np.eye(2 * len(SIGNALS))

    def shift(self, *, visiting: bool) -> Doubles:
        always, in_visit = self.mean.reshape(2, -1)
        return np.asarray(always + IN_VISIT * in_visit if visiting else always)

    def update(self, gradient: Doubles, curvature: Doubles, *, visiting: bool) -> None:
        parts = np.array([1.0, IN_VISIT * visiting])
        self.precision += (np.eye(len(self.mean)) - self.precision) / MEMORY
        self.precision += np.block([[a * b * curvature for a in parts] for b in parts])
        self.mean += np.linalg.solve(self.precision, np.outer(parts, gradient).ravel())


class Blend:
    """The install's weights, or those of one account.

    Choices from showings say what readers prefer. Other reads also say what they came across,
    so the two are learned apart, and showings take over as they come in.
    """

    def __init__(self) -> None:
        self._shown, self._unprompted = Belief(), Belief()
        self._showings = 0.0

    def weights(self, reader: Reader, *, visiting: bool) -> Floats:
        trust = self._showings / (self._showings + TRUST)
        shift = trust * self._shown.shift(visiting=visiting)
        shift += (1 - trust) * self._unprompted.shift(visiting=visiting)
        return _weights(shift, reader).astype(np.float32)

    def learn(self, reader: Reader, choice: Choice) -> None:
        belief = self._shown if choice.shown else self._unprompted
        self._showings += 1 if choice.shown else -self._showings / MEMORY
        scores = _weights(belief.shift(visiting=choice.visiting), reader) @ choice.signals
        chances = choice.counts * np.exp(scores - scores.max())
        chances /= chances.sum()
        surprises = (choice.signals - (choice.signals @ chances)[:, None]) * SPREADS[:, None]
        gradient = surprises[:, 0]
        # Half of the curvature is the gradient's own, which bounds the step after a freak choice.
        curvature = ((surprises * chances) @ surprises.T + np.outer(gradient, gradient)) / 2
        belief.update(gradient, curvature, visiting=choice.visiting)
        reader.leaning = _lean(reader.leaning, gradient, curvature)

    def state(self) -> State:
        beliefs = (self._shown, self._unprompted)
        return {
            "means": np.array([belief.mean for belief in beliefs]),
            "precisions": np.array([belief.precision for belief in beliefs]),
            "showings": self._showings,
        }

    def load(self, state: State) -> None:
        self._shown.mean, self._unprompted.mean = state["means"].copy()
        self._shown.precision, self._unprompted.precision = state["precisions"].copy()
        self._showings = state["showings"]


def _weights(shift: Doubles, reader: Reader) -> Doubles:
    if reader.leaning is not None:
        shift = shift + reader.leaning[0]
    return np.asarray(DEFAULTS + SPREADS * shift)


def _lean(leaning: Floats | None, gradient: Doubles, curvature: Doubles) -> Floats:
    """The same step for one reader, with a diagonal precision. The rows are mean and evidence."""
    mean, evidence = np.zeros((2, len(SIGNALS))) if leaning is None else leaning
    evidence = evidence + curvature.diagonal()
    return np.array([mean + gradient / (PERSONAL**-2 + evidence), evidence], np.float32)
