"""Rankers from outside MyNews, which are served like the built-in ones and may learn."""

import inspect
import os
from collections import Counter
from dataclasses import dataclass

import httpx2
import numpy as np
import pytest

import mynews
from examples.boosted_trees import BoostedTrees
from mynews.domain.times import iso
from mynews.errors import SetupError
from mynews.evaluation.evaluate import evaluate
from mynews.service import feedback, recommend
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import erasing, keys
from mynews.service.reading import editions, preferences
from mynews.store import states
from tests.support.click_logs import click_log, write_log
from tests.support.commands import run, run_json, started
from tests.support.news import NOON, edition, hours, newsroom, reads
from tests.support.readers import follow, post, sign_up

LATER = NOON + hours(1)


class Desks:
    """Learns how often each category is read: by everyone, and ten times as much by this user."""

    reason = "From a popular desk."

    def __init__(self):
        self.reads = Counter()

    def score(self, request, candidates):
        categories = [document.analysis.category for document in candidates.documents]
        return [self.reads[each] + 10 * request.user_state.get(each, 0) for each in categories]

    def learn(self, request, example):
        category = example.candidates.documents[0].analysis.category
        self.reads[category] += 1
        request.user_state[category] = request.user_state.get(category, 0) + 1

    def state(self):
        return self.reads

    def load(self, state):
        self.reads.update(state)


@dataclass
class Spy:
    seen: dict
    reason: str = ""

    def score(self, request, candidates):
        self.seen |= {each.title: (each.summary, each.extra) for each in candidates.documents}
        return np.zeros(len(candidates))


def top(install, user):
    id, score = edition(install, user, LATER, ranker="desks", variety=False)[0]
    return id.partition("-")[0], score


@pytest.fixture
def install(settings):
    with Install(settings, {"desks": Desks()}) as install:
        ingest_articles(install, newsroom(at=NOON - hours(1)), NOON)
        yield install


def test_a_ranker_passed_to_open_sees_summaries_and_extra(settings):
    class Cheapest:
        reason = "It is cheap."

        def score(self, request, candidates):
            return [-each.extra["price"] - len(each.summary) for each in candidates.documents]

    articles = [
        {"id": "dear", "title": "Rates held", "extra": {"price": 9}},
        {"id": "long", "title": "Comet seen", "summary": "At dawn.", "extra": {"price": 0}},
        {"id": "cheap", "title": "Ferry strike", "extra": {"price": 1}},
    ]
    with mynews.open(rankers={"cheap": Cheapest()}, **settings.model_dump()) as news:
        news.ingest(articles)
        items = news.edition(ranker="cheap", variety=False)
    assert [(item.article.id, item.score) for item in items] == [
        ("cheap", -1),
        ("long", -8),
        ("dear", -9),
    ]
    assert {item.reason for item in items} == {"It is cheap."}


def test_a_ranker_is_not_shown_the_summary_from_another_readers_feed(settings):
    with Install(settings, {"spy": (spy := Spy({}))}) as install:
        sign_up(install, "ann", "bob")
        follow(install, "ann", "paid", [post("Ferry strike", summary="For subscribers only.")])
        follow(install, "bob", "free", [post("Ferry strike", summary="A teaser.")])
        edition(install, "bob", ranker="spy")
    assert list(spy.seen) == ["Ferry strike"]
    assert "subscribers" not in repr(spy.seen)


def test_what_a_ranker_learns_is_the_same_after_a_restart_and_a_rebuild(install):
    feedback.record(install, reads("ann", "chess", 2))
    install.learner.checkpoint()
    feedback.record(install, reads("bob", "space", 3))
    expected = [("chess", 22), ("space", 3)]
    assert [top(install, "ann"), top(install, "new")] == expected
    assert not install.own_rankers["desks"].reads
    with Install(install.settings, install.own_rankers) as restarted:
        assert [top(restarted, "ann"), top(restarted, "new")] == expected
    install.learner.rebuild()
    assert [top(install, "ann"), top(install, "new")] == expected


def test_a_ranker_learns_the_reads_that_a_process_without_it_saved(install):
    assert top(install, "new")[1] == 0
    with Install(install.settings) as other:
        feedback.record(other, reads("ann", "chess", 4))
        other.learner.checkpoint()
        assert top(install, "ann") == ("chess", 44)
        assert edition(other, "ann") == edition(install, "ann")


def test_a_ranker_that_cannot_load_its_old_state_learns_again(install):
    feedback.record(install, reads("ann", "chess", 4))
    install.learner.checkpoint()
    changed = type("Desks", (Desks,), {"load": lambda self, state: state["new format"]})
    with Install(install.settings, {"desks": changed()}) as upgraded:
        assert top(upgraded, "ann") == ("chess", 44)


def test_an_accounts_reads_teach_only_its_own_copy_and_are_erased_with_it(install):
    sign_up(install, "ann", "bob")
    feedback.record(install, reads("ann", "chess", 4))
    install.learner.checkpoint()
    with Install(install.settings, install.own_rankers) as restarted:
        assert top(restarted, "ann") == ("chess", 44)
        assert top(restarted, "bob")[1] == top(restarted, "visitor")[1] == 0
    erasing.erase(install, "ann")
    assert top(install, "ann")[1] == 0
    with install.database.read() as db:
        assert states.earliest_position(db) == install.learner.position


def test_a_ranker_that_fails_to_learn_loses_no_read(settings, caplog):
    broken = type("Broken", (Desks,), {"learn": lambda *_: 1 / 0})
    with Install(settings, {"desks": broken()}) as install:
        ingest_articles(install, newsroom(at=NOON - hours(1)), NOON)
        feedback.record(install, reads("ann", "chess", 3))
        assert recommend.profile(install, "ann", NOON).energy > 1
        assert not install.learner.skipped
    assert "The ranker desks failed" in caplog.text


@pytest.mark.parametrize(
    ("ranker", "message"),
    [
        (Desks, r"is a class\. Pass an instance: Desks\(\)"),
        (len, "has no `reason`"),
        (type("Forgetful", (), {"reason": "", "score": len, "learn": len})(), "has no `state`"),
    ],
)
def test_an_incomplete_ranker_is_refused_at_once(tmp_path, ranker, message):
    with pytest.raises(SetupError, match=message):
        mynews.open(tmp_path, rankers={"mine": ranker})


def test_a_reader_whose_ranker_was_removed_gets_the_default(install):
    sign_up(install, "ann")
    preferences.change(install, "ann", ranker="desks")
    assert editions.make(install, "ann", NOON).items[0].reason == Desks.reason
    with Install(install.settings) as without:
        preferences.change(without, "ann", size=5)
        assert editions.make(without, "ann", LATER).items[0].reason != Desks.reason


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Installs a package with some entry points, for the commands that a test runs."""
    folder = tmp_path / "site" / "desks-1.0.dist-info"
    folder.mkdir(parents=True)
    (folder / "METADATA").write_text("Metadata-Version: 2.1\nName: desks\nVersion: 1.0\n")
    source = "from collections import Counter\n" + inspect.getsource(Desks)
    (folder.parent / "desks.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(folder.parent), prepend=os.pathsep)
    return lambda lines: (folder / "entry_points.txt").write_text(f"[mynews.rankers]\n{lines}\n")


def test_a_packages_ranker_works_in_commands_the_api_and_evaluate(install, package, tmp_path):
    package("desks = desks:Desks")
    feedback.record(install, reads("ann", "chess", 2))
    asked = ["--user", "ann", "--ranker", "desks", "--at", iso(LATER)]
    assert run_json(install.settings, "edition", *asked)["items"][0]["score"] == 22

    headers = {"Authorization": f"Bearer {keys.create(install, 'test')}"}
    with started(install.settings, "serve", "--no-refresh") as (_, address):
        url = f"{address}/api/v1/users/ann/recommendations"
        answer = httpx2.get(url, params={"ranker": "desks"}, headers=headers, timeout=60)
    assert answer.json()["items"][0]["score"] == 22

    write_log(click_log(), tmp_path)
    figures = run_json(install.settings, "evaluate", tmp_path, "--ranker", "desks,random")
    assert figures["rankers"]["desks"]["auc"] > figures["rankers"]["random"]["auc"] + 0.1


@pytest.mark.parametrize(
    ("line", "message"),
    [("mine = desks:Missing", "cannot be loaded"), ("tree = desks:Desks", "name of another")],
)
def test_a_broken_package_is_named(install, package, line, message):
    package(line)
    finished = run(install.settings, "edition")
    assert finished.returncode == 1
    assert message in finished.stderr
    assert "desks:" in finished.stderr
    assert run(install.settings, "articles").returncode == 0


def test_the_boosted_trees_example_finds_a_planted_taste(settings):
    custom = {"trees": BoostedTrees(refit_every=40)}
    comparison = evaluate(click_log(), ["random"], custom=custom, settings=settings)
    assert comparison.estimate("trees", "auc", minus="random").low > 0
