import numpy as np
import pytest

from mynews.errors import InputError
from mynews.evaluation.map_paper.evaluation import evaluate_collection
from mynews.evaluation.map_paper.experiments import reproduce_context
from mynews.evaluation.map_paper.trials import Collection
from mynews.evaluation.report import write_report
from tests.support.newswire import stories, write_jsonl


@pytest.fixture
def wire(tmp_path):
    return write_jsonl(tmp_path / "wire.jsonl", stories(oil=50, grain=44, chess=30))


def test_a_trial_keeps_its_context_out_of_the_stream_and_hides_the_topics(wire):
    collection = Collection(wire)
    assert collection.pairs() == [("oil", "grain")]
    (trial,) = collection.trials(("oil", "grain"), seeds=[0])
    context, stream = trial.task.context.rows, trial.task.stream
    assert trial.topics[:, context].sum(axis=1).tolist() == [20, 20]
    assert sorted([*context, *stream]) == list(range(124))
    assert not any(article.tags for article in trial.task.articles)

    three_oil_one_grain_one_chess = np.array([0, 0, 1, 50, 100])
    assert trial.ranking(three_oil_one_grain_one_chess, 5).precision(5) == 0.8
    assert trial.balance(three_oil_one_grain_one_chess) == 0.25
    assert trial.repeats(three_oil_one_grain_one_chess) == 0.2


def test_evaluation_finds_the_planted_topics(wire):
    record, (summary, _) = evaluate_collection(wire, ["default"], baseline="novelty")
    means = record["rankers"]
    assert (record["baseline"], list(record["differences"])) == ("novelty", ["default"])
    assert summary.blocks[2].caption == "Paired differences from novelty"
    assert means["default"]["precision@20"] == means["novelty"]["precision@20"] == 1
    assert means["default"]["balance"] > 0.4
    assert means["novelty"]["coverage"] == 1


def test_a_ranker_that_needs_readers_is_refused_with_the_choices(wire):
    with pytest.raises(InputError, match=r"'tree'.*default, filtering, novelty, extended"):
        evaluate_collection(wire, ["tree"])


def test_the_papers_experiments_give_the_overlap_and_both_readings(wire):
    overlap, literal, repaired, _ = reproduce_context(wire)
    assert overlap.blocks[0].rows == [["oil + grain", "100.0%"]]
    for section in (literal, repaired):
        table = section.blocks[0]
        filtering, novelty = (dict(zip(table.header, row, strict=True)) for row in table.rows[:2])
        assert filtering["P@20"] > 0.9
        assert novelty["Coverage@100"] > filtering["Coverage@100"]


def test_two_collections_in_one_report_each_keep_their_plots(tmp_path):
    sections = []
    for name in ("spring", "autumn"):
        sections += reproduce_context(
            write_jsonl(tmp_path / f"{name}.jsonl", stories(oil=6, grain=6))
        )
    write_report(tmp_path / "report", "Both", sections)
    assert len(list(tmp_path.glob("report/*.svg"))) == 4
    assert len({section.title for section in sections}) == len(sections)
