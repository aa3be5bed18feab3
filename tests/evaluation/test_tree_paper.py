import pickle
from dataclasses import replace

import numpy as np
import pytest

from mynews.domain.times import DAY
from mynews.errors import InputError
from mynews.evaluation.comparison import compare
from mynews.evaluation.reproduce import reproduce
from mynews.evaluation.tree_paper.daily import daily_lists, day_of, halfway
from mynews.evaluation.tree_paper.hierarchy import with_hierarchy
from mynews.evaluation.tree_paper.sweep import VALUES, mean_auc, periods, sweep
from mynews.papers.rankers import RANKERS
from mynews.papers.trees import TUNED, CategoryTreeConfig, TreeVariant
from mynews.settings import Settings
from tests.support.click_logs import START, click_log, timeline_of


@pytest.fixture(scope="module")
def log():
    return click_log(users=24, days=6, impressions=False, categories=False)


def categories(timeline):
    return {id_: document.analysis.category for id_, document in timeline.documents().items()}


def test_a_daily_list_holds_the_days_reads_and_is_ranked_before_they_are_known(log):
    daily, told = daily_lists(timeline_of(log)), set()

    for step in daily.steps:
        if trial := step.trial:
            today = [e for e in log.events if day_of(e.at.timestamp()) == day_of(trial.at)]
            assert trial.wanted == {e.article for e in today if e.user == trial.user}
            assert trial.wanted < set(trial.candidates)
            assert not told & {(trial.user, article) for article in trial.candidates}
        assert all(event.at.timestamp() <= step.at for event in step.events)
        told.update((event.user, event.article) for event in step.events)

    assert len(daily.trials()) == 24 * 5
    assert len(told) == len(log.events)


def test_the_later_half_of_the_days_are_for_testing(log):
    assert halfway(timeline_of(log)) == START.timestamp() + 3 * DAY


def test_a_missing_hierarchy_is_clustered_from_earlier_titles_alone(log):
    start = START.timestamp() + 3 * DAY
    early = [article.id for article in log.articles if article.published.timestamp() < start]
    articles = [a if a.id in early else replace(a, title="comet loan") for a in log.articles]

    one, other = (
        categories(with_hierarchy(timeline_of(each), {}, start))
        for each in (log, replace(log, articles=articles))
    )

    assert {path.count("/") for path in one.values()} == {1}
    assert len({path.partition("/")[0] for path in one.values()}) > 3
    assert [one[article] for article in early] == [other[article] for article in early]


def test_an_article_whose_story_changes_keeps_the_category_that_it_was_given(log):
    timeline = timeline_of(log)
    first = timeline.steps[0].documents[0]
    timeline.steps[1].regrouped = [replace(first, analysis=replace(first.analysis, story="new"))]

    placed = with_hierarchy(timeline, {}, np.inf)

    (analysis,) = (document.analysis for document in placed.steps[1].regrouped)
    assert (analysis.story, analysis.category) == ("new", categories(placed)[first.id])


def test_given_levels_are_kept(log):
    timeline, ids = timeline_of(log), [article.id for article in log.articles]
    deepened = with_hierarchy(timeline, dict.fromkeys(ids, "news"), np.inf)
    assert set(categories(deepened).values()) == {"news/1", "news/2", "news/3", "news/4"}
    assert with_hierarchy(timeline, dict.fromkeys(ids, "news/world"), np.inf) is timeline


def test_the_sweep_measures_the_tree_that_the_engine_serves(log):
    daily = daily_lists(timeline_of(log))
    daily = replace(daily, steps=[replace(step, regrouped=[]) for step in daily.steps])
    served = compare(daily, {"tree": RANKERS["tree"]}, 0).means()["tree"]["auc"]
    assert mean_auc(periods(daily), TreeVariant(CategoryTreeConfig())) == pytest.approx(served)


def test_the_sweep_includes_the_defaults_and_can_be_sent_to_other_processes(log):
    users = periods(daily_lists(timeline_of(log)))[:3]

    def elsewhere(function, settings):
        return map(*pickle.loads(pickle.dumps((function, settings))))

    found = sweep(users, TUNED, elsewhere)
    for name in VALUES:
        assert found[name][str(getattr(CategoryTreeConfig(), name))] == mean_auc(
            users, TreeVariant(CategoryTreeConfig())
        )


def test_a_log_without_events_is_refused(tmp_path):
    (tmp_path / "articles.csv").write_text("id,title\n1,Dockers walk out\n")
    (tmp_path / "events.csv").write_text("user,article,at\n")
    with pytest.raises(InputError, match="no events"):
        reproduce(tmp_path, Settings(home=tmp_path, encoder="lexical"))
