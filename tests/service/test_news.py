"""The Python API."""

import pytest

from mynews.errors import InputError
from mynews.service.news import News
from tests.support.news import NOON, newsroom


@pytest.fixture
def news(settings):
    with News(**settings.model_dump()) as opened:
        opened.ingest(newsroom(), at=NOON)
        yield opened


@pytest.mark.parametrize("user", [None, "ann"])
def test_a_described_interest_leads_only_that_users_edition(news, user):
    news.describe("A telescope on the orbit of a comet", user=user, at=NOON)
    assert news.edition(user, at=NOON)[0].article.category == "science/space"
    assert news.profile("bob", at=NOON).children == ()


def test_a_description_needs_words(news):
    with pytest.raises(InputError, match="few words"):
        news.describe(" ?! ")


@pytest.mark.parametrize("explore", [-1, 6, 1.5, "1", None])
def test_exploration_is_from_0_to_5(news, explore):
    assert news.edition(at=NOON, explore=0)
    with pytest.raises(InputError, match="0 to 5"):
        news.edition(at=NOON, explore=explore)
