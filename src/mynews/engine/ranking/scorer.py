"""Stage 3: the default ranker, a weighted sum of features that learns its weights from reads."""

from collections.abc import Iterable, Sequence

import numpy as np

from mynews.engine.archive import State
from mynews.engine.documents import Doubles, Floats
from mynews.engine.ranking.explain import drawback, reasons
from mynews.engine.ranking.features import FEATURES, feature_matrix, rough_scores, typical_values
from mynews.engine.ranking.features.feature import Feature, Theme
from mynews.engine.ranking.features.user import is_visiting
from mynews.engine.ranking.ranker import Candidates, Request, Scores, TrainingExample
from mynews.engine.ranking.weights import Posterior, UserOffsets, WeightsConfig


class LinearScorer:
    """Its scores are in log odds of being read.

    Choices from impressions show what users prefer. Other reads also reflect what they came
    across, so the two have a posterior each, and impressions take over as they accumulate.
    """

    reason = "Picked for you."

    def __init__(
        self, features: Iterable[Feature] = FEATURES, config: WeightsConfig | None = None
    ) -> None:
        self.features, self._config = tuple(features), config or WeightsConfig()
        names = [each.name for each in self.features]
        if len(set(names)) < len(names):
            raise ValueError(f"Two features are named {max(names, key=names.count)}")
        self._means, self._deviations = np.array([each.prior for each in self.features]).T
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

    def explain(
        self, request: Request, candidates: Candidates, exploring: Sequence[bool]
    ) -> list[str]:
        values = feature_matrix(request, candidates, self.features)
        above_typical = values - typical_values(request, candidates, self.features)
        by_theme = (above_typical * self.weights(request)) @ self._themes
        return reasons(request, candidates, by_theme, exploring)

    def explain_loss(self, request: Request, candidate: Candidates, rivals: Candidates) -> str:
        own, theirs = (feature_matrix(request, c, self.features) for c in (candidate, rivals))
        return drawback(((own[0] - theirs.mean(axis=0)) * self.weights(request)) @ self._themes)

    def learn(self, request: Request, example: TrainingExample) -> None:
        shown, visiting = request.impression is not None, is_visiting(request)
        posterior = self._shown if shown else self._unshown
        self._impressions += 1 if shown else -self._impressions / self._config.memory

        values = feature_matrix(request, example.candidates, self.features).T
        scores = self._unstandardised(posterior.mean(visiting=visiting), request) @ values
        chances = example.counts * np.exp(scores - scores.max())
        chances /= chances.sum()
        residuals = (values - (values @ chances)[:, None]) * self._deviations[:, None]
        gradient = residuals[:, 0]
        # Half of the curvature is the gradient's own, which bounds the step after an outlier.
        curvature = ((residuals * chances) @ residuals.T + np.outer(gradient, gradient)) / 2
        posterior.update(gradient, curvature, visiting=visiting)
        self._offsets.update(request.user_state, gradient, curvature)

    def state(self) -> State:
        posteriors = {"shown": self._shown.state(), "unshown": self._unshown.state()}
        return {**posteriors, "impressions": self._impressions}

    def load(self, state: State) -> None:
        self._shown.load(state["shown"])
        self._unshown.load(state["unshown"])
        self._impressions = state["impressions"]

    def _unstandardised(self, shared: Doubles, request: Request) -> Doubles:
        offsets = self._offsets.mean(request.user_state)
        return np.asarray(self._means + self._deviations * (shared + offsets))
