"""Forget, its Undo, and deleting what was typed."""

from datetime import timedelta

import pytest

from mynews.domain.times import now
from mynews.server.periodic import periodic_tasks
from mynews.service.reading import steering
from tests.support.pages import HEADLINES, Visitor, notice, text
from tests.support.readers import ids_by_title

SENTENCE = "Astronomers and their comet photographs"
LATER = timedelta(seconds=steering.UNDO_SECONDS + 60)


def tree(page):
    return "".join(map(text, page.find_class("tree")))


def reasons(page):
    return " ".join(map(text, page.find_class("reason")))


def add(visitor):
    return visitor.press(visitor.page("/interests"), "Add", sentence=SENTENCE)


def test_undo_brings_back_a_learned_interest_with_its_boost(ann):
    ann.open(ann.page("/latest"), HEADLINES["chess"])
    page = ann.press(ann.page("/interests"), "Boost")
    before = tree(page)
    assert HEADLINES["chess"] in before
    page = ann.press(page, "Forget it")
    assert (notice(page), tree(page)) == ("Forgotten.", "")
    assert "chess" not in text(page).lower().replace("sport: chess", "")
    page = ann.press(page, "Undo")
    assert (notice(page), tree(page)) == ("That interest is back.", before)
    assert page.find_class("boosted")


def test_undo_brings_back_a_typed_interest_for_good(install, ann):
    before = tree(page := add(ann))
    page = ann.press(page, "Forget it")
    assert SENTENCE not in text(page)
    steering.remove_forgotten_texts(install, now())
    assert tree(ann.press(page, "Undo")) == before
    steering.remove_forgotten_texts(install, now() + LATER)
    install.learner.rebuild()
    assert tree(ann.page("/interests")) == before
    assert "Matches your interest" in reasons(ann.page("/"))


def test_a_forgotten_typed_interest_is_no_reason(ann):
    ann.press(add(ann), "Forget it")
    assert "your interest" not in reasons(ann.page("/"))


def test_only_the_latest_forget_can_be_undone_and_only_once(ann):
    first = ann.press(add(ann), "Forget it")
    ann.open(ann.page("/latest"), HEADLINES["bread"])
    second = ann.press(ann.page("/interests"), "Forget it")
    assert "forgotten last" in text(ann.press(first, "Undo"))
    assert HEADLINES["bread"] in tree(ann.press(second, "Undo"))
    assert "forgotten last" in text(ann.press(second, "Undo"))


@pytest.mark.parametrize("kind", ["sentence", "documents"])
def test_the_server_deletes_the_texts_once_the_time_to_undo_is_over(
    install, ann, kind, time_machine
):
    bob = Visitor(install).signed_up("bob")
    add(bob)
    others = len(ids_by_title(install))
    if kind == "sentence":
        title = "Counting otters"
        ann.press(ann.page("/interests"), "Add", sentence=title)
    else:
        title, notes = "Otters", b"# Otters\n\nCounting otters along the estuary."
        ann.submit("/interests/documents", {"documents": ("notes.md", notes)}, name="Survey")
    ann.press(ann.page("/interests"), "Forget it")
    [task] = [t for t in periodic_tasks(install, _NoWorkers, False) if "forgotten" in t.name]
    task.work()
    assert title in ids_by_title(install)
    time_machine.move_to(now() + LATER)
    task.work()
    assert title not in ids_by_title(install)
    assert len(ids_by_title(install)) == others
    install.learner.rebuild()
    assert tree(ann.page("/interests")) == ""
    assert SENTENCE in tree(bob.page("/interests"))


def test_undo_says_when_it_is_too_late_for_a_typed_interest(install, ann, time_machine):
    page = ann.press(add(ann), "Forget it")
    time_machine.move_to(now() + LATER)
    steering.remove_forgotten_texts(install, now())
    assert "too late" in text(ann.press(page, "Undo"))
    assert tree(ann.page("/interests")) == ""


class _NoWorkers:
    analyse = relearn = None
