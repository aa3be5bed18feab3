"""Threads as one user sees them: those that they follow, have had enough of, or have read."""

import numpy as np

from mynews.domain.events import ThreadStance
from mynews.engine.documents import Mask, Rows
from mynews.engine.ranking.ranker import Request, per_request
from mynews.engine.state.columns import among
from mynews.engine.state.history import Read


@per_request
def in_threads(request: Request, stance: ThreadStance) -> Mask:
    """For each row, whether the user has taken this stance on its thread."""
    index, choices = request.index, request.reader.following.threads(request.articles.find)
    if not (threads := [id_ for id_, choice in choices.items() if choice.stance == stance]):
        return np.zeros(len(index), np.bool_)
    return among(index.threads.codes[: len(index)], index.threads.codes_of(threads))


def follows_read(request: Request, rows: Rows) -> Mask:
    """Whether each is later than a report that the user has read in its thread."""
    index, reads = request.index, request.reader.history.reads
    picks, places = np.nonzero(index.threads.codes[rows, None] == _read_threads(request))
    is_later = index.times[rows[picks]] > [reads[place].published() for place in places.tolist()]
    return np.bincount(picks[is_later], minlength=len(rows)) > 0


def are_unopened(request: Request, rows: Rows) -> Mask:
    """Whether the user has certainly marked nothing in the thread of each."""
    reader, codes = request.reader, request.index.threads.codes
    # Of the articles that are not live, only the kept reads' threads are known here.
    known = len(request.marked) + np.count_nonzero(request.read_rows < 0)
    marks = len(reader.history.marks)
    if marks > known or marks >= reader.config.history.unpacked_marks:
        return np.zeros(len(rows), np.bool_)
    return ~among(codes[rows], np.append(codes[request.marked], _read_threads(request)))


@per_request
def _read_threads(request: Request) -> Rows:
    return request.read_codes(request.index.threads, Read.thread)


def have_room(request: Request, rows: Rows, taken: Rows) -> Mask:
    """Whether each story, best first, is within its thread's share of an edition."""
    threads = request.index.threads.codes[np.append(taken, rows)]
    earlier = np.tril(threads[:, None] == threads, -1).sum(axis=1)[len(taken) :]
    return np.asarray(earlier < _shares(request)[rows])


def are_full(request: Request, taken: Rows) -> Mask:
    """For each row, whether its thread has all of its share among these."""
    threads = request.index.threads
    counts = np.bincount(threads.codes[taken], minlength=len(threads.values))
    return np.asarray(counts[threads.codes[: len(request.index)]] >= _shares(request))


def _shares(request: Request) -> Rows:
    config, is_followed = request.config.edition, in_threads(request, ThreadStance.FOLLOW)
    return np.where(is_followed, config.per_followed, config.per_thread)
