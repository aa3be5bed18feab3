"""Cells that the paper's tables share."""

from collections.abc import Sequence

import numpy as np

from mynews.evaluation.intervals import Estimate, bootstrap
from mynews.evaluation.metrics import Values

DEPTHS = [5, 10, 20]
EVENT_COLUMNS = ["threshold", "candidates at events", "reads at events"]


def gain(one: Values, other: Values, groups: Sequence[str]) -> str:
    """How far one method is ahead of another on the same lists, as a share of the other's mean."""
    found = Estimate(*np.divide(bootstrap(one - other, groups), other.mean() or np.nan))
    if np.isnan(found.low):
        return found.verdict()
    return f"{found.mean:+.1%} ({found.low:+.1%} to {found.high:+.1%}) {found.verdict()}"


def event_cells(threshold: float, candidates: float, reads: float) -> list[str]:
    return [f"{threshold:.2f}", f"{candidates:.1%}", f"{reads:.1%}"]
