"""Feed parsing beside feedparser: python -m benchmarks.parsing FOLDER_OF_SAVED_FEEDS…

It compares what the two find, and then their speed.
"""

import io
import sys
import time
from collections.abc import Callable
from pathlib import Path

import feedparser

from benchmarks import parsed_fields
from mynews.errors import InputError
from mynews.sources.feeds import parse_feed
from mynews.sources.files import files_under

ROUNDS = 3


def ours(feed: bytes) -> int:
    try:
        return len(parse_feed(feed).entries)
    except InputError:
        return 0


def theirs(feed: bytes) -> int:
    return len(feedparser.parse(io.BytesIO(feed)).entries)


def theirs_bare(feed: bytes) -> int:
    stream = io.BytesIO(feed)
    return len(feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False).entries)


def measure(parse: Callable[[bytes], int], feeds: list[bytes]) -> tuple[float, int]:
    """The least CPU time of a few rounds, and the entries found."""
    rounds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        entries = sum(map(parse, feeds))
        rounds.append((time.process_time() - start, entries))
    return min(rounds)


def main() -> None:
    files = files_under(map(Path, sys.argv[1:]))
    if not files:
        sys.exit(__doc__)
    parsed_fields.report(files)
    feeds = [file.read_bytes() for file in files]
    parsers = {"MyNews": ours, "feedparser": theirs, "feedparser, not sanitising": theirs_bare}
    results = {name: measure(parse, feeds) for name, parse in parsers.items()}
    print(f"{len(feeds)} files, {sum(map(len, feeds)) / 1e6:.1f} MB")
    for name, (seconds, entries) in results.items():
        ratio = seconds / results["MyNews"][0]
        print(f"{name:28}{entries:8,} entries{seconds:7.2f} s{ratio:6.1f}×")


if __name__ == "__main__":
    main()
