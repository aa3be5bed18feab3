from dataclasses import replace

import numpy as np
import pytest

from mynews.domain.times import HOUR
from mynews.engine.ranking.config import TrainingConfig
from mynews.engine.ranking.features import FEATURES
from mynews.engine.ranking.features.feature import Cost, Prior, feature
from mynews.engine.ranking.scorer import LinearScorer
from mynews.engine.ranking.training import TrainingBudget
from tests.support.documents import NOON, document, newsstand
from tests.support.engines import Install

VALUES = dict(zip(map(str, range(4_000)), np.random.default_rng(0).normal(size=4_000), strict=True))


@feature(Cost.CHEAP, Prior(0.5, 0.5))
def planted(request, candidates):
    return np.array([VALUES.get(each.id, each.id == "unit") for each in candidates.documents], "f4")


@feature(Cost.COSTLY, Prior(3.0, 1.0))
def paywalled(request, candidates):
    return np.array([bool(each.extra) for each in candidates.documents], np.float32)


class Audience:
    """Users who choose from lists by the planted feature alone, each with a given weight."""

    def __init__(self):
        self.random, self.now = np.random.default_rng(0), NOON
        documents = [document(id, "chess") for id in [*VALUES, "unit"]]
        rankers = {"default": LinearScorer([planted])}
        self.install = Install(documents, rankers, head_start=10**6)

    def choose(self, user, weight, *, after=HOUR):
        self.now += after
        ids = self.random.choice(list(VALUES), 20, replace=False).tolist()
        utilities = weight * np.array([VALUES[id] for id in ids]) + self.random.gumbel(size=20)
        fields = {"user": user, "at": self.now, "request_id": str(self.now)}
        self.install.send("shown", *ids, **fields)
        self.install.read(ids[utilities.argmax()], **fields)

    def weight(self, user, *, after=HOUR):
        return self.install.rank(user, ["unit"], self.now + after)[0].score


def test_planted_weights_are_found_both_within_a_visit_and_on_a_return():
    audience = Audience()
    for user in map(str, range(400)):
        audience.choose(user, 1.5)
        audience.choose(user, -0.5, after=60)
    assert audience.weight("399") == pytest.approx(1.5, abs=0.25)
    assert audience.weight("399", after=60) == pytest.approx(-0.5, abs=0.25)


def test_a_user_has_the_shared_weights_until_their_own_evidence_outweighs_them():
    audience, weights = Audience(), []
    for user in map(str, range(500)):
        audience.choose(user, 1.0)
    for _ in range(100):
        audience.choose("odd", -1.0)
        weights.append(audience.weight("odd"))
    assert weights[0] > 0.5
    assert weights[-1] < -0.5
    assert audience.weight("new") > 0.5


def reading_older_articles(install):
    for n in range(15):
        for user, topic in enumerate(["opera", "comet", "budget"]):
            install.read(f"{topic}-{29 - n}", user=str(user), at=NOON + n * HOUR)
    return install


def test_reads_alone_teach_that_this_audience_prefers_older_articles():
    def gap(install):
        new, old = (install.rank("new", [id])[0] for id in ("chess-0", "chess-29"))
        return new.score - old.score

    assert gap(reading_older_articles(Install(newsstand()))) < gap(Install(newsstand())) - 0.3


@pytest.mark.parametrize("accounts", [set(), {"0"}], ids=["user", "account"])
def test_adding_and_reordering_features_keeps_every_learned_weight(accounts):
    def scores():
        picks = install.edition("0", NOON + 20 * HOUR, variety=False, k_anonymous=bool(accounts))
        return {pick.id: pick.score for pick in picks}

    install = Install(newsstand())
    install.archive.accounts = accounts
    before = reading_older_articles(install) and scores()
    install.rankers["default"] = LinearScorer([paywalled, *reversed(FEATURES)])
    install.restart()
    assert scores() == pytest.approx(before, abs=1e-4)

    install.add(replace(install.archive.documents(["opera-0"])[0], extra={"paywall": True}))
    assert scores()["opera-0"] == pytest.approx(before["opera-0"] + 3, abs=1e-3)


def test_two_features_cannot_share_a_name():
    with pytest.raises(ValueError, match="named planted"):
        LinearScorer([planted, *FEATURES, planted])


@pytest.mark.parametrize(
    ("gap", "least", "most"), [(0.01, 2_500, 2_700), (1, 3_000, 5_000), (900, 100_000, 100_000)]
)
def test_a_busy_install_trains_on_some_reads_and_a_quiet_one_on_all(gap, least, most):
    budget, examples = TrainingBudget(TrainingConfig()), 0
    for number in range(100_000):
        budget.earn(NOON + number * gap)
        examples += budget.spend(shown=False)
    assert least <= examples <= most
