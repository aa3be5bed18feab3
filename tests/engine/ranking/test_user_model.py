import random

import numpy as np
import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.times import DAY, HOUR
from mynews.engine.ranking.user_model import prediction
from tests.support.documents import NOON, TOPICS, document, newsstand
from tests.support.engines import Install, count

SKIPPED = [f"comet-{n}" for n in range(10, 16)]
UNSEEN = [f"{topic}-{n}" for topic in ("comet", "vaccine", "chess") for n in range(3)]


class Predicting:
    reason = "By the model alone."

    def score(self, request, candidates):
        self.mean, self.mean_subjects = request.articles.mean, request.articles.mean_subjects
        return prediction(request, candidates)


def scores(install, at=NOON):
    return {pick.id: pick.score for pick in install.rank("ann", UNSEEN, at)}


@pytest.fixture
def install():
    install = Install(newsstand())
    install.read("chess-20", "comet-20", "vaccine-20", at=NOON - 60)
    return install


def test_a_seen_skip_lowers_similar_stories(install):
    before = scores(install)
    install.send(EventType.SHOWN, *SKIPPED)
    falls = {id: before[id] - score for id, score in scores(install).items()}
    alike = [falls.pop(id) for id in UNSEEN if id.startswith("comet")]
    assert min(alike) > max(0, *falls.values())


def test_a_story_that_was_only_sent_teaches_nothing_until_it_is_seen(install):
    before = scores(install), install.engine.context_map("ann", NOON)
    install.send(EventType.SHOWN, *SKIPPED, weight=0, request_id="morning")
    install.restart()
    assert (scores(install), install.engine.context_map("ann", NOON)) == before
    assert not set(SKIPPED) & set(install.ids(size=300))
    install.send(EventType.SHOWN, *SKIPPED, request_id="morning")
    assert scores(install)["comet-0"] < before[0]["comet-0"]
    assert install.engine.context_map("ann", NOON) != before[1]


def test_the_part_of_an_edition_that_was_never_scrolled_to_teaches_nothing():
    def after(unseen):
        install, seen = Install(newsstand()), ["opera-9", "chess-9"]
        install.read("chess-20", at=NOON - 60)
        for ids, weight in ((seen + unseen, 0), (seen, 1)):
            for n, id in enumerate(ids):
                install.send(EventType.SHOWN, id, weight=weight, request_id="r", position=n)
        install.read("chess-9", request_id="r")
        return scores(install)

    assert after(SKIPPED) == pytest.approx(after([]), abs=1e-4)


def test_a_skipped_story_that_is_opened_later_is_no_skip():
    skipping, direct = (Install(newsstand(), {"default": Predicting()}) for _ in range(2))
    skipping.send(EventType.SHOWN, "comet-10")
    direct.send(EventType.SHOWN, "comet-10", weight=0)
    for install in skipping, direct:
        install.read("comet-10")
    assert scores(skipping) == pytest.approx(scores(direct), abs=1e-4)


def test_a_read_that_was_sought_out_says_more_than_one_that_was_offered():
    install = Install(newsstand())
    install.send(EventType.SHOWN, "chess-10")
    install.read("chess-10", "comet-10")
    install.restart()
    ids = install.ids()
    assert count("comet", ids) > count("chess", ids)


@pytest.mark.parametrize("editions_before", [3, 8])
def test_a_change_of_interest_is_followed_within_three_editions(editions_before):
    install = Install()
    for day, wants in enumerate(["chess"] * editions_before + ["comet"] * 4):
        age = {"hours_old": 2 - 24 * day}
        install.add(*(document(f"{t}-{day}-{n}", t, **age) for n in range(12) for t in TOPICS))
        shown = install.open_edition(wants, at=NOON + day * DAY)
        if day == editions_before:
            assert count("chess", shown) > count("comet", shown)
            # They come across the new subject outside the edition.
            install.read(f"comet-{day}-0", f"comet-{day}-1", at=NOON + day * DAY + HOUR)
    assert count("comet", shown) > count("chess", shown)
    assert count("comet", shown) >= 6


def slow_predictions(examples, candidates, config, mean, mean_subjects):
    """k(x, X) (K + ridge / weights)^-1 y, one pair at a time. Examples are oldest first."""

    def topics(document):
        meaning, subjects = np.split(document.analysis.topics().astype(float), [len(mean)])
        meaning = (meaning - mean) / np.linalg.norm(meaning - mean)
        return np.append(meaning, config.subject_scale * (subjects - mean_subjects))

    def labels(document):
        return {
            "sources": document.source,
            "url_sections": document.analysis.url_section,
            "categories": document.analysis.category,
            "formats": document.analysis.format,
        }

    def kernel(one, other, apart):
        # An article shares an empty label only with itself.
        same = [name for name, label in labels(one).items() if label == labels(other)[name]]
        shared = [name for name in same if labels(one)[name] or one is other]
        weights = dict(config.label_weights)
        likeness = topics(one) @ topics(other) + sum(weights.get(name, 0) for name in shared)
        fading = 0.5 ** (apart / config.half_life)
        return likeness * (config.lasting_share + (1 - config.lasting_share) * fading)

    documents, targets, weights = zip(*examples, strict=True)
    placed = list(enumerate(documents))
    gram = np.array([[kernel(a, b, abs(i - j)) for j, b in placed] for i, a in placed])
    coefficients = np.linalg.inv(gram + np.diag(config.ridge / np.array(weights))) @ targets
    return [[kernel(x, a, len(placed) - i) for i, a in placed] @ coefficients for x in candidates]


@pytest.mark.parametrize("seed", range(3))
def test_the_model_is_kernel_ridge_regression(seed):
    chance, ranker = random.Random(seed), Predicting()
    documents = [
        document(
            str(n),
            chance.choice(list(TOPICS)),
            source=chance.choice(["", "Daily", "Herald"]),
            format=chance.choice(["", "", "live"]),
            subject=chance.choice(["Canada", "Mexico", None]),
        )
        for n in range(60)
    ]
    install, examples = Install(documents, {"model": ranker}), []
    config = install.config.ranking.model
    for step, each in enumerate(documents[:45]):
        kind, at = chance.choice(["read", "star", "skip", "skip", "sent", "undone"]), NOON + step
        install.send(EventType.SHOWN, each.id, at=at, weight=float(kind != "sent"))
        if kind in ("read", "star", "undone"):
            install.read(each.id, at=at)
        if kind == "star":
            install.send(EventType.STAR, each.id, at=at)
        if kind == "undone":
            install.act(ActionType.UNREAD, each.id, at=at)
        learned = {"read": (1, 1), "star": (1, 2), "skip": (0, config.skip_weight)}
        examples += [(each, *learned[kind])] if kind in learned else []

    ids = [each.id for each in documents[45:]]
    found = {pick.id: pick.score for pick in install.rank("ann", ids, NOON + HOUR, "model")}

    expected = slow_predictions(examples, documents[45:], config, ranker.mean, ranker.mean_subjects)
    assert [found[id] for id in ids] == pytest.approx(expected, abs=1e-4)
