from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from mynews.domain.experiments import Experiment, Variant
from mynews.service.experiments import statistics
from mynews.service.experiments.analysis import Status, Verdict, analyse
from tests.support.audiences import Site, Trial
from tests.support.news import NOON


def variants(*shares):
    return tuple(Variant("default", share, f"v{i}") for i, share in enumerate(shares))


def sample(users, clickers):
    """Users with ten impressions each, some of whom clicked once."""
    rows = [[10, 1, clickers], [10, 0, users - clickers]]
    return np.array([row for row in rows if row[2]], np.int64).reshape(-1, 3)


def analysed(*samples, placements=None):
    return analyse(variants(*[1 / len(samples)] * len(samples)), samples, placements or {})


def test_users_are_split_by_the_shares_and_afresh_in_each_experiment():
    first = Experiment("a", "00000001", variants(0.7, 0.2, 0.1), NOON)
    second = replace(first, key="00000002")
    pairs = Counter((first.variant_of(str(u)), second.variant_of(str(u))) for u in range(20_000))
    expected = 20_000 * np.outer([0.7, 0.2, 0.1], [0.7, 0.2, 0.1]).ravel()
    assert stats.chisquare([pairs[pair] for pair in sorted(pairs)], expected).pvalue > 0.01


def test_an_upgrade_must_not_move_users_between_variants():
    experiment = Experiment("a", "0a1b2c3d", variants(0.5, 0.5), NOON)
    assert "".join(str(experiment.variant_of(f"u{n}")) for n in range(16)) == "1010100100011111"


def test_the_variance_is_that_of_a_bootstrap_over_users():
    trial, rng = Trial(Site(users=2_000), 0), np.random.default_rng(0)
    list(trial.days())
    users = np.concatenate(trial.samples())
    weights, own = np.minimum(users[:, 0], 50), users[:, 1] / users[:, 0]
    draws = rng.integers(len(users), size=(2_000, len(users)))
    [rate] = statistics.rates([users], 50)
    assert rate.value == pytest.approx(np.average(own, weights=weights))
    resampled = np.average(own[draws], axis=1, weights=weights[draws])
    assert rate.variance == pytest.approx(resampled.var(), rel=0.1)


@pytest.mark.parametrize("variance", [1e-6, 1e-3, 0.5])
def test_at_the_critical_value_the_likelihood_ratio_is_one_over_alpha(variance):
    estimate = statistics.critical_value(variance, 0.1, 0.05) * variance**0.5
    mixed, null = (stats.norm.logpdf(estimate, scale=v**0.5) for v in (variance + 0.01, variance))
    assert np.exp(mixed - null) == pytest.approx(20)


def test_the_mismatch_test_is_a_ratio_of_two_likelihoods():
    users, shares = [640, 250, 110], np.array([0.7, 0.2, 0.1])
    null = stats.multinomial.pmf(users, 1000, shares)
    mixed = stats.dirichlet_multinomial.pmf(users, 100 * shares, 1000)
    assert statistics.mismatch_p_value(users, shares, 100) == pytest.approx(null / mixed)


def test_equal_variants_are_seldom_called_different_at_any_daily_look():
    trials = (Trial(Site(users=1_500, days=14, arrival_days=7), seed) for seed in range(40))
    assert sum(any(trial.results().winner for _ in trial.days()) for trial in trials) <= 2


def test_a_planted_lift_wins_and_lies_in_its_interval():
    trial = Trial(Site(users=6_000, lift=0.3), 0)
    list(trial.days())
    results = trial.results()
    assert (results.winner, results.overall[1].verdict) == ("v1", Verdict.BETTER)
    assert 0 < results.overall[1].lift_interval.low < 0.3 < results.overall[1].lift_interval.high


@pytest.mark.parametrize("clicks", [0, 10**6])
def test_one_crawler_decides_nothing(clicks):
    crawled = np.vstack([sample(2_000, 600), [10**6, clicks, 1]])
    assert analysed(sample(2_000, 600), crawled).status == Status.UNDECIDED


def test_few_users_decide_nothing_however_much_they_click():
    results = analysed(np.array([[10_000, 100, 99]]), np.array([[10_000, 9_000, 99]]))
    assert (results.status, results.overall[1].lift_interval) == (Status.TOO_FEW_USERS, None)


def test_a_small_variant_with_no_clicks_is_worse_only_if_some_were_due():
    def verdict(clickers):
        samples = [sample(9_900, clickers), sample(100, 0)]
        return analyse(variants(0.99, 0.01), samples, {}).overall[1].verdict

    assert (verdict(100), verdict(5_000)) == (Verdict.UNDECIDED, Verdict.WORSE)


def test_a_winner_must_beat_every_other_variant():
    results = analysed(sample(5_000, 1_000), sample(5_000, 1_500), sample(5_000, 1_510))
    assert (results.status, results.winner) == (Status.DIFFERENT, None)
    assert [row.verdict for row in results.overall] == ["control", "better", "better"]
    assert analysed(sample(5_000, 1_500), sample(5_000, 1_000)).winner == "v0"


def test_more_variants_or_placements_widen_the_intervals():
    def width(row):
        return row.lift_interval.high - row.lift_interval.low

    pair = [sample(5_000, 1_000)] * 2
    two = analysed(*pair, placements={"home": pair, "sidebar": pair})
    assert width(analysed(*pair, *pair).overall[1]) > 1.1 * width(two.overall[1])
    assert width(two.placements[0].variants[1]) > 1.05 * width(two.overall[1])


def test_a_mismatch_withholds_every_verdict():
    samples = sample(5_000, 1_000), sample(4_000, 2_000)
    results = analysed(*samples, placements={"home": samples})
    assert (results.status, results.winner) == (Status.MISMATCH, None)
    for row in (results.overall[1], results.placements[0].variants[1]):
        assert (row.verdict, row.lift, row.lift_interval) == (Verdict.UNDECIDED, None, None)


ROWS = st.tuples(st.integers(1, 500), st.floats(0, 1), st.integers(1, 300))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(ROWS, max_size=4), min_size=2, max_size=4))
def test_intervals_hold_their_estimates_and_agree_with_the_verdicts(drawn):
    samples = [
        np.array([(n, int(n * rate), users) for n, rate, users in rows], np.int64).reshape(-1, 3)
        for rows in drawn
    ]
    for row in analysed(*samples).overall:
        if interval := row.click_through_interval:
            assert 0 <= interval.low <= row.click_through <= interval.high <= 1
        if interval := row.lift_interval:
            assert interval.low - 1e-6 <= row.lift <= interval.high + 1e-6
            assert (row.verdict == Verdict.BETTER) == (interval.low > 0)
            assert (row.verdict == Verdict.WORSE) == (interval.high < 0)
