"""The default ranker: a learned blend of content, crowd and feed signals."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.memory.columns import Rows
from mynews.engine.memory.reader import Reader
from mynews.engine.ranking.blend import DEFAULTS, Blend, Choice, matrix
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores
from mynews.engine.ranking.reasons import drawback, give_reasons
from mynews.engine.ranking.sentences import Sentences
from mynews.engine.ranking.signals.catalogue import PLACE, SIGNALS
from mynews.engine.ranking.signals.gather import Evidence
from mynews.engine.tuning import Group

Narrow = Callable[[Scores], Rows]
"""Given rough scores, the places of the candidates that deserve a closer look."""


@dataclass(frozen=True, slots=True, eq=False)
class Scored:
    candidates: Candidates
    scores: Scores
    reasons: Callable[[Rows, Collection[int]], list[str]]
    """For the candidates in some places, given the places of those that only widen a list."""
    shortfall: Callable[[int, Rows], str] = lambda place, rivals: ""
    """What most holds back the candidate in one place against some others, if that is known."""


class DefaultRanker:
    reason = "Picked for you."

    def __init__(self, groups: frozenset[Group]) -> None:
        self.groups = groups
        self.blend = Blend()

    def score(self, request: Request, candidates: Candidates) -> Scores:
        return self.judge(request, candidates, None).scores

    def weights(self, request: Request, *, visiting: bool) -> Floats:
        """The install's weights move with every reader's reads, so a discreet list has its own."""
        reader = request.reader
        if not request.discreet:
            return self.blend.weights(reader, visiting=visiting)
        if reader.own_blend is None:
            return DEFAULTS.astype(np.float32)
        return _own_blend(reader).weights(reader, visiting=visiting)

    def learn(self, request: Request, choice: Choice) -> None:
        reader = request.reader
        if not request.discreet:
            self.blend.learn(reader, choice)
            return
        if reader.own_blend is None:
            reader.leaning = None  # It was a leaning from the install's weights.
        blend = _own_blend(reader)
        blend.learn(reader, choice)
        reader.own_blend = blend.state()

    def judge(self, request: Request, candidates: Candidates, narrow: Narrow | None) -> Scored:
        evidence = Evidence(request, self.groups)
        weights = self.weights(request, visiting=evidence.taste.is_visiting)
        candidates, signals, usual = measure(evidence, weights, candidates, narrow)

        def reasons(places: Rows, exploring: Collection[int]) -> list[str]:
            contributions = weights[:, None] * (signals[:, places] - usual[:, None])
            widening = [place in exploring for place in places.tolist()]
            return give_reasons(Sentences(evidence, candidates, places), contributions, widening)

        def shortfall(place: int, rivals: Rows) -> str:
            return drawback(weights * (signals[:, place] - signals[:, rivals].mean(axis=1)))

        return Scored(candidates, weights @ signals, reasons, shortfall)


def _own_blend(reader: Reader) -> Blend:
    blend = Blend()
    if reader.own_blend is not None:
        blend.load(reader.own_blend)
    return blend


def measure(
    evidence: Evidence, weights: Floats, candidates: Candidates, narrow: Narrow | None
) -> tuple[Candidates, Floats, Floats]:
    """The shortlist, its (signals, candidates), and what each signal is for a usual candidate."""
    values = evidence.cheap(candidates)
    usual = np.zeros(len(SIGNALS), np.float32)
    for name, value in values.items():
        usual[PLACE[name]] = value.sum() / max(len(value), 1)
    if narrow:
        places = narrow(evidence.rough(candidates, values, weights))
        candidates, values = candidates[places], {name: v[places] for name, v in values.items()}
    return candidates, matrix(values | evidence.costly(candidates), len(candidates)), usual


def judge(
    ranker: Ranker, request: Request, candidates: Candidates, narrow: Narrow | None = None
) -> Scored:
    """Score with any ranker, keeping the shortlist that `narrow` picks."""
    if not len(candidates):
        return Scored(candidates, np.zeros(0), lambda places, exploring: [])
    if isinstance(ranker, DefaultRanker):
        return ranker.judge(request, candidates, narrow)
    scores = np.asarray(ranker.score(request, candidates), np.float64)
    if scores.shape != (len(candidates),) or not np.isfinite(scores).all():
        raise ValueError(f"{type(ranker).__name__} must give one finite score for each candidate")
    if narrow:
        places = narrow(scores)
        candidates, scores = candidates[places], scores[places]
    return Scored(candidates, scores, lambda places, _: [ranker.reason] * len(places))
