"""From a click log to a comparison of rankers."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace

from mynews.engine.ranking.ranker import Ranker
from mynews.engine.ranking.registry import check_ranker, unknown_ranker
from mynews.engine.stories.analyser import Analyser
from mynews.engine.text.encoder import Encoder
from mynews.evaluation.comparison import Comparison, compare, compare_apart
from mynews.evaluation.logs import Folder, Log, read_log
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
    log: Log | Folder,
    rankers: Sequence[str] = (),
    *,
    custom: Mapping[str, Ranker] | None = None,
    test_from: Time | None = None,
    test_until: Time | None = None,
    freeze: bool = False,
    baseline: str | None = None,
    paper: bool = False,
    use_showings: bool = True,
    settings: Settings | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Replay a log, or the folder that holds one, and measure the named and the `custom` rankers.

    Nothing from `test_until` on is replayed, so settings can be tuned on the days before a test.
    With `freeze`, the rankers are told of no event of the test period. `baseline` is the ranker
    that differences are taken from: by default, the first.
    Without `use_showings`, or if there are none, each read is picked from all unread articles.
    An `executor` is used only without `custom` rankers, whose code its workers may not have.
    """
    custom = custom or {}
    for name, ranker in custom.items():
        check_ranker(name, ranker)
    extra = [baseline] if baseline and baseline not in custom else []
    chosen = installed_names([*rankers, *extra], paper, custom)
    start = None if test_from is None else utc_time(test_from).timestamp()
    until = float("inf") if test_until is None else utc_time(test_until).timestamp()
    log = log.in_utc() if isinstance(log, Log) else read_log(log)
    if start is None and log.test_from and log.test_from.timestamp() < until:
        start = log.test_from.timestamp()
    timeline = build_timeline(
        log,
        new_analyser(settings or load_settings()),
        until=until,
        use_showings=use_showings,
        progress=progress,
    )
    if executor and rankers and not custom:
        comparison = compare_apart(executor, timeline, chosen, start, freeze)
    else:
        available = available_rankers(custom)
        named = {label: available[name] for label, name in chosen.items()}
        comparison = compare(timeline, {**named, **custom}, start, progress, freeze)
    return replace(comparison, baseline=baseline or comparison.baseline)


def installed_names(
    rankers: Sequence[str], paper: bool, custom: Mapping[str, Ranker] | None = None
) -> dict[str, str]:
    """For each ranker as the user names it, the name of the one to run."""
    available = available_rankers(custom or {})
    for name in rankers:
        if name not in available:
            raise unknown_ranker(name, available)
    return {name: literal_name(name) if paper else name for name in rankers}


def new_analyser(settings: Settings) -> Analyser:
    return Analyser(cached_encoder(settings), load_taxonomy(settings.taxonomy))


def cached_encoder(settings: Settings) -> Encoder | None:
    encoder = load_encoder(settings.encoder)
    return CachedEncoder(encoder) if encoder else None
