"""Our tree, the paper's and its baseline PVA are three settings of one implementation."""

from dataclasses import dataclass, replace
from typing import Literal

from mynews.domain.times import DAY, Seconds


@dataclass(frozen=True, slots=True)
class TreeSettings:
    """The paper gives no value but `relaxation`. The others come from `mynews reproduce`."""

    period: Seconds = DAY
    content_decay: float = 0.8
    """Alpha of equation 1."""
    energy_decay: float = 0.9
    """Beta of equation 3."""
    count_decay: float = 0.9
    """Decay of the number of documents, by which energy is divided to judge diversity."""
    longest_gap: int | None = 7
    """Time away counts as at most this many periods, and so does the age of an imported read."""

    threshold: float = 0.5
    """The cosine that a document needs to join a node of the deepest event layer."""
    relaxation: float = 0.8
    """What the threshold is multiplied by for each layer above that."""
    gated: bool = False
    """Whether an event takes documents only from its own category."""
    softness: float = 0.25
    """The temperature of soft assignment in prediction. At 0, one node scores a document."""

    split_by: Literal["story", "k-means", "category"] = "story"
    """With `story`, k-means is the fallback. With `category` there are no events at all."""
    split_energy: float = 2.0
    split_diversity: float = 0.6
    split_every: int = 8
    """A node is considered for k-means once in this many reads."""
    merge_energy: float = 0.7
    merge_age: int = 3
    """In periods."""

    described_energy: float = 5.0
    """What an interest typed by the reader has for good, besides the energy of its reads."""
    max_reads: int = 256
    """Older reads stay in their node's content and energy, but can no longer be moved."""
    max_nodes: int = 64


OURS = TreeSettings()

PAPER = replace(
    OURS, count_decay=1.0, longest_gap=None, gated=True, softness=0.0, split_by="k-means"
)

PVA = replace(PAPER, split_by="category")
