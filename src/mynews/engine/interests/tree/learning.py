"""How a reader's tree learns (section 3.3): assign, split and merge."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from mynews.domain.interests import Interest
from mynews.engine.documents import Document, Floats, Seconds
from mynews.engine.interests.tree import splitting
from mynews.engine.interests.tree.clock import Clock
from mynews.engine.interests.tree.nodes import ROOT, Node, Read, lineage
from mynews.engine.interests.tree.outline import outline
from mynews.engine.interests.tree.saving import restore_node, save_node
from mynews.engine.interests.tree.settings import OURS, TreeSettings
from mynews.engine.interests.tree.view import Layout, TreeView
from mynews.engine.text.tfidf import Frequencies


class InterestTree:
    """One reader's interests. Its size, and so the cost of a read, is bounded."""

    def __init__(self, settings: TreeSettings = OURS) -> None:
        self.settings = settings
        self._nodes: dict[str, Node] = {}
        self._clock = Clock()
        self._held = 0
        self._arrays: tuple[Layout, Floats] | None = None
        self._view: tuple[int, TreeView] | None = None

    def learn(self, document: Document, at: Seconds, weight: float = 1.0) -> None:
        """Count a read of an analysed document."""
        if weight <= 0:
            return
        read = self._read(document, at, weight)
        node = self._assign(read)
        self._add(node, read)
        self._split(node, read)
        self._keep_within_bounds()

    def describe(self, document: Document, name: str, at: Seconds) -> None:
        """Add the reader's own text to the lasting interest of this name."""
        read = self._read(document, at, 1.0)
        root = self._category(ROOT)
        node_id = f"//{name}"
        node = self._nodes.get(node_id) or self._attach(node_id, root, ROOT, layer=1)
        node.name = name
        self._add(node, read)
        self._keep_within_bounds()

    def unlearn(self, article_id: str) -> None:
        for node in self._nodes.values():
            others = [read for read in node.reads if read.document.id != article_id]
            if len(others) < len(node.reads):
                node.hold(others, self.settings)
        self._drop_empty_leaves()

    def forget(self, node_id: str) -> None:
        """Drop a node, with its reads and everything beneath it."""
        gone: set[str | None] = {node_id}
        for node in list(self._nodes.values()):
            if node.id in gone or node.parent in gone:
                gone.add(self._nodes.pop(node.id).id)
        self._drop_empty_leaves()

    def keep(self, node_id: str, kept: bool = True) -> None:
        """Spare a node from merging, as when the reader has boosted or muted it."""
        if node_id in self._nodes:
            self._nodes[node_id].kept = kept

    def view(self, now: Seconds) -> TreeView:
        period = max(self._clock.period_of(now, self.settings), self._clock.period)
        if self._view is None or self._view[0] != period:
            layout, vectors = self._laid_out()
            nodes = self._nodes.values()
            energies = np.array([self._energy(node, period) for node in nodes], np.float32)
            reads = tuple([tuple(node.reads) for node in nodes])
            self._view = period, TreeView(layout, vectors.copy(), energies, reads)
        return self._view[1]

    def outline(self, now: Seconds, frequencies: Frequencies) -> Interest:
        return outline(list(self._nodes.values()), self.view(now), frequencies)

    def article_ids(self) -> list[str]:
        return list({r.document.id: None for node in self._nodes.values() for r in node.reads})

    def state(self) -> dict[str, Any]:
        return {
            "clock": list(self._clock),
            "nodes": [save_node(node) for node in self._nodes.values()],
        }

    @classmethod
    def restore(
        cls, settings: TreeSettings, state: dict[str, Any], documents: Mapping[str, Document]
    ) -> Self:
        tree = cls(settings)
        tree._clock = Clock(*state["clock"])
        nodes = [restore_node(saved, documents, settings) for saved in state["nodes"]]
        tree._nodes = {node.id: node for node in nodes}
        tree._held = sum(len(node.reads) for node in nodes)
        return tree

    def _read(self, document: Document, at: Seconds, weight: float) -> Read:
        if document.analysis is None:
            raise ValueError(f"Article {document.id} has not been analysed")
        period = self._clock.period_of(at, self.settings)
        if period > self._clock.period:
            self._clock = Clock.at(at, period, self.settings)
            self._merge_faded()
        return Read(period, at, weight, document, document.analysis)

    def _assign(self, read: Read) -> Node:
        """Figure 2."""
        path = lineage(read.analysis.category)
        if self.settings.split_by == "category":
            self._category(path[:2][-1])
            return next(self._nodes[place] for place in reversed(path) if place in self._nodes)
        if self.settings.split_by == "story" and (story := read.analysis.story):
            # A follow-up belongs with the earlier reports, however differently it is worded.
            for node in reversed(self._nodes.values()):
                if story in node.stories:
                    return node
        if any(node.layer and node.content.reads for node in reversed(self._nodes.values())):
            layout, vectors = self._laid_out()
            index = layout.event_for(vectors.dot(read.analysis.vector), path[-1])
            if index is not None:
                return self._nodes[layout.ids[index]]
        return self._category(path[-1])

    def _add(self, node: Node, read: Read) -> None:
        node.add(read, self.settings)
        self._held += 1
        self._view = None
        if self._arrays and self._arrays[1].size:
            layout, vectors = self._arrays
            node.write_direction(vectors[layout.index[node.id]])
        else:
            self._arrays = None

    def _split(self, node: Node, read: Read) -> None:
        """Figure 3. A detected story needs no clustering, so it is split off at once."""
        settings = self.settings
        if settings.split_by == "category":
            if splitting.is_crowded(node, settings):
                category, reads = splitting.strongest_subcategory(node, settings)
                if reads:
                    self._move(reads, node, self._category(category))
            return
        reads = splitting.same_story(node, read) if settings.split_by == "story" else []
        is_due = node.content.reads % settings.split_every == 0
        if not reads and is_due and splitting.is_crowded(node, settings):
            reads = splitting.strongest_cluster(node, settings)
        if reads:
            # No category's path has an empty part, and the first read names it after a rebuild too.
            node_id = f"{node.category}//{reads[0].document.id}"
            while node_id in self._nodes:
                node_id += "+"
            self._move(reads, node, self._attach(node_id, node, node.category, node.layer + 1))

    def _move(self, reads: list[Read], source: Node, target: Node) -> None:
        moved = set(map(id, reads))
        source.hold([read for read in source.reads if id(read) not in moved], self.settings)
        target.hold(target.reads + reads, self.settings)
        self._arrays = self._view = None

    def _merge_faded(self) -> None:
        """Figure 4. Going from the leaves up lets a whole faded branch fold at once."""
        settings, period = self.settings, self._clock.period
        parents: set[str | None] = set()
        for node in reversed(list(self._nodes.values())):
            is_dynamic = node.layer or (settings.split_by == "category" and "/" in node.id)
            if (
                is_dynamic
                and not (node.kept or node.name or node.id in parents)
                and period - node.born > settings.merge_age
                and self._energy(node, period) < settings.merge_energy
            ):
                self._merge(node)
            else:
                parents.add(node.parent)

    def _merge(self, node: Node) -> None:
        assert node.parent is not None
        parent = self._nodes[node.parent]
        parent.past.absorb(node.past, self.settings)
        parent.hold(parent.reads + self._nodes.pop(node.id).reads, self.settings)
        self._arrays = self._view = None

    def _keep_within_bounds(self) -> None:
        nodes = self._nodes.values()
        while len(nodes) > self.settings.max_nodes:
            parents = {node.parent for node in nodes}
            leaves = [n for n in nodes if not (n.id in parents or n.kept or n.name)]
            if not leaves:
                break
            self._merge(min(leaves, key=lambda leaf: self._energy(leaf, self._clock.period)))
        if self._held > self.settings.max_reads:
            # Taking from the fullest node spares the few reads behind a rare interest.
            max(nodes, key=lambda node: len(node.reads)).retire_oldest(self.settings)
            self._held -= 1

    def _drop_empty_leaves(self) -> None:
        parents: set[str | None] = set()
        for node in reversed(list(self._nodes.values())):
            if node.content.reads or node.id in parents:
                parents.add(node.parent)
            else:
                del self._nodes[node.id]
        self._held = sum(len(node.reads) for node in self._nodes.values())
        self._arrays = self._view = None

    def _category(self, category: str) -> Node:
        if category not in self._nodes:
            parent = self._category(lineage(category)[-2]) if category else None
            self._attach(category, parent, category, layer=0)
        return self._nodes[category]

    def _attach(self, node_id: str, parent: Node | None, category: str, layer: int) -> Node:
        node = Node(node_id, parent.id if parent else None, category, layer, self._clock.period)
        self._nodes[node_id] = node
        self._arrays = self._view = None
        return node

    def _energy(self, node: Node, period: int) -> float:
        lasting = self.settings.described_energy if node.name else 0.0
        return lasting + node.content.energy_in(period, self.settings)

    def _laid_out(self) -> tuple[Layout, Floats]:
        if self._arrays is None:
            nodes = list(self._nodes.values())
            lengths = (len(n.content.vector) for n in nodes if n.content.vector is not None)
            vectors = np.zeros((len(nodes), next(lengths, 0)), np.float32)
            for node, row in zip(nodes, vectors, strict=True):
                node.write_direction(row)
            self._arrays = Layout(nodes, self.settings), vectors
        return self._arrays
