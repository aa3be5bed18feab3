"""The Python API reads a time as the commands do, on a machine in any zone."""

import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest

import mynews
from mynews import Article, Event
from mynews.errors import InputError
from mynews.evaluation.evaluate import evaluate
from mynews.evaluation.summary import record
from mynews.service.filtering import filter_articles
from mynews.settings import Settings
from tests.support.click_logs import click_log

MIDNIGHT = datetime(2026, 3, 4, tzinfo=UTC)
SPELLINGS = {
    "no zone": lambda at: at.replace(tzinfo=None),
    "another zone": lambda at: at.astimezone(timezone(timedelta(hours=-7))),
    "text": lambda at: at.isoformat(),
    "text with no zone": lambda at: f"{at:%Y-%m-%d %H:%M:%S}",
    "date": lambda at: at.date() if at.time() == MIDNIGHT.time() else at,
}
EACH_SPELLING = pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)


@pytest.fixture(autouse=True)
def _far_from_greenwich():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "NZST-12")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path, encoder="lexical")


def figures(log, settings, start, end):
    found = record(evaluate(log, ["newest"], test_from=start, test_until=end, settings=settings))
    return found | {"seconds": None}


@EACH_SPELLING
def test_the_test_period_is_the_same_however_it_is_written(settings, spell):
    log, period = click_log(), (MIDNIGHT, MIDNIGHT + timedelta(days=1))
    assert figures(log, settings, *map(spell, period)) == figures(log, settings, *period)


@EACH_SPELLING
def test_a_log_is_the_same_however_its_times_are_written(settings, spell):
    log = click_log()
    articles = [replace(each, published=spell(each.published)) for each in log.articles]
    events = [replace(each, at=spell(each.at)) for each in log.events]
    spelled = replace(log, articles=articles, events=events)
    assert figures(spelled, settings, MIDNIGHT, None) == figures(log, settings, MIDNIGHT, None)


@EACH_SPELLING
def test_an_open_install_takes_every_spelling(settings, spell):
    at, later = spell(MIDNIGHT), spell(MIDNIGHT + timedelta(hours=1))
    with mynews.open(**settings.model_dump()) as news:
        news.ingest(
            [Article("1", "Rain", published=at), Article("2", "Sun", published=later)], at=at
        )
        assert [item.article.id for item in news.edition(at=at)] == ["1"]
        news.read("1", at=at)
        news.record([Event("bob", "1", at)])
        articles, events = news.history()
        assert {articles[0].published, *(event.at for event in events)} == {MIDNIGHT}
        assert news.profile(at=later) == news.profile(at=MIDNIGHT + timedelta(hours=1))


@pytest.mark.parametrize("unclear", ["03/04/2026", "soon", "", 7])
def test_an_unclear_time_is_refused(settings, unclear):
    with pytest.raises(InputError, match=r"ambiguous|not a clear date"):
        evaluate(click_log(), ["newest"], test_from=unclear, settings=settings)


@EACH_SPELLING
def test_a_filter_takes_every_spelling(settings, spell):
    at, later = spell(MIDNIGHT), spell(MIDNIGHT + timedelta(hours=1))
    stream = [
        Article("1", "Wheat harvest fails", published=at),
        Article("2", "Wheat prices soar in Kansas", published=later),
    ]
    [item] = filter_articles(stream, ["Notes on wheat"], at=at, settings=settings).items
    assert (item.article.id, item.article.published) == ("1", MIDNIGHT)
