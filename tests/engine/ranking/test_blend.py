import numpy as np
import pytest

from mynews.engine.memory.reader import Reader
from mynews.engine.ranking.allowance import Allowance
from mynews.engine.ranking.blend import DEFAULTS, Blend, Choice
from mynews.engine.ranking.signals.catalogue import PLACE, SIGNALS
from tests.support.documents import NOON, newsstand
from tests.support.engines import Install

FRESH = PLACE["fresh"]


def choice(random, fresh, *, visiting=False):
    """One made by a reader for whom freshness has this weight."""
    signals = np.zeros((len(SIGNALS), 20), np.float32)
    signals[FRESH] = random.normal(size=20)
    chosen = (fresh * signals[FRESH] + random.gumbel(size=20)).argmax()
    return Choice(np.roll(signals, -chosen, axis=1), np.ones(20, np.float32), True, visiting)


def test_planted_weights_are_found_both_within_a_visit_and_on_a_return():
    blend, random = Blend(), np.random.default_rng(0)
    for _ in range(500):
        blend.learn(Reader(None), choice(random, 1.5))
        blend.learn(Reader(None), choice(random, -0.5, visiting=True))
    returning, visiting = (blend.weights(Reader(None), visiting=v) for v in (False, True))
    assert (returning[FRESH], visiting[FRESH]) == pytest.approx((1.5, -0.5), abs=0.15)
    assert np.delete(returning, FRESH) == pytest.approx(np.delete(DEFAULTS, FRESH))


def test_a_reader_leans_on_the_install_until_their_own_evidence_outweighs_it():
    blend, random, odd = Blend(), np.random.default_rng(0), Reader("odd")
    for _ in range(500):
        blend.learn(Reader(None), choice(random, 1.0))
    weights = []
    for _ in range(100):
        blend.learn(odd, choice(random, -1.0))
        weights.append(blend.weights(odd, visiting=False)[FRESH])
    assert weights[0] > 0.5
    assert weights[-1] < -0.5
    assert blend.weights(Reader(None), visiting=False)[FRESH] > 0.5


def test_reads_alone_teach_that_this_audience_prefers_older_articles():
    def gap(install):
        new, old = (install.engine.rank("new", [id], NOON)[0] for id in ("chess-0", "chess-29"))
        return new.score - old.score

    install = Install(newsstand())
    before = gap(install)
    for n in range(15):
        for user, topic in enumerate(["opera", "comet", "budget"]):
            install.read(f"{topic}-{29 - n}", user=str(user), at=NOON + n * 3600)
    assert gap(install) < before - 0.3


@pytest.mark.parametrize(("gap", "least", "most"), [(0.01, 3_000, 5_000), (900, 100_000, 100_000)])
def test_a_busy_install_thins_its_lessons_and_a_quiet_one_does_not(gap, least, most):
    allowance, lessons = Allowance(), 0
    for number in range(100_000):
        allowance.earn(NOON + number * gap)
        lessons += allowance.spend(shown=False)
    assert least <= lessons <= most
