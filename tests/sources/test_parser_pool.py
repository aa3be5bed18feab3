import asyncio
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from mynews.errors import InputError, LimitError
from mynews.sources import parser_pool
from mynews.sources.feeds import parse_feed
from mynews.sources.parser_pool import WORKERS, in_worker


def outcomes(*calls):
    async def together():
        return await asyncio.gather(*(in_worker(*call) for call in calls), return_exceptions=True)

    return asyncio.run(together())


def numbers(count):
    return [(int, str(number)) for number in range(count)]


def test_a_parsers_own_message_arrives():
    with pytest.raises(InputError, match="not XML"):
        asyncio.run(in_worker(parse_feed, b"Service unavailable"))


def test_an_unforeseen_error_names_its_kind_and_none_of_the_document():
    [error] = outcomes((int, "hidden"))
    assert isinstance(error, InputError)
    assert str(error) == "the parser could not read it (ValueError)"


def test_a_parser_that_dies_fails_only_its_own_document():
    dead, *others = outcomes((os._exit, 1), *numbers(30))
    assert others == list(range(30))
    assert isinstance(dead, InputError)
    assert "crashed" in str(dead)


def test_a_parser_that_overruns_is_stopped_and_fails_only_its_own_document(monkeypatch):
    monkeypatch.setattr(parser_pool, "PARSE_SECONDS", 3)
    stuck = set(outcomes(*[(os.getpid,)] * 20))
    results = outcomes(*[(time.sleep, 600)] * WORKERS, *numbers(30))
    assert results[WORKERS:] == list(range(30))
    for error in results[:WORKERS]:
        assert isinstance(error, LimitError)
        assert "limit of 3 seconds" in str(error)
    assert not any(map(psutil.pid_exists, stuck))


def test_a_worker_that_died_while_idle_fails_no_document():
    [worker] = outcomes((os.getpid,))
    os.kill(worker, signal.SIGKILL)
    assert outcomes(*numbers(5)) == list(range(5))


def test_several_event_loops_share_the_workers():
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(lambda _: outcomes(*numbers(20), (os.getpid,)), range(6)))
    assert [each[:-1] for each in answers] == [list(range(20))] * 6
    assert len({each[-1] for each in answers} - {os.getpid()}) in range(1, WORKERS + 1)
