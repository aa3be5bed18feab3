"""An interest tree as arrays, at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass

from mynews.engine.documents import Document, Floats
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

    def top_branches(self) -> list[list[int]]:
        """The `branch` of each child of the root."""
        found, branch_of = list[list[int]](), dict[int, list[int]]()
        for index, parent in enumerate(self.parents[1:], 1):
            if not parent:
                found.append([])
            branch_of[index] = branch_of[parent] if parent else found[-1]
            branch_of[index].append(index)
        return found

    def branch(self, index: int) -> list[int]:
        """A node, and all beneath it."""
        found = [index]
        for other in range(index + 1, len(self.ids)):
            if self.parents[other] in found:
                found.append(other)
        return found


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class TreeView:
    """A tree that has learned nothing has no nodes, not even a root."""

    layout: Layout
    vectors: Floats
    """Shape (nodes, dimensions): unit length, or zero for a node without reads of its own."""
    energies: Floats
    reads: tuple[tuple[NodeRead, ...], ...]
    """Those that each node holds, oldest first."""

    @property
    def ids(self) -> tuple[str, ...]:
        return self.layout.ids

    def documents(self, *indices: int) -> list[Document]:
        """The articles that some nodes hold, each once, the latest read first."""
        reads = [read for index in indices for read in self.reads[index]]
        newest_first = sorted(reads, key=lambda read: read.at, reverse=True)
        return list({read.document.id: read.document for read in newest_first}.values())
