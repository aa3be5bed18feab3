"""Stage 3: the default ranker, a weighted sum of features that learns its weights from reads.

A user picks article i from a list with probability softmax(w · x)_i. The posterior over w is a
Gaussian, which each choice updates by one Newton step (a Laplace approximation). A user's own
weights are the shared ones plus offsets, whose prior is zero: a two-level model.

Weights are held in standard units: the distance from the prior's mean, over its deviation. So the
prior is a unit Gaussian, and a feature with no saved weight starts at zero.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mynews.domain.reasons import Fact
from mynews.engine.archive import State
from mynews.engine.documents import Doubles, Floats, Rows
from mynews.engine.ranking.counts import is_visiting
from mynews.engine.ranking.explain import drawbacks, reasons
from mynews.engine.ranking.features import FEATURES, feature_matrix, rough_scores, typical_values
from mynews.engine.ranking.features.feature import Feature, Theme
from mynews.engine.ranking.ranker import Candidates, Request, Scores, TrainingExample


@dataclass(frozen=True, slots=True)
class WeightsConfig:
    memory: int = 2_500
    """In choices. Older evidence decays, so that the weights follow a change in the audience."""
    user_deviation: float = 0.5
    """The prior's deviation for a user's offsets."""
    visit_deviation: float = 0.6
    """The same, for the difference between the weights within a visit and on a return."""
    lone_share: float = 0.3
    """Multiplies every deviation for an account, and where there is no crowd. The priors suit lone
    readers, whose few choices say little about so many weights."""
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
        blocks = np.outer(parts, parts)[:, None, :, None] * curvature[:, None]
        self._precision += blocks.reshape(self._precision.shape)
        self._mean += np.linalg.solve(self._precision, np.outer(parts, gradient).ravel())

    def keep_above(self, least: Doubles) -> None:
        """Move to the likeliest weights at which those below their bounds are on them instead.

        The bounds hold on a return and within a visit. Correlated weights take up the difference.
        """
        weights = np.concatenate([self.mean(visiting=False), self.mean(visiting=True)])
        shortfalls = np.concatenate([least, least]) - weights
        if len(low := np.flatnonzero(shortfalls > 0)):
            # Each row gives one of the low weights from the mean.
            bounded, rows = np.zeros((len(low), len(weights))), np.arange(len(low))
            bounded[rows, low] = self._config.visit_deviation
            bounded[rows, low % len(least)] = 1
            gains = np.linalg.solve(self._precision, bounded.T)
            self._mean += gains @ np.linalg.solve(bounded @ gains, shortfalls[low])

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


def _is_lone(request: Request) -> bool:
    return request.k_anonymous or not request.crowd.has_quorum


class LinearScorer:
    """Its scores are in log odds of being read.

    Choices from impressions show what users prefer. Other reads also reflect what they came
    across, so the two have a posterior each, and impressions take over as they accumulate.
    """

    reason = "Picked for you."
    curated = True

    def __init__(
        self, features: Iterable[Feature] = FEATURES, config: WeightsConfig | None = None
    ) -> None:
        self.features, self._config = tuple(features), config or WeightsConfig()
        names = [each.name for each in self.features]
        if len(set(names)) < len(names):
            raise ValueError(f"Two features are named {max(names, key=names.count)}")
        priors = np.array([each.prior for each in self.features])
        self._means, self._prior_deviations, self._least = priors.T
        self._themes = np.array([[f.theme is t for t in Theme] for f in self.features], np.float32)
        self._shown, self._unshown = Posterior(names, self._config), Posterior(names, self._config)
        self._offsets = UserOffsets(names, self._config)
        self._impressions = 0.0

    def weights(self, request: Request) -> Floats:
        """One for each feature, for this user and moment."""
        share = self._impressions / (self._impressions + self._config.impressions_for_half)
        visiting = is_visiting(request)
        shared = share * self._shown.mean(visiting=visiting)
        shared += (1 - share) * self._unshown.mean(visiting=visiting)
        return self._unstandardised(shared, request).astype(np.float32)

    def estimate(self, request: Request, candidates: Candidates) -> Scores:
        return rough_scores(request, candidates, self.features, self.weights(request))

    def score(self, request: Request, candidates: Candidates) -> Scores:
        return feature_matrix(request, candidates, self.features) @ self.weights(request)

    def explain(self, request: Request, candidates: Candidates) -> list[Fact]:
        values = feature_matrix(request, candidates, self.features)
        above_typical = values - typical_values(request, candidates, self.features)
        return reasons(request, candidates, (above_typical * self.weights(request)) @ self._themes)

    def explain_loss(self, request: Request, losers: Candidates, rivals: Candidates) -> list[str]:
        own, theirs = (feature_matrix(request, each, self.features) for each in (losers, rivals))
        return drawbacks(((own - theirs.mean(axis=0)) * self.weights(request)) @ self._themes)

    def learn(self, request: Request, example: TrainingExample) -> None:
        shown, visiting = request.impression is not None, is_visiting(request)
        posterior = self._shown if shown else self._unshown
        self._impressions += 1 if shown else -self._impressions / self._config.memory

        values = feature_matrix(request, example.candidates, self.features).T
        scores = self._unstandardised(posterior.mean(visiting=visiting), request) @ values
        # With a crowd, sampled articles count once each, which fits the top of a list more closely.
        counts = example.counts if _is_lone(request) else 1
        chances = counts * np.exp(scores - scores.max())
        chances /= chances.sum()
        residuals = (values - (values @ chances)[:, None]) * self._deviations(request)[:, None]
        gradient = residuals[:, 0]
        # Half of the curvature is the gradient's own, which bounds the step after an outlier.
        curvature = ((residuals * chances) @ residuals.T + np.outer(gradient, gradient)) / 2
        posterior.update(gradient, curvature, visiting=visiting)
        posterior.keep_above((self._least - self._means) / (self._deviations(request) + 1e-9))
        self._offsets.update(request.user_state, gradient, curvature)

    def state(self) -> State:
        posteriors = {"shown": self._shown.state(), "unshown": self._unshown.state()}
        return {**posteriors, "impressions": self._impressions}

    def load(self, state: State) -> None:
        self._shown.load(state["shown"])
        self._unshown.load(state["unshown"])
        self._impressions = state["impressions"]

    def _deviations(self, request: Request) -> Doubles:
        share = self._config.lone_share if _is_lone(request) else 1
        return np.asarray(self._prior_deviations * share)

    def _unstandardised(self, shared: Doubles, request: Request) -> Doubles:
        offsets = self._offsets.mean(request.user_state)
        weights = self._means + self._deviations(request) * (shared + offsets)
        return np.asarray(np.maximum(weights, self._least))
