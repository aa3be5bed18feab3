import pytest

from mynews.domain.selections import Selection
from mynews.service.reading import browse
from tests.support.feeds import FeedServer
from tests.support.pages import HEADLINES, Visitor, harbour_feed


@pytest.fixture
def publisher():
    with FeedServer() as server:
        yield server


@pytest.fixture
def ann(install, publisher):
    """A reader who is logged in, and follows the Harbour Times."""
    visitor = Visitor(install).signed_up("ann")
    visitor.submit("/feeds", address=publisher.serve("/harbour", harbour_feed()), folder="Local")
    install.analysis.analyse_pending()
    return visitor


@pytest.fixture
def ids(install, ann):
    """The ids of her articles, by their keys in `HEADLINES`."""
    by_title = {a.title: a.id for a in browse.page(install, "ann", Selection()).articles}
    return {key: by_title[headline] for key, headline in HEADLINES.items()}
