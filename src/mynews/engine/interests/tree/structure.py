"""A tree's nodes and the changes made to them, with the arrays that follow kept in step."""

from collections.abc import Iterable

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.interests.tree.nodes import Node, Read, lineage
from mynews.engine.interests.tree.settings import TreeSettings
from mynews.engine.interests.tree.view import Layout


class Structure:
    def __init__(self, settings: TreeSettings, nodes: Iterable[Node] = ()) -> None:
        self.nodes = {node.id: node for node in nodes}
        """A parent always comes before its children."""
        self._settings = settings
        self._held = sum(len(node.reads) for node in self.nodes.values())
        self._arrays: tuple[Layout, Floats] | None = None

    def arrays(self) -> tuple[Layout, Floats]:
        """The layout, and each node's direction. Make the latter read-only to keep it as it is."""
        if self._arrays is None:
            nodes = list(self.nodes.values())
            lengths = (len(n.content.total) for n in nodes if n.content.total is not None)
            vectors = np.zeros((len(nodes), next(lengths, 0)), np.float32)
            for node, row in zip(nodes, vectors, strict=True):
                node.write_direction(row)
            self._arrays = Layout(nodes, self._settings), vectors
        return self._arrays

    def category(self, path: str, period: int) -> Node:
        """The node of a category, made with those above it if need be."""
        if path not in self.nodes:
            parent = self.category(lineage(path)[-2], period).id if path else None
            self.attach(Node(path, parent, path, layer=0, born=period))
        return self.nodes[path]

    def attach(self, node: Node) -> Node:
        self.nodes[node.id] = node
        self._arrays = None
        return node

    def add(self, node: Node, read: Read) -> None:
        node.add(read, self._settings)
        if self._arrays and self._arrays[1].size:
            layout, vectors = self._arrays
            if not vectors.flags.writeable:
                self._arrays = layout, (vectors := vectors.copy())
            node.write_direction(vectors[layout.index[node.id]])
        else:
            self._arrays = None
        self._held += 1

    def retire_surplus(self) -> None:
        while self._held > self._settings.max_reads:
            # Taking from the fullest node spares the few reads behind a rare interest.
            max(self.nodes.values(), key=lambda node: len(node.reads)).retire_oldest(self._settings)
            self._held -= 1

    def move(self, reads: list[Read], source: Node, target: Node) -> None:
        moved = set(map(id, reads))
        source.hold([read for read in source.reads if id(read) not in moved], self._settings)
        target.hold(target.reads + reads, self._settings)
        self._arrays = None

    def merge(self, leaf: Node) -> None:
        assert leaf.parent is not None
        parent = self.nodes[leaf.parent]
        parent.past.absorb(leaf.past, self._settings)
        parent.hold(parent.reads + self.nodes.pop(leaf.id).reads, self._settings)
        self._arrays = None

    def remove_reads(self, article_id: str) -> None:
        for node in self.nodes.values():
            others = [read for read in node.reads if read.document.id != article_id]
            if len(others) < len(node.reads):
                node.hold(others, self._settings)
        self._drop_empty_leaves()

    def remove_branch(self, node_id: str) -> None:
        gone: set[str | None] = {node_id}
        for node in list(self.nodes.values()):
            if node.id in gone or node.parent in gone:
                gone.add(self.nodes.pop(node.id).id)
        self._drop_empty_leaves()

    def _drop_empty_leaves(self) -> None:
        parents: set[str | None] = set()
        for node in reversed(list(self.nodes.values())):
            if node.content.reads or node.id in parents:
                parents.add(node.parent)
            else:
                del self.nodes[node.id]
        self._held = sum(len(node.reads) for node in self.nodes.values())
        self._arrays = None
