"""From a click log to a comparison of rankers."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from os import PathLike
from pathlib import Path

from mynews.engine.ranking.ranker import Ranker
from mynews.engine.ranking.registry import check_ranker, unknown_ranker
from mynews.engine.stories.analyser import Analyser
from mynews.engine.text.encoder import Encoder
from mynews.evaluation.comparison import Comparison, compare, compare_apart
from mynews.evaluation.logs import Log, read_log
from mynews.evaluation.timeline import build_timeline
from mynews.evaluation.vectors import CachedEncoder
from mynews.papers.rankers import literal_name
from mynews.service.progress import Progress, silent
from mynews.service.rankers import available_rankers
from mynews.settings import Settings, load_settings
from mynews.sources.models.encoders import load_encoder
from mynews.sources.models.taxonomy import load_taxonomy
from mynews.sources.times import Time, utc_time


def evaluate(
    log: Log | str | PathLike[str],
    rankers: Sequence[str] = (),
    *,
    custom: Mapping[str, Ranker] | None = None,
    test_from: Time | None = None,
    test_until: Time | None = None,
    paper: bool = False,
    use_showings: bool = True,
    settings: Settings | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Replay a log, or the folder that holds one, and measure the named and the `custom` rankers.

    Nothing from `test_until` on is replayed, so settings can be tuned on the days before a test.
    Without `use_showings`, or if there are none, each read is picked from all unread articles.
    An `executor` is used only without `custom` rankers, whose code its workers may not have.
    """
    available = available_rankers(custom or {})
    for name in rankers:
        if name not in available:
            raise unknown_ranker(name, available)
    for name, ranker in (custom or {}).items():
        check_ranker(name, ranker)
    chosen = {name: literal_name(name) if paper else name for name in rankers}
    start = None if test_from is None else utc_time(test_from).timestamp()
    until = float("inf") if test_until is None else utc_time(test_until).timestamp()
    settings = settings or load_settings()
    timeline = build_timeline(
        log.in_utc() if isinstance(log, Log) else read_log(Path(log)),
        Analyser(cached_encoder(settings), load_taxonomy(settings.taxonomy)),
        until=until,
        use_showings=use_showings,
        progress=progress,
    )
    if executor and rankers and not custom:
        return compare_apart(executor, timeline, chosen, start)
    named = {label: available[name] for label, name in chosen.items()}
    return compare(timeline, {**named, **(custom or {})}, start, progress)


def cached_encoder(settings: Settings) -> Encoder | None:
    encoder = load_encoder(settings.encoder)
    return CachedEncoder(encoder) if encoder else None
