"""How a reader's tree learns (section 3.3): assign, split and merge."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from mynews.domain.interests import Interest
from mynews.domain.times import Seconds
from mynews.engine.clock import BURST
from mynews.engine.documents import Document
from mynews.engine.interests.tree import splitting
from mynews.engine.interests.tree.clock import Clock
from mynews.engine.interests.tree.nodes import ROOT, Node, Read, lineage
from mynews.engine.interests.tree.outline import outline
from mynews.engine.interests.tree.saving import restore_node, save_node
from mynews.engine.interests.tree.settings import OURS, TreeSettings
from mynews.engine.interests.tree.structure import Structure
from mynews.engine.interests.tree.view import TreeView
from mynews.engine.text.tfidf import Frequencies


class InterestTree:
    """One reader's interests. Its size, and so the cost of a read, is bounded.

    A category's id is its path. Any other node's id holds `//`, which no path does.
    """

    def __init__(self, settings: TreeSettings = OURS) -> None:
        self.settings = settings
        self._structure = Structure(settings)
        self._clock = Clock()
        self._earlier: list[Clock] = []
        """The clock before each of its last steps, in case a step was not real."""
        self._view: tuple[int, TreeView] | None = None

    def learn(self, document: Document, at: Seconds, weight: float = 1.0) -> None:
        """Count a read of an analysed document."""
        if weight > 0:
            read = self._begin(document, at, weight)
            node = self._assign(read)
            self._structure.add(node, read)
            self._split(node, read)
            self._keep_within_bounds()

    def describe(self, document: Document, name: str, at: Seconds) -> None:
        """Add the reader's own text to the lasting interest of this name."""
        read, structure = self._begin(document, at, 1.0), self._structure
        structure.category(ROOT, self._clock.period)
        new = Node(f"//{name}", ROOT, ROOT, layer=1, born=self._clock.period, name=name)
        structure.add(structure.nodes.get(new.id) or structure.attach(new), read)
        self._keep_within_bounds()

    def unlearn(self, article_id: str) -> None:
        self._structure.remove_reads(article_id)
        self._view = None

    def forget(self, node_id: str) -> None:
        """Drop a node, with its reads and everything beneath it."""
        self._structure.remove_branch(node_id)
        self._view = None

    def keep(self, node_id: str, kept: bool = True) -> None:
        """Spare a node from merging, as when the reader has boosted or muted it."""
        if node := self._structure.nodes.get(node_id):
            node.kept = kept

    def redate(self, after: Seconds, to: Seconds) -> None:
        """Move the reads dated after one time to another, and undo the periods that they opened."""
        settings, nodes = self.settings, self._nodes()
        today = int(after // settings.period)
        if self._clock.calendar <= today:
            return
        sound = [clock for clock in self._earlier if clock.calendar <= today]
        clock = start = sound.pop() if sound else Clock()
        periods = {}
        held = {read.at if read.at <= after else to for node in nodes for read in node.reads}
        for at in sorted(held):
            periods[at] = clock.period_of(at, settings)
            if periods[at] > clock.period:
                sound.append(clock)
                clock = Clock.at(at, periods[at], settings)
        self._clock, self._earlier, self._view = clock, sound[-BURST:], None

        def redated(read: Read) -> Read:
            at = read.at if read.at <= after else to
            is_older = start.period and periods[at] < start.period
            period = min(read.period, start.period - 1) if is_older else periods[at]
            return read._replace(at=at, period=period)

        for node in nodes:
            node.born = min(node.born, clock.period)
            node.past.period = min(node.past.period, clock.period)
            node.hold(map(redated, node.reads), settings)
        self._structure = Structure(settings, nodes)

    def view(self, now: Seconds) -> TreeView:
        period = max(self._clock.period_of(now, self.settings), self._clock.period)
        if self._view is None or self._view[0] != period:
            layout, vectors = self._structure.arrays()
            vectors.flags.writeable = False
            nodes = self._nodes()
            energies = np.array([self._energy(node, period) for node in nodes], np.float32)
            reads = tuple([tuple(node.reads) for node in nodes])
            self._view = period, TreeView(layout, vectors, energies, reads)
        return self._view[1]

    def outline(self, now: Seconds, frequencies: Frequencies) -> Interest:
        return outline(self._nodes(), self.view(now), frequencies)

    def article_ids(self) -> list[str]:
        return list({read.document.id: None for node in self._nodes() for read in node.reads})

    def state(self) -> dict[str, Any]:
        return {
            "clocks": [list(clock) for clock in (*self._earlier, self._clock)],
            "nodes": [save_node(node) for node in self._nodes()],
        }

    @classmethod
    def restore(
        cls, settings: TreeSettings, state: dict[str, Any], documents: Mapping[str, Document]
    ) -> Self:
        tree = cls(settings)
        *tree._earlier, tree._clock = (Clock(*saved) for saved in state["clocks"])
        nodes = (restore_node(saved, documents, settings) for saved in state["nodes"])
        tree._structure = Structure(settings, nodes)
        return tree

    def _begin(self, document: Document, at: Seconds, weight: float) -> Read:
        """Date a read, and close the period before it if it opens a new one."""
        if document.analysis is None:
            raise ValueError(f"Article {document.id} has not been analysed")
        self._view = None
        period = self._clock.period_of(at, self.settings)
        if period > self._clock.period:
            # A merge cannot be undone if the date proves wrong, so a gap's merges wait a period.
            self._merge_faded(
                period if self.settings.longest_gap is None else self._clock.period + 1
            )
            self._earlier = [*self._earlier[1 - BURST :], self._clock]
            self._clock = Clock.at(at, period, self.settings)
        return Read(period, at, weight, document, document.analysis)

    def _assign(self, read: Read) -> Node:
        """Figure 2."""
        structure, path = self._structure, lineage(read.analysis.category)
        nodes = structure.nodes
        if self.settings.split_by == "category":
            # PVA starts with the top level, and has deeper categories only by splitting.
            top = structure.category(path[:2][-1], self._clock.period)
            return next((nodes[place] for place in reversed(path) if place in nodes), top)
        if self.settings.split_by == "story" and (story := read.analysis.story):
            # A follow-up belongs with the earlier reports, however differently it is worded.
            for node in reversed(nodes.values()):
                if story in node.stories:
                    return node
        if any(node.layer and node.content.reads for node in reversed(nodes.values())):
            layout, vectors = structure.arrays()
            index = layout.event_for(vectors.dot(read.analysis.vector), path[-1])
            if index is not None:
                return nodes[layout.ids[index]]
        return structure.category(path[-1], self._clock.period)

    def _split(self, node: Node, read: Read) -> None:
        """Figure 3. A detected story needs no clustering, so it is split off at once."""
        settings, structure, period = self.settings, self._structure, self._clock.period
        if settings.split_by == "category":
            if splitting.is_crowded(node, settings):
                category, reads = splitting.strongest_subcategory(node, settings)
                if reads:
                    structure.move(reads, node, structure.category(category, period))
            return
        reads = splitting.same_story(node, read) if settings.split_by == "story" else []
        is_due = node.content.reads % settings.split_every == 0
        if not reads and is_due and splitting.is_crowded(node, settings):
            reads = splitting.strongest_cluster(node, settings)
        if reads:
            # Unlike a serial number, this cannot come to mean another event after a rebuild.
            child_id = f"{node.category}//{reads[0].document.id}"
            while child_id in structure.nodes:
                child_id += "+"
            child = Node(child_id, node.id, node.category, node.layer + 1, born=period)
            structure.move(reads, node, structure.attach(child))

    def _merge_faded(self, period: int) -> None:
        """Figure 4. Going from the leaves up lets a whole faded branch fold at once."""
        settings = self.settings
        parents: set[str | None] = set()
        for node in reversed(self._nodes()):
            is_dynamic = node.layer or (settings.split_by == "category" and "/" in node.id)
            if (
                is_dynamic
                and not (node.kept or node.name or node.id in parents)
                and period - node.born > settings.merge_age
                and self._energy(node, period) < settings.merge_energy
            ):
                self._structure.merge(node)
            else:
                parents.add(node.parent)

    def _keep_within_bounds(self) -> None:
        nodes, period = self._structure.nodes.values(), self._clock.period
        while len(nodes) > self.settings.max_nodes:
            # What the reader chose to keep must not use up the room for what they read next.
            free = [node for node in nodes if not (node.kept or node.name)]
            parents = {node.parent for node in nodes}
            leaves = [node for node in free if node.id not in parents]
            if len(free) <= self.settings.max_nodes or not leaves:
                break
            self._structure.merge(min(leaves, key=lambda leaf: self._energy(leaf, period)))
        self._structure.retire_surplus()

    def _energy(self, node: Node, period: int) -> float:
        lasting = self.settings.described_energy if node.name else 0.0
        return lasting + node.content.energy_in(period, self.settings)

    def _nodes(self) -> list[Node]:
        return list(self._structure.nodes.values())
