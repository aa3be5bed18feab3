from itertools import permutations

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from mynews.evaluation.intervals import bootstrap
from mynews.evaluation.metrics import Ranking


def measures(ranking):
    return [
        ranking.auc(),
        ranking.reciprocal_rank(),
        ranking.reciprocal_rank(2),
        ranking.ndcg(3),
        ranking.hit_rate(3),
        ranking.precision(3),
        ranking.average_precision(),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_metrics_equal_scikit_learns(seed):
    random = np.random.default_rng(seed)
    scores, relevant = random.normal(size=40), random.permutation(40) < 1 + seed
    ranking, tied = Ranking.by_score(scores, relevant), Ranking.by_score(scores.round(), relevant)
    top = scores >= np.sort(scores)[-10]

    assert ranking.auc() == pytest.approx(metrics.roc_auc_score(relevant, scores))
    assert tied.auc() == pytest.approx(metrics.roc_auc_score(relevant, scores.round()))
    assert ranking.ndcg(10) == pytest.approx(metrics.ndcg_score([relevant], [scores], k=10))
    assert tied.ndcg(10) == pytest.approx(metrics.ndcg_score([relevant], [scores.round()], k=10))
    assert ranking.precision(10) == pytest.approx(metrics.precision_score(relevant, top))
    assert ranking.hit_rate(10) == pytest.approx(metrics.recall_score(relevant, top))
    assert ranking.average_precision() == pytest.approx(
        metrics.average_precision_score(relevant, scores)
    )
    # With one relevant article, label ranking average precision is the reciprocal rank.
    each = np.eye(40)[relevant]
    assert ranking.reciprocal_rank() == pytest.approx(
        metrics.label_ranking_average_precision_score(each, [scores] * len(each))
    )


def test_a_tie_counts_as_the_mean_over_all_its_orders():
    scores, relevant = np.array([3, 2, 2, 2, 1, 1]), np.array([0, 1, 1, 0, 0, 1])
    orders = [list(order) for order in permutations(range(6))]
    sorted_orders = [order for order in orders if (scores[order] == scores).all()]
    expected = np.mean([measures(Ranking.in_order(relevant[o])) for o in sorted_orders], axis=0)

    for order in orders[::37]:
        assert measures(Ranking.by_score(scores[order], relevant[order])) == pytest.approx(expected)


def test_a_score_that_is_not_a_number_comes_last():
    assert Ranking.by_score([np.nan, -5.0, np.nan], [False, True, False]).auc() == 1


def test_a_read_that_could_not_be_ranked_is_a_miss():
    ranking = Ranking.in_order([False, False], missing=1)
    assert (ranking.hit_rate(20), ranking.reciprocal_rank(), ranking.ndcg(10)) == (0, 0, 0)


def test_the_interval_equals_scipys():
    values = np.random.default_rng(0).random(400)
    expected = stats.bootstrap([values], np.mean, method="percentile", rng=0).confidence_interval
    assert bootstrap(values) == pytest.approx((values.mean(), *expected), abs=0.003)


def test_many_lists_of_few_users_do_not_narrow_the_interval():
    values = np.random.default_rng(0).random(20)
    repeated = bootstrap(np.repeat(values, 50), groups=np.repeat(np.arange(20), 50))
    assert repeated == pytest.approx(bootstrap(values))
