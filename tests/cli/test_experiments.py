from mynews.service.install import Install
from tests.support.audiences import Site, run_on
from tests.support.commands import run, run_json


def test_an_experiment_is_started_listed_stopped_and_deleted(settings):
    started = run_json(settings, "experiments", "start", "front", "default:90", "new=tree:10")
    assert started["variants"] == [
        {"ranker": "default", "share": 0.9, "name": "default"},
        {"ranker": "tree", "share": 0.1, "name": "new"},
    ]
    assert run_json(settings, "experiments", "list") == [started]
    assert run_json(settings, "experiments", "stop", "front")["stopped"]
    run(settings, "experiments", "delete", "front")
    assert "There is no experiment named" in run(settings, "experiments", "show", "front").stderr


def test_a_share_must_be_a_positive_number(settings):
    for share in ("half", "nan"):
        finished = run(settings, "experiments", "start", "front", "default:1", f"tree:{share}")
        assert finished.returncode != 0
        assert "must be a number" in finished.stderr


def test_results_name_the_winner_and_each_placement(settings):
    with Install(settings) as install:
        site = Site(users=300, days=1, arrival_days=1, click_rate=0.1, lift=3)
        run_on(install, "front", site, 0, ("sidebar",))
    said = run(settings, "experiments", "show", "front").stdout
    assert all(words in said for words in ("“v1” wins", "v1 (better)", "\nsidebar\n", "lift +"))
