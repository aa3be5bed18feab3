"""How much an article is being read, and how often it is chosen when it is shown."""

import numpy as np

from mynews.engine.memory.crowd import DOUBT, HALF_LIVES
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.signals.catalogue import Values


def popularity(request: Request, candidates: Candidates) -> Values:
    crowd, rows, now = request.crowd, candidates.rows, request.now
    reads, (opening, opened) = crowd.reads.at(rows, now), crowd.openers.at(rows, now)
    logs = np.log(1 + 3 * reads)
    values = {f"reads: {span}": counts for span, counts in zip(HALF_LIVES, logs, strict=True)}
    values["opens visits"] = np.log(1 + 3 * opening)
    values["share opening"] = np.log((2 * opened + 2) / (reads[-1] + 2))
    if crowd.choices:
        values["appeal: minutes"], values["appeal: day"] = crowd.appeal(rows, now)
        values["click rate: minutes"], values["click rate: day"] = crowd.click_rate(rows, now)
    return values


def story_appeal(request: Request, candidates: Candidates) -> Values:
    """The appeal of all a story's reports together, which a new report has from the start."""
    crowd, stories = request.crowd, request.index.stories
    if not crowd.choices:
        return {}
    rows = np.flatnonzero(stories.sharing(candidates.rows, len(request.index)) & request.visible)
    chosen, expected = (
        np.bincount(stories.codes[rows], counts.at(rows, request.now)[-1], len(stories.values))
        for counts in (crowd.chosen, crowd.expected)
    )
    own = stories.codes[candidates.rows]
    return {"story appeal": np.log((chosen[own] + DOUBT) / (expected[own] + DOUBT), dtype="f4")}
