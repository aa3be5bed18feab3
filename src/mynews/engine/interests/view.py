"""The tree as arrays: assigning documents to nodes (figure 2) and scoring them (section 3.4)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mynews.domain.categories import lineage
from mynews.engine.documents import Document, Floats, Rows
from mynews.engine.interests.nodes import Node, NodeRead, TreeConfig


class Layout:
    """The facts about a tree's nodes that change only with its structure. Parents come first."""

    def __init__(self, nodes: Sequence[Node], config: TreeConfig) -> None:
        self.config = config
        self.ids = tuple(node.id for node in nodes)
        self.index = {node_id: index for index, node_id in enumerate(self.ids)}
        self.categories = tuple(node.category for node in nodes)
        self.names = tuple(node.name for node in nodes)
        self.parents = tuple(-1 if n.parent is None else self.index[n.parent] for n in nodes)
        self.layers = [node.layer for node in nodes]
        deepest = max(self.layers, default=0)
        self.thresholds = np.array(
            [
                config.threshold * config.relaxation ** (deepest - layer) if layer else np.inf
                for layer in self.layers
            ],
            dtype=np.float32,
        )

    def category_node(self, category: str) -> int:
        """The node of this category, or else of the nearest category above it."""
        return next(self.index[path] for path in reversed(lineage(category)) if path in self.index)

    def event_for(self, cosines: Floats, category: str) -> int | None:
        """Figure 2 for one document: the nearest node past its threshold, deepest layer first."""
        passing: list[int] = (cosines > self.thresholds).nonzero()[0].tolist()
        if self.config.gated:
            passing = [index for index in passing if self.categories[index] == category]
        return max(passing, key=lambda index: (self.layers[index], cosines[index]), default=None)

    def assign(self, cosines: Floats, codes: Rows, paths: Sequence[str]) -> Rows:
        """Figure 2 for many documents."""
        fallbacks = np.array([self.category_node(path) for path in paths], dtype=np.intp)[codes]
        passing = cosines > self.thresholds
        if self.config.gated:
            own = np.array([self.index.get(lineage(path)[-1], -1) for path in paths])[codes]
            passing &= own[:, None] == [self.index[category] for category in self.categories]
        # Cosines span less than two, so a deeper layer always wins.
        priority = np.where(passing, cosines + 2 * np.array(self.layers, dtype=np.float32), 0)
        return np.where(passing.any(axis=1), priority.argmax(axis=1), fallbacks)


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class TreeView:
    """A tree at one moment. A tree that has learned nothing has no nodes, not even a root."""

    layout: Layout
    vectors: Floats
    """Shape (nodes, dimensions): unit length, or zero for a category without reads of its own."""
    energies: Floats
    reads: tuple[tuple[NodeRead, ...], ...]
    """Those that each node holds, oldest first."""

    @property
    def ids(self) -> tuple[str, ...]:
        return self.layout.ids

    def documents(self, index: int) -> list[Document]:
        """The articles that a node holds, each once, the latest read first."""
        newest_first = sorted(self.reads[index], key=lambda read: read.at, reverse=True)
        return list({read.document.id: read.document for read in newest_first}.values())

    def predict(self, cosines: Floats, codes: Rows, paths: Sequence[str]) -> Floats:
        """Each document's score: a node's energy times its cosine to that node.

        `cosines` has shape (documents, nodes). Document i is of category `paths[codes[i]]`.
        """
        if not cosines.size:
            return np.zeros(len(codes), np.float32)
        softness = self.layout.config.softness
        if not softness:
            nodes = self.layout.assign(cosines, codes, paths)
            return self.energies[nodes] * cosines[np.arange(len(nodes)), nodes]
        shares = np.exp(cosines * (1 / softness))
        totals = shares @ np.ones_like(self.energies)
        shares *= cosines
        shares *= self.energies
        return np.asarray(shares @ np.ones_like(self.energies) / totals)
