"""Commands as whole processes, and the Python API."""

import json
import statistics
import time
import timeit
from collections.abc import Iterator

import mynews
from benchmarks.labelled import read_labelled
from benchmarks.speed.installs import READER, Installs, Row
from mynews.domain.articles import Article
from mynews.engine.text.tokens import article_text
from mynews.service.records import article_record
from mynews.settings import Settings
from mynews.sources.models.encoders import load_encoder
from tests.support.commands import run


def measure(installs: Installs) -> Iterator[Row]:
    usual = installs.usual()
    yield Row("`mynews --help`", f"{_median_seconds(usual, '--help'):.2f} s")
    seconds = _median_seconds(usual, "edition", "--user", READER)
    yield Row("`mynews edition`, 10,000 articles", f"{seconds:.2f} s")
    with mynews.open(usual.home) as news:
        seconds = statistics.median(
            timeit.repeat(lambda: news.edition(READER), number=1, repeat=99)
        )
    yield Row("`news.edition()` from Python, the same", f"{1000 * seconds:.1f} ms")
    yield _ingest(installs, installs.corpus, "one-line summaries")
    leads = [
        *read_labelled(installs.data / "topics" / "bbc.jsonl", "category")[0],
        *read_labelled(installs.data / "stories" / "allsides.jsonl", "story")[0],
    ]
    yield _ingest(installs, leads, "whole leads")


def _ingest(installs: Installs, corpus: list[Article], kind: str) -> Row:
    empty = installs.empty()
    file = empty.home / "articles.jsonl"
    file.write_text("\n".join(json.dumps(article_record(article)) for article in corpus))
    ours = len(corpus) / _median_seconds(empty, "ingest", file, runs=1)
    encoder, start = load_encoder(), time.perf_counter()
    encoder.encode([article_text(article) for article in corpus])
    bare = len(corpus) / (time.perf_counter() - start)
    return Row(
        f"`mynews ingest`, {len(corpus):,} articles with {kind}",
        f"{ours:,.0f}/s",
        f"the bare encoder: {bare:,.0f}/s",
        f"{ours / bare:.0%} of the limit",
    )


def _median_seconds(settings: Settings, *arguments: object, runs: int = 7) -> float:
    def once() -> None:
        run(settings, *arguments, check=True)

    return statistics.median(timeit.repeat(once, number=1, repeat=runs))
