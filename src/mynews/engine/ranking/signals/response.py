"""How a reader has responded to the lists that they were shown."""

import numpy as np

from mynews.engine.memory.showings import Showing
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.signals.catalogue import Values

RETENTION = 0.35
"""What each list that was read from leaves of the evidence of earlier ones."""
DOUBT = 0.5


def to_showings(request: Request, candidates: Candidates, current: Showing | None) -> Values:
    """How often each article was passed over, and whether its section is read when offered.

    The second is how a lost interest shows: reads alone cannot say what a reader now skips.
    """
    earlier = [showing for showing in request.reader.showings.lists if showing is not current]
    if not earlier:
        return {}
    index, sections = request.index, request.index.sections
    opened = np.zeros(len(index), np.bool_)
    opened[request.read_rows[request.read_rows >= 0]] = True
    shown = np.zeros(len(index), np.float32)
    read, expected = np.zeros((2, len(sections.values)))
    for showing in earlier:
        rows = request.live_rows(showing.positions)
        shown[rows] += 1
        if (chosen := opened[rows]).any():
            codes = sections.codes[rows]
            read = RETENTION * read + np.bincount(codes, chosen, len(read))
            expected = (
                RETENTION * expected + np.bincount(codes, minlength=len(read)) * chosen.mean()
            )
    uptake = np.log((read + DOUBT) / (expected + DOUBT), dtype=np.float32)
    return {
        "passed over": np.sqrt(shown[candidates.rows]),
        "uptake": uptake[sections.codes[candidates.rows]],
    }
