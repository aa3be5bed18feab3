"""A learning ranker in one file: gradient-boosted trees on the default ranker's features.

It needs scikit-learn. Run it to compare it with the default ranker on a click log:

    python examples/boosted_trees.py LOG
"""

import sys

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from mynews.engine.ranking.features import feature_matrix
from mynews.evaluation.evaluate import evaluate


class BoostedTrees:
    reason = "Picked by gradient-boosted trees."

    def __init__(self, refit_every=200, window=5_000):
        self.refit_every, self.window = refit_every, window
        self.fitted, self.new, self.model = [], [], None

    def score(self, request, candidates):
        if self.model is None:
            return np.zeros(len(candidates))
        return self.model.decision_function(feature_matrix(request, candidates))

    def learn(self, request, example):
        # The last feature is the position in the list, which `score` does not know.
        rows = feature_matrix(request, example.candidates).copy()
        rows[:, -1] = 0
        self.new.append(rows)
        if len(self.new) == self.refit_every:
            self.load({"fitted": (self.fitted + self.new)[-self.window :], "new": []})

    def state(self):
        """A checkpoint holds plain values and arrays, so save the examples and not the model."""
        return {"fitted": self.fitted, "new": self.new}

    def load(self, state):
        self.fitted, self.new = state["fitted"], state["new"]
        if self.fitted:
            was_read = np.concatenate([np.arange(len(rows)) == 0 for rows in self.fitted])
            model = HistGradientBoostingClassifier(learning_rate=0.05, max_depth=3, random_state=0)
            self.model = model.fit(np.concatenate(self.fitted), was_read)


if __name__ == "__main__":
    comparison = evaluate(sys.argv[1], ["default"], custom={"trees": BoostedTrees()})
    for name, means in comparison.means().items():
        print(name, {metric: round(mean, 3) for metric, mean in means.items()})
