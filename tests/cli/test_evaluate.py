import re
import shlex
from importlib.metadata import version

import mynews
from mynews.evaluation.evaluate import evaluate
from tests.support.click_logs import click_log, write_log
from tests.support.commands import run, run_json
from tests.support.data_sets import DEV, TEST, TRAIN, write_mind
from tests.support.streams import write_stream

VERSION = version("mynews")


def test_evaluate_prints_each_rankers_figures_and_writes_a_report(settings, tmp_path):
    log = write_log(click_log(), tmp_path / "log")
    options = ["--test-from", "2026-03-04", "--ranker", "random,tree", "--report", tmp_path]

    figures = run_json(settings, "evaluate", log, *options)

    tree = figures["rankers"]["tree"]
    assert figures["trials"] == 24
    assert tree["auc"] > 0.95
    assert all(0 < tree[metric] <= 1 for metric in ["mrr", "ndcg@10", "hr@20", "mrr@20", "map"])
    assert figures["differences"]["tree"]["auc"]["low"] > 0.2
    assert (tmp_path / "report.html").read_text().count("<svg") == 2


def test_an_installs_own_history_gives_the_figures_of_the_same_log(settings):
    log = click_log(impressions=False)
    with mynews.open(**settings.model_dump()) as news:
        news.ingest(log.articles)
        news.record(log.events)

    figures = run_json(settings, "evaluate", "--ranker", "tree")

    assert figures["rankers"] == evaluate(log, ["tree"], settings=settings).means()


def test_mistakes_get_one_message(settings, tmp_path):
    for arguments, message in [
        (["evaluate", tmp_path / "nowhere"], "there is no such folder"),
        (["evaluate", tmp_path, "--ranker", "best"], "no ranker 'best'. Choose from default"),
        (["evaluate"], "nothing to test on"),
        (["evaluate", tmp_path, "--column", "user"], "--column takes our name, ="),
        (["evaluate", tmp_path, "--predictions", "a", "--report", "b"], "--report cannot be"),
        (["reproduce", tmp_path], "no click log or collection"),
    ]:
        finished = run(settings, *arguments)
        assert (finished.returncode, finished.stdout) == (1, "")
        assert message in finished.stderr


def test_reproduce_sets_the_papers_claims_beside_the_measurements(settings, tmp_path):
    write_log(click_log(days=6, categories=False), tmp_path / "data" / "clicks")
    write_stream(tmp_path / "data" / "streams" / "wire", polls=5)

    finished = run(settings, "reproduce", tmp_path / "data", "--report", tmp_path / "out")

    assert re.search(r"pbcf beats tree at 20 +[+-]\d", finished.stdout), finished.stderr
    assert "ceiling" in (tmp_path / "out" / "clicks-tree.svg").read_text()
    assert (tmp_path / "out" / "report.html").read_text().count("<svg") == 5
    assert re.search(r"a thread alone +paper's, TF-IDF +0\.\d\d +[\d.]+%", finished.stdout)


def test_every_output_names_the_baseline_command_version_and_encoder(settings, tmp_path):
    write_mind(tmp_path / "mind" / "train", TRAIN)
    write_mind(tmp_path / "mind" / "dev", DEV)
    write_mind(tmp_path / "mind" / "test", TEST, labelled=False)
    command = [
        "evaluate",
        tmp_path / "mind",
        "--ranker",
        "tree",
        "--baseline",
        "random",
        "--freeze",
    ]

    figures = run_json(settings, *command)
    finished = run(settings, *command, "--report", tmp_path)

    assert (figures["frozen"], list(figures["differences"])) == (True, ["tree"])
    made = figures["provenance"]
    assert shlex.split(made["command"]) == ["mynews", *map(str, command), "--json"]
    assert (made["version"], made["encoder"], figures["encoded"]) == (VERSION, "lexical", 0)
    assert "Left out" in finished.stderr
    for text in finished.stdout, (tmp_path / "report.html").read_text():
        for fact in "differences from random", "--freeze", f"MyNews {VERSION}", "Encoder: lexical":
            assert fact in text


def test_predictions_are_written_for_the_test_folder(settings, tmp_path):
    train, test = write_mind(tmp_path / "a", TRAIN), write_mind(tmp_path / "b", TEST, False)
    done = run_json(settings, "evaluate", train, test, "--predictions", tmp_path / "ranks.txt")
    assert (done["split"], done["lists"]) == (str(test), 12)
    assert re.fullmatch(r"(\d+ \[[\d,]{15}\]\n){12}", (tmp_path / "ranks.txt").read_text())


def test_columns_and_types_are_named_by_options(settings, tmp_path):
    events = write_log(click_log(), tmp_path) / "events.csv"
    events.write_text(events.read_text().replace("user,", "who,").replace(",read,", ",tap,"))
    options = ["--ranker", "tree", "--column", "user=who", "--event-type", "read=tap"]
    assert run_json(settings, "evaluate", tmp_path, *options)["rankers"]["tree"]["auc"] > 0.95
