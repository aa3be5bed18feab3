from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from mynews.engine.stories.analyser import Analyser
from mynews.errors import InputError
from mynews.evaluation.intervals import bootstrap, bootstrap_statistic
from mynews.evaluation.streams import read_stream
from mynews.evaluation.tree_paper.calibration import event_threshold, with_tfidf
from mynews.evaluation.tree_paper.day_3 import BY_EVENTS, ONE_LEVEL, run_contests
from mynews.evaluation.tree_paper.day_3_findings import day_3_findings
from mynews.evaluation.tree_paper.gains import gain
from mynews.evaluation.tree_paper.moving_readers import Phase, ReaderConfig, Readers, periods_of
from mynews.sources.models.taxonomy import load_taxonomy
from tests.support.click_logs import click_log, timeline_of
from tests.support.streams import write_stream
from tests.support.topics import report


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    return read_stream(write_stream(tmp_path_factory.mktemp("stream")))


def test_the_threshold_is_what_one_pair_in_twenty_of_a_category_exceeds():
    documents = with_tfidf(timeline_of(click_log(days=6)).documents().values()).values()
    cosines = [
        one.vector @ other.vector
        for one, other in combinations([d.analysis for d in documents], 2)
        if one.category == other.category
    ]
    assert event_threshold(documents) == pytest.approx(np.quantile(cosines, 0.95), abs=0.01)


def test_tfidf_vectors_know_only_the_earlier_articles():
    documents = list(timeline_of(click_log()).documents().values())
    whole, start = with_tfidf(documents), with_tfidf(documents[:9])
    for id_, document in start.items():
        np.testing.assert_array_equal(document.analysis.vector, whole[id_].analysis.vector)


def test_a_reader_moves_on_and_each_list_is_ranked_before_its_reads_are_known(stream):
    documents = {id_: replace(report("any", 0), id=id_) for id_ in stream.labels}
    visits = list(Readers(stream, documents).visits(ReaderConfig(), seed=1))

    assert len({visit.thread for visit in visits}) > 1
    for before, visit in pairwise(visits):
        assert (visit.phase is Phase.MOVE) == (visit.thread not in ("", before.thread))
        assert all(stream.labels[article].thread == visit.thread for article in visit.reads)
    periods = periods_of(visits, documents, start=0)
    assert periods
    assert all(at < period.at for period in periods for _, at in period.reads)


def test_with_one_level_only_events_tell_the_tree_from_pva(stream):
    contests = run_contests(stream, Analyser(None, load_taxonomy(None)), readers=4)

    for contest in contests:
        assert not contest.without_events[BY_EVENTS].any()
        if contest.reading == ONE_LEVEL:
            np.testing.assert_allclose(contest.without_events["auc"], contest.pva["auc"])
    assert any(c.tree[BY_EVENTS].any() for c in contests if c.reading == ONE_LEVEL)
    assert len(day_3_findings("invented", contests).blocks[1].rows) == len(contests)


def test_a_gain_whose_interval_includes_0_is_unclear_whatever_its_sign():
    base, users = np.ones(40), list(map(str, range(40)))
    noise = np.tile([0.5, -0.5], 20)
    verdicts = [gain(base + noise + lift, base, users) for lift in (-0.4, -0.05, 0.05, 0.4)]
    assert [each.split()[-1] for each in verdicts] == ["worse", "unclear", "unclear", "better"]


def test_the_interval_of_any_statistic_is_that_of_a_mean_for_the_mean():
    values, groups = np.random.default_rng(0).random(60), np.arange(60) // 4
    found = bootstrap_statistic(lambda places: values[places].mean(), groups)
    assert found == pytest.approx(bootstrap(values, groups))


def test_one_group_gives_no_interval_and_so_no_verdict():
    assert bootstrap([0.2, 0.4], ["ann", "ann"]).verdict() == "unclear"


def test_labels_that_match_no_item_are_refused(tmp_path):
    (write_stream(tmp_path, polls=1) / "labels.tsv").write_text("guid\tthread\nother\tcup\n")
    with pytest.raises(InputError, match=r"labels\.tsv: no item"):
        read_stream(tmp_path)
