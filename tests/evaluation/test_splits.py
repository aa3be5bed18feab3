import json
import zipfile

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet
from sklearn.metrics import roc_auc_score

from mynews.engine.stories.analyser import Analyser
from mynews.errors import InputError, LimitError
from mynews.evaluation.evaluate import evaluate
from mynews.evaluation.folders import is_log, split_folders
from mynews.evaluation.logs import read_log, read_splits
from mynews.evaluation.predictions import write_predictions
from mynews.evaluation.splits import Sample
from mynews.evaluation.tables import Names
from mynews.service.rankers import available_rankers
from mynews.settings import Settings
from mynews.sources.models.taxonomy import load_taxonomy
from tests.support.data_sets import DEV, LOG, TEST, TRAIN, lists_of, write_ebnerd, write_mind


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home", encoder="lexical")


@pytest.fixture
def mind(tmp_path):
    write_mind(tmp_path / "mind" / "MINDlarge_train", TRAIN)
    write_mind(tmp_path / "mind" / "MINDlarge_dev", DEV)
    write_mind(tmp_path / "mind" / "MINDlarge_test" / "MINDlarge_test", TEST, labelled=False)
    return tmp_path / "mind"


@pytest.fixture
def ebnerd(tmp_path):
    return write_ebnerd(tmp_path / "ebnerd_demo", {"train": TRAIN, "validation": DEV})


def predict(folders, file, ranker="default"):
    analyser = Analyser(None, load_taxonomy(None))
    return write_predictions(folders, file, available_rankers({})[ranker], analyser)


def parsed(text):
    return [(id_, json.loads(ranks)) for id_, ranks in map(str.split, text.splitlines())]


def leaderboard_auc(text, days):
    """As the leaderboards score a file: line by line, with 1 / rank for a score."""
    aucs = []
    for (_, ranks), shown in zip(parsed(text), lists_of(days), strict=True):
        assert sorted(ranks) == list(range(1, len(shown.articles) + 1))
        labels = [article in shown.clicked for article in shown.articles]
        aucs.append(roc_auc_score(labels, 1 / np.array(ranks)))
    return np.mean(aucs)


@pytest.mark.parametrize("name", ["mind", "ebnerd"])
def test_the_last_split_with_clicks_is_the_test(request, name, settings):
    comparison = evaluate(request.getfixturevalue(name), ["centroid"], settings=settings)

    assert [t.at for t in comparison.trials] == sorted(s.at.timestamp() for s in lists_of(DEV))
    assert {(len(t.candidates), len(t.wanted)) for t in comparison.trials} == {(8, 2)}
    assert set(comparison.history_lengths) == {6}
    assert comparison.means()["centroid"]["auc"] > 0.95


def test_splits_may_be_named_in_any_order_and_twice(mind):
    named = read_log(mind / "MINDlarge_dev", mind / "MINDlarge_train", mind / "MINDlarge_dev")
    found = read_log(mind)
    assert (named.events, named.test_from) == (found.events, found.test_from)


def test_a_folder_of_unrelated_logs_is_not_one_log(tmp_path):
    write_mind(tmp_path / "latest", TRAIN)
    assert not is_log(tmp_path)


def test_ebnerds_downloads_are_found_side_by_side(ebnerd, tmp_path):
    write_ebnerd(tmp_path / "ebnerd_testset", {"test": TEST})
    assert [path.name for path in split_folders([tmp_path])] == ["train", "validation", "test"]


def test_ebnerd_gives_dated_articles_in_two_levels_and_each_history_read_once(ebnerd):
    log, first = read_log(ebnerd), LOG.articles[0]
    article = log.articles[0]
    assert (article.id, article.title, article.category) == ("9000000", first.title, "sport/11")
    assert article.published == first.published
    assert sum(event.request_id == "history" for event in log.events) == 12 * 2 * 3


def test_a_sample_keeps_the_same_users_in_every_split(mind):
    log = read_log(mind, sample=0.5)
    before = {event.user for event in log.events if event.at < log.test_from}
    assert before == {event.user for event in log.events if event.at >= log.test_from}
    assert 0 < len(before) < 12
    assert set(log.histories) == before


def test_a_log_past_the_limit_is_refused_where_it_passes_it(mind):
    with pytest.raises(LimitError, match=r"behaviors.tsv, line 3: .* 20 events.*--sample"):
        read_splits("big", [mind / "MINDlarge_train"], Names(), Sample(limit=20))


def test_splits_that_overlap_in_time_are_refused(mind, tmp_path):
    with pytest.raises(InputError, match="must follow each other in time"):
        read_log(mind, write_mind(tmp_path / "again", DEV))


def test_splits_whose_ids_mean_other_articles_are_refused(mind):
    news = mind / "MINDlarge_dev" / "news.tsv"
    rows = [line.split("\t", 1) for line in news.read_text().splitlines(keepends=True)]
    news.write_text("".join(f"{a[0]}\t{b[1]}" for a, b in zip(rows, rows[::-1], strict=True)))
    with pytest.raises(InputError, match="stand for other articles"):
        read_log(mind)


def test_an_empty_dev_split_does_not_move_the_test_to_the_training_days(mind):
    (mind / "MINDlarge_dev" / "behaviors.tsv").write_text("")
    with pytest.raises(InputError, match="MINDlarge_dev: it has no events"):
        read_log(mind)


def test_a_test_set_alone_cannot_be_measured(mind):
    with pytest.raises(InputError, match=r"no clicks.*--predictions"):
        read_log(mind / "MINDlarge_test")


@pytest.mark.parametrize(
    ("column", "values", "message"),
    [
        ("impression_time", None, "has no column impression_time"),
        ("impression_time", ["noon"] * 12, "row 1: expected a timestamp, not 'noon'"),
        ("article_ids_inview", ["1 2"] * 12, "row 1: expected a list"),
        ("user_id", [*range(11), None], "row 12: an id must be"),
    ],
)
def test_a_fault_in_ebnerd_is_named(ebnerd, column, values, message):
    path = ebnerd / "validation" / "behaviors.parquet"
    table = parquet.read_table(path).drop_columns(column)
    parquet.write_table(table.append_column(column, pa.array(values)) if values else table, path)
    with pytest.raises(InputError, match=f"behaviors.parquet.*{message}"):
        read_log(ebnerd)


def test_minds_test_set_gets_a_line_for_each_list_in_the_order_of_its_file(mind, tmp_path):
    done = predict([mind], tmp_path / "out.zip")

    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.namelist() == ["prediction.txt"]
        text = archive.read("prediction.txt").decode()
    assert [id_ for id_, _ in parsed(text)] == [shown.id for shown in lists_of(TEST)]
    assert leaderboard_auc(text, TEST) > 0.9
    assert (done.lists, len(done.learned_from)) == (12, 2)


def test_ebnerds_test_set_is_predicted_alone_or_after_training(ebnerd, tmp_path):
    test = write_ebnerd(tmp_path / "ebnerd_testset", {"test": TEST})
    for folders in [test], [test, ebnerd]:
        predict(folders, tmp_path / "out.zip", "centroid")
        with zipfile.ZipFile(tmp_path / "out.zip") as archive:
            text = archive.read("predictions.txt").decode()
        assert [id_ for id_, _ in parsed(text)][-3:] == ["10", "0", "0"]
        assert leaderboard_auc(text, TEST) > 0.95


@pytest.mark.parametrize("ranker", ["default", "random"])
def test_predictions_for_the_dev_set_score_what_a_frozen_evaluation_does(
    mind, tmp_path, settings, ranker
):
    predict([mind / "MINDlarge_train", mind / "MINDlarge_dev"], tmp_path / "out.txt", ranker)
    frozen = evaluate(mind, [ranker], freeze=True, settings=settings).means()[ranker]["auc"]
    assert leaderboard_auc((tmp_path / "out.txt").read_text(), DEV) == pytest.approx(frozen)


def test_a_candidate_that_the_test_set_does_not_list_comes_last(mind, tmp_path):
    path = mind / "MINDlarge_test" / "MINDlarge_test" / "behaviors.tsv"
    path.write_text(path.read_text().replace("\n", " N0\n", 1))
    predict([mind], tmp_path / "out.txt")
    assert parsed((tmp_path / "out.txt").read_text())[0][1][-1] == 9


def test_a_failed_prediction_leaves_the_earlier_file_alone(mind, tmp_path):
    path, out = mind / "MINDlarge_test" / "MINDlarge_test" / "behaviors.tsv", tmp_path / "out"
    path.write_text(path.read_text() + "13\tu1\tsoon\t\tN1 N2\n")
    out.mkdir()
    (out / "ranks.txt").write_text("earlier")
    with pytest.raises(InputError, match="line 13"):
        predict([mind], out / "ranks.txt")
    assert [file.read_text() for file in out.iterdir()] == ["earlier"]
