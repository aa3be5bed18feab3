"""Which reports are one story to a user, and which stories they already know."""

import numpy as np

from mynews.domain.times import SKEW
from mynews.engine.documents import Doubles, Mask, Rows
from mynews.engine.ranking.ranker import Request, per_request
from mynews.engine.state.history import Read


@per_request
def user_stories(request: Request) -> "UserStories":
    return UserStories(request)


class UserStories:
    """The stories as one user sees them. Each array has an entry for every row of the index."""

    def __init__(self, request: Request) -> None:
        self._index, self._config = request.index, request.config.folding
        index, count = request.index, len(request.index.stories.values)
        self.codes = index.stories.codes[: len(index)].copy()
        """An article that the user has separated is a story of its own."""
        separated = index.live_rows(sorted(request.reader.separated))
        self.codes[separated] = count + np.arange(len(separated))
        self._count = count + len(separated)

        read = request.read_codes(index.stories, Read.story)
        read = np.where(request.read_rows < 0, read, self.codes[request.read_rows])
        known_until = self._known_until(request, read)[self.codes]
        self.known: Mask = known_until > -np.inf
        """Reports of a story that the user has read or disliked."""
        self.updates: Mask = self.known & (index.times[: len(index)] > known_until)
        """Later reports of a story that the user has read, which add something."""
        self._drop_rewordings(request.reader.history.reads, read)

    def shown(self, request: Request) -> Mask:
        """Reports of a story that was sent to the user."""
        sent = request.reader.impressions.stories
        # The extra last place takes the -1 of a story that is no longer live.
        is_shown = np.zeros(self._count + 1, np.bool_)
        is_shown[self.codes[request.index.live_rows(sent)]] = True
        separated, row = request.reader.separated, request.index.row
        evicted = (s for id_, s in sent.items() if row(id_) is None and id_ not in separated)
        is_shown[request.index.stories.codes_of(evicted)] = True
        return is_shown[self.codes]

    def beneath(self, leads: Rows, allowed: Mask) -> list[tuple[str, ...]]:
        """The ids of the other reports of each lead's story, newest first."""
        slot_of = np.full(self._count, -1)
        slot_of[self.codes[leads]] = np.arange(len(leads))
        slots = slot_of[self.codes]
        slots[leads] = -1
        rows = np.flatnonzero(allowed & (slots >= 0))
        rows = rows[np.lexsort((self._index.hashes[rows], -self._index.times[rows]))]
        folded: list[list[str]] = [[] for _ in leads]
        for row, slot in zip(rows.tolist(), slots[rows].tolist(), strict=True):
            folded[slot].append(self._index.documents[row].id)
        return [tuple(ids[: self._config.most_folded]) for ids in folded]

    def _known_until(self, request: Request, read: Rows) -> Doubles:
        """By story: the time up to which the user knows it."""
        index, history = self._index, request.reader.history
        # The extra last place takes the -1 of a story that is no longer live.
        until = np.full(self._count + 1, -np.inf)
        # A report dated in the future would hold back its story's updates until that date.
        marked = request.marked[index.times[request.marked] <= request.now + SKEW]
        np.maximum.at(until, self.codes[marked], index.times[marked])
        published = np.array([each.document.time for each in history.reads])
        read_at = np.array([each.at for each in history.reads])
        np.maximum.at(until, read, np.minimum(read_at, published + self._config.same_development))
        until[self.codes[request.live_rows(each.document.id for each in history.dislikes)]] = np.inf
        # A disliked report may have been evicted while others of its story are live.
        disliked = (d for d in history.dislikes if d.document.id not in request.reader.separated)
        until[index.stories.codes_of(map(Read.story, disliked))] = np.inf
        return until

    def _drop_rewordings(self, reads: list[Read], stories: Rows) -> None:
        index, config, rows = self._index, self._config, np.flatnonzero(self.updates)
        has_update = np.zeros(self._count + 1, np.bool_)
        has_update[self.codes[rows]] = True
        if reads := [reads[place] for place in np.flatnonzero(has_update[stories]).tolist()]:
            cosines = index.vectors[rows] @ np.array([read.analysis.vector for read in reads]).T
            much_later = [read.document.time + 3 * config.same_development for read in reads]
            rewords = (index.times[rows, None] < much_later) & (cosines > config.rewording_cosine)
            self.updates[rows] = ~rewords.any(axis=1)
