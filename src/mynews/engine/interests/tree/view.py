"""The tree as arrays: assigning documents to nodes (figure 2) and scoring them (section 3.4)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mynews.engine.documents import Document, Floats
from mynews.engine.interests.tree.nodes import Node, Read, lineage
from mynews.engine.interests.tree.settings import TreeSettings

Indices = NDArray[np.intp]


class Layout:
    """All about a tree's nodes that only a change of structure alters. Parents come first."""

    def __init__(self, nodes: Sequence[Node], settings: TreeSettings) -> None:
        self.settings = settings
        self.ids = tuple(node.id for node in nodes)
        self.index = {node_id: index for index, node_id in enumerate(self.ids)}
        self.categories = tuple(node.category for node in nodes)
        self.parents = tuple(-1 if n.parent is None else self.index[n.parent] for n in nodes)
        self.layers = [node.layer for node in nodes]
        deepest = max(self.layers, default=0)
        self.thresholds = np.array(
            [
                settings.threshold * settings.relaxation ** (deepest - layer) if layer else np.inf
                for layer in self.layers
            ],
            dtype=np.float32,
        )

    def home(self, category: str) -> int:
        """The node of this category, or else of the nearest category above it."""
        return next(self.index[path] for path in reversed(lineage(category)) if path in self.index)

    def event_for(self, cosines: Floats, category: str) -> int | None:
        """Figure 2 for one document: the nearest node in the deepest layer that will have it."""
        willing: list[int] = (cosines > self.thresholds).nonzero()[0].tolist()
        if self.settings.gated:
            willing = [index for index in willing if self.categories[index] == category]
        return max(willing, key=lambda index: (self.layers[index], cosines[index]), default=None)

    def assign(self, cosines: Floats, codes: Indices, paths: Sequence[str]) -> Indices:
        """Figure 2 for many documents."""
        homes = np.array([self.home(path) for path in paths], dtype=np.intp)[codes]
        willing = cosines > self.thresholds
        if self.settings.gated:
            own = np.array([self.index.get(lineage(path)[-1], -1) for path in paths])[codes]
            willing &= own[:, None] == [self.index[category] for category in self.categories]
        # Cosines span less than two, so a deeper layer always wins.
        merit = np.where(willing, cosines + 2 * np.array(self.layers, dtype=np.float32), 0)
        return np.where(willing.any(axis=1), merit.argmax(axis=1), homes)


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class TreeView:
    """A tree at one moment. A tree that has learned nothing has no nodes, not even a root."""

    layout: Layout
    vectors: Floats
    """Shape (nodes, dimensions): unit length, or zero for a category without reads of its own."""
    energies: Floats
    reads: tuple[tuple[Read, ...], ...]
    """Those that each node holds, oldest first."""

    @property
    def ids(self) -> tuple[str, ...]:
        return self.layout.ids

    def documents(self, index: int) -> list[Document]:
        """The articles that a node holds, each once, the latest read first."""
        newest_first = sorted(self.reads[index], key=lambda read: read.at, reverse=True)
        return list({read.document.id: read.document for read in newest_first}.values())

    def predict(
        self, cosines: Floats, codes: Indices, paths: Sequence[str]
    ) -> tuple[Floats, Indices]:
        """Each document's energy times cosine, and the node that gave it (or most of it).

        `cosines` has shape (documents, nodes). Document i is of category `paths[codes[i]]`.
        """
        if not cosines.size:
            return np.zeros(len(codes), np.float32), np.full(len(codes), -1, np.intp)
        softness = self.layout.settings.softness
        if not softness:
            nodes = self.layout.assign(cosines, codes, paths)
            return self.energies[nodes] * cosines[np.arange(len(nodes)), nodes], nodes
        shares = np.exp(cosines * (1 / softness))
        totals = shares @ np.ones_like(self.energies)
        shares *= cosines
        shares *= self.energies
        return shares @ np.ones_like(self.energies) / totals, shares.argmax(axis=1)


def normalise(scores: Floats) -> Floats:
    """Divide each row by its maximum over the batch, as section 3.4 ends."""
    highest = scores.max(axis=-1, keepdims=True, initial=0.0)
    return np.asarray(scores / np.where(highest > 0, highest, 1))
