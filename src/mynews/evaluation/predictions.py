"""Ranks for every list of a test set, in the file that MIND's and EB-NeRD's leaderboards take."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import numpy as np

from mynews.domain.events import Event
from mynews.domain.times import Seconds, moment
from mynews.engine.ranking.ranker import Ranker
from mynews.engine.stories.analyser import Analyser
from mynews.errors import InputError
from mynews.evaluation import logs
from mynews.evaluation.folders import split_folders
from mynews.evaluation.replay import Replay
from mynews.evaluation.splits import History, Sample, ShownList, Split
from mynews.evaluation.tables import Names
from mynews.evaluation.timeline import HISTORY_AGE, Arrivals, timeline_with
from mynews.limits import PREDICTED_EVENTS
from mynews.service.progress import Progress, silent
from mynews.sources.files import file_errors

_RANKER = "predicted"
_CHECKED_LISTS = 1_000


@dataclass(frozen=True, slots=True)
class Predictions:
    file: str
    split: str
    learned_from: list[str]
    lists: int


def write_predictions(
    folders: Sequence[Path],
    file: Path,
    ranker: Ranker,
    analyser: Analyser,
    sample: float = 1.0,
    progress: Progress = silent,
) -> Predictions:
    """Rank the last split's lists, without its clicks, after learning from the earlier splits.

    `sample` is the share of the earlier splits' users to learn from.
    """
    *earlier, test = _in_order(split_folders(folders))
    with _replacing(file, test.submission) as output:
        paths = [split.folder for split in earlier]
        log = logs.read_splits(logs.log_name(folders), paths, Names(), Sample(sample))
        lists, histories = test.read(Sample(limit=PREDICTED_EVENTS, advice="split it"))
        if earlier:
            logs.check_order(paths[-1], log.events, test.folder, min(each.at for each in lists))
        articles = {article.id: article for article in log.articles}
        logs.add_articles(articles, test.articles(), test.folder)
        some = [article for shown in lists[:_CHECKED_LISTS] for article in shown.articles]
        logs.check_listed(test.folder, articles.values(), some)
        predictor = _Predictor(log, Arrivals(list(articles.values()), analyser), ranker, progress)
        output.writelines(predictor.lines(lists, histories))
    return Predictions(str(file), str(test.folder), list(map(str, paths)), len(lists))


def ranks(shown: Sequence[str], best_first: Sequence[str]) -> list[int]:
    """Each shown article's rank from 1, without ties. Those that were not ranked come last.

    >>> ranks(["a", "unknown", "b", "a"], best_first=["b", "a"])
    [2, 4, 1, 3]
    """
    places = {article: place for place, article in enumerate(best_first)}
    order = np.argsort([places.get(article, len(places)) for article in shown], kind="stable")
    return list((order.argsort() + 1).tolist())


class _Predictor:
    """Replays the log, and is then told only of articles and of its users' histories."""

    def __init__(
        self, log: logs.Log, arrivals: Arrivals, ranker: Ranker, progress: Progress
    ) -> None:
        timeline = timeline_with(log, arrivals, progress=progress)
        self._replay = Replay(timeline, {_RANKER: ranker}, progress)
        for _ in self._replay:
            pass
        self._arrivals, self._progress, self._known = arrivals, progress, log.histories
        self._begins = timeline.steps[0].at if timeline.steps else np.inf
        self._latest = {step.events[0].user: step.at for step in timeline.steps}

    def lines(self, lists: list[ShownList], histories: dict[str, History]) -> list[bytes]:
        """They are ranked in time order, and written in the order given."""
        lines = [b""] * len(lists)
        for done, place in enumerate(sorted(range(len(lists)), key=lambda p: lists[p].at)):
            self._progress("Predicting", done, len(lists))
            shown = lists[place]
            ranked = self._rank(shown, histories.pop(shown.user, History([])))
            numbers = ",".join(map(str, ranks(shown.articles, ranked)))
            lines[place] = f"{shown.id} [{numbers}]\n".encode()
        return lines

    def _rank(self, shown: ShownList, history: History) -> list[str]:
        arrivals, now, ids = self._arrivals, shown.at.timestamp(), sorted(set(shown.articles))
        self._begins = min(self._begins, now)
        arrivals.published_by(now)
        reads = self._reads(shown.user, history, now)
        for article, at in reads:
            arrivals.mentioned([article], at)
        arrivals.mentioned(ids, now, shown=True)
        self._replay.add(arrivals.take(), arrivals.grouped.take_changed())
        self._replay.observe([Event(shown.user, article, moment(at)) for article, at in reads])
        return self._replay.engine.scores(shown.user, ids, now, _RANKER, len(ids))[0]

    def _reads(self, user: str, history: History, now: Seconds) -> list[tuple[str, Seconds]]:
        if history.times is None:
            known = set(self._known.get(user, ()))
            return [(a, self._begins - HISTORY_AGE) for a in history.articles if a not in known]
        # A run of reads before the user's latest event would be taken for proof of a wrong clock.
        times = np.maximum(history.times, self._latest.get(user, -np.inf)).tolist()
        return [(a, at) for a, at in zip(history.articles, times, strict=True) if at <= now]


def _in_order(folders: list[Path]) -> list[Split]:
    dated = []
    for folder in folders:
        if (split := logs.published_split(folder)) is None:
            raise InputError(f"{folder}: predictions need MIND's or EB-NeRD's layout.")
        if (first := split.first()) is None:
            raise InputError(f"{folder}: it has no lists.")
        dated.append((first.clicked is None, first.at, split))
    dated.sort(key=lambda each: each[:2])
    if len(dated) > 1 and dated[-2][0]:
        raise InputError(f"{dated[-2][2].folder} and {dated[-1][2].folder} are both test sets.")
    return [split for *_, split in dated]


@contextmanager
def _replacing(file: Path, member: str) -> Iterator[IO[bytes]]:
    """A stream that becomes the file only if all goes well. A bad path fails before the work."""
    with ExitStack() as cleanup:
        with file_errors(file):
            if file.is_dir():
                raise InputError(f"it is a folder; name a file, such as {file / member}")
            folder = cleanup.enter_context(TemporaryDirectory(prefix=".", dir=file.parent))
        draft = Path(folder, member)
        with draft.open("wb") as stream:
            yield stream
        if file.suffix.lower() == ".zip":
            text, draft = draft, draft.with_suffix(".zip")
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.write(text, member)
        draft.replace(file)
