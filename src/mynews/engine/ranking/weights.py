"""Online Bayesian learning of a linear model's weights, one choice at a time.

A user picks article i from a list with probability softmax(w · x)_i. The posterior over w is a
Gaussian, which each choice updates by one Newton step (a Laplace approximation). A user's own
weights are the shared ones plus offsets, whose prior is zero: a two-level model.

Everything here is in standard units: a weight's distance from its prior mean, over the prior's
deviation. So the prior is a unit Gaussian, and a feature with no saved weight starts at zero.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mynews.engine.archive import State
from mynews.engine.documents import Doubles, Rows


@dataclass(frozen=True, slots=True)
class WeightsConfig:
    memory: int = 2_500
    """In choices. Older evidence decays, so that the weights follow a change in the audience."""
    user_deviation: float = 0.5
    """The prior's deviation for a user's offsets."""
    visit_deviation: float = 0.6
    """The same, for the difference between the weights within a visit and on a return."""
    impressions_for_half: int = 20
    """After this many choices from impressions, they count as much as the reads without one."""


class Posterior:
    """Over the weights on a return, followed by their differences within a visit."""

    def __init__(self, names: Sequence[str], config: WeightsConfig) -> None:
        self._names, self._config = list(names), config
        self._mean = np.zeros(2 * len(names))
        self._precision = np.eye(2 * len(names))

    def mean(self, *, visiting: bool) -> Doubles:
        always, in_visit = self._mean.reshape(2, -1)
        return np.asarray(always + self._config.visit_deviation * in_visit if visiting else always)

    def update(self, gradient: Doubles, curvature: Doubles, *, visiting: bool) -> None:
        parts = np.array([1.0, self._config.visit_deviation * visiting])
        self._precision += (np.eye(len(self._mean)) - self._precision) / self._config.memory
        self._precision += np.block([[a * b * curvature for a in parts] for b in parts])
        self._mean += np.linalg.solve(self._precision, np.outer(parts, gradient).ravel())

    def state(self) -> State:
        return {"names": self._names, "mean": self._mean, "precision": self._precision}

    def load(self, state: State) -> None:
        ours, theirs = _matching(self._names, state["names"])
        ours = np.append(ours, ours + len(self._names))
        theirs = np.append(theirs, theirs + len(state["names"]))
        self._mean, self._precision = np.zeros_like(self._mean), np.eye(len(self._mean))
        self._mean[ours] = state["mean"][theirs]
        self._precision[np.ix_(ours, ours)] = state["precision"][np.ix_(theirs, theirs)]


class UserOffsets:
    """Reads and updates one user's offsets, in the state that a ranker keeps about them."""

    def __init__(self, names: Sequence[str], config: WeightsConfig) -> None:
        # One string takes far less memory in each user's state than a list of names does.
        self._names, self._config = " ".join(names), config
        self._count = len(names)

    def mean(self, user_state: State) -> Doubles:
        return np.asarray(self._load(user_state)[0])

    def update(self, user_state: State, gradient: Doubles, curvature: Doubles) -> None:
        """The same Newton step as the posterior's, with a diagonal precision."""
        mean, evidence = self._load(user_state)
        evidence = evidence + curvature.diagonal()
        mean = mean + gradient / (self._config.user_deviation**-2 + evidence)
        user_state.update(names=self._names, offsets=np.array([mean, evidence], np.float32))

    def _load(self, user_state: State) -> Doubles:
        if user_state.get("names") == self._names:
            return np.asarray(user_state["offsets"])
        offsets = np.zeros((2, self._count))
        if user_state:
            ours, theirs = _matching(self._names.split(), user_state["names"].split())
            offsets[:, ours] = user_state["offsets"][:, theirs]
        return offsets


def _matching(ours: Sequence[str], theirs: Sequence[str]) -> tuple[Rows, Rows]:
    """The places in each list of the names that are in both."""
    _, in_ours, in_theirs = np.intersect1d(ours, theirs, return_indices=True)
    return in_ours, in_theirs
