"""The interest tree of Wang et al. (2006), section 3: fixed categories above, events below."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mynews.domain.categories import lineage
from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.clock import UNDO_DEPTH
from mynews.engine.documents import Document
from mynews.engine.interests.nodes import ROOT, TYPED, Node, NodeRead, TreeConfig
from mynews.engine.interests.structure import Structure, same_story, should_split, strongest_cluster
from mynews.engine.interests.view import TreeView


class PeriodClock(NamedTuple):
    """A user's own count of periods, in which time away counts as at most `longest_gap`."""

    period: int = 0
    """The user's period at their latest read. The first read is in period 1."""
    calendar: int = 0
    """The same moment, in periods since 1970."""

    def period_of(self, time: Seconds, config: TreeConfig) -> int:
        if not self.period:
            return 1
        elapsed, gap = int(time // config.period) - self.calendar, config.longest_gap
        return self.period + (elapsed if gap is None else max(-gap, min(elapsed, gap)))


class InterestTree:
    """One user's interests. Its size, and so the cost of a read, is bounded."""

    def __init__(self, config: TreeConfig) -> None:
        self.config = config
        self._structure = Structure(config)
        self._clock = PeriodClock()
        self._undo: list[PeriodClock] = []
        """The clock before each of its last steps, to undo a step caused by a wrong date."""
        self._view: tuple[int, TreeView] | None = None

    def learn(self, document: Document, at: Seconds, weight: float = 1.0) -> None:
        """Count a read of an analysed document."""
        if weight > 0:
            read = self._dated_read(document, at, weight)
            node = self._assign(read)
            self._structure.add(node, read)
            self._split(node, read)
            self._keep_within_bounds()

    def describe(self, document: Document, name: str, at: Seconds) -> None:
        """Add the user's own text to the lasting interest of this name."""
        read, structure = self._dated_read(document, at, 1.0), self._structure
        structure.category(ROOT, self._clock.period)
        new = Node(TYPED + name, ROOT, ROOT, layer=1, born=self._clock.period, name=name)
        structure.add(structure.nodes.get(new.id) or structure.attach(new), read)
        self._keep_within_bounds()

    def unlearn(self, article_id: str) -> None:
        self._structure.remove_reads(article_id)
        self._view = None

    def forget(self, node_id: str) -> None:
        """Drop a node, with its reads and everything beneath it."""
        self._structure.remove_branch(node_id)
        self._view = None

    def pin(self, node_id: str, pinned: bool = True) -> None:
        """Exempt a node from merging, as when the user has boosted or muted it."""
        if node := self._structure.nodes.get(node_id):
            node.pinned = pinned

    def redate(self, after: Seconds, to: Seconds) -> None:
        """Move the reads dated after one time to another, and undo the periods that they opened."""
        config, nodes = self.config, self._nodes()
        today = int(after // config.period)
        if self._clock.calendar <= today:
            return
        sound = [clock for clock in self._undo if clock.calendar <= today]
        clock = start = sound.pop() if sound else PeriodClock()
        periods = {}
        held = {read.at if read.at <= after else to for node in nodes for read in node.reads}
        for at in sorted(held):
            periods[at] = clock.period_of(at, config)
            if periods[at] > clock.period:
                sound.append(clock)
                clock = PeriodClock(periods[at], int(at // config.period))
        self._clock, self._undo, self._view = clock, sound[-UNDO_DEPTH:], None

        def redated(read: NodeRead) -> NodeRead:
            at = read.at if read.at <= after else to
            is_older = start.period and periods[at] < start.period
            period = min(read.period, start.period - 1) if is_older else periods[at]
            return read._replace(at=at, period=period)

        for node in nodes:
            node.born = min(node.born, clock.period)
            node.past.period = min(node.past.period, clock.period)
            node.set_reads(map(redated, node.reads), config)
        self._structure = Structure(config, nodes)

    def view(self, now: Seconds) -> TreeView:
        period = max(self._clock.period_of(now, self.config), self._clock.period)
        if self._view is None or self._view[0] != period:
            layout, vectors = self._structure.arrays()
            vectors.flags.writeable = False
            nodes = self._nodes()
            energies = np.array([self._energy(node, period) for node in nodes], np.float32)
            reads = tuple([tuple(node.reads) for node in nodes])
            self._view = period, TreeView(layout, vectors, energies, reads)
        return self._view[1]

    def article_ids(self) -> list[str]:
        return list({read.document.id: None for node in self._nodes() for read in node.reads})

    def state(self) -> State:
        return {
            "clocks": [list(clock) for clock in (*self._undo, self._clock)],
            "nodes": [node.state() for node in self._nodes()],
        }

    def load(self, state: State, documents: Mapping[str, Document]) -> None:
        *self._undo, self._clock = (PeriodClock(*saved) for saved in state["clocks"])
        nodes = (Node.restore(saved, documents, self.config) for saved in state["nodes"])
        self._structure, self._view = Structure(self.config, nodes), None

    def _dated_read(self, document: Document, at: Seconds, weight: float) -> NodeRead:
        """Date a read, and close the period before it if it opens a new one."""
        if document.analysis is None:
            raise ValueError(f"Article {document.id} has not been analysed")
        self._view = None
        period = self._clock.period_of(at, self.config)
        if period > self._clock.period:
            # The date may be wrong and a merge cannot be undone, so merge for one period only.
            self._merge_faded(period if self.config.longest_gap is None else self._clock.period + 1)
            self._undo = [*self._undo, self._clock][-UNDO_DEPTH:]
            self._clock = PeriodClock(period, int(at // self.config.period))
        return NodeRead(period, at, weight, document, document.analysis)

    def _assign(self, read: NodeRead) -> Node:
        """Figure 2."""
        structure, path = self._structure, lineage(read.analysis.category)
        nodes = structure.nodes
        if self.config.split_stories and (story := read.analysis.story):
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

    def _split(self, node: Node, read: NodeRead) -> None:
        """Figure 3. A detected story needs no clustering, so it is split off at once."""
        config, structure, period = self.config, self._structure, self._clock.period
        reads = same_story(node, read) if config.split_stories else []
        is_due = node.content.reads % config.split_every == 0
        if not reads and is_due and should_split(node, config):
            reads = strongest_cluster(node, config)
        if reads:
            # Unlike a serial number, this id still means the same event after a rebuild.
            child_id = f"{node.category}//{reads[0].document.id}"
            while child_id in structure.nodes:
                child_id += "+"
            child = Node(child_id, node.id, node.category, node.layer + 1, born=period)
            structure.move(reads, node, structure.attach(child))

    def _merge_faded(self, period: int) -> None:
        """Figure 4. Leaves go first, so that a whole faded branch merges in one pass."""
        config = self.config
        parents: set[str | None] = set()
        for node in reversed(self._nodes()):
            if (
                self._can_merge(node)
                and not (node.pinned or node.name or node.id in parents)
                and period - node.born > config.merge_age
                and self._energy(node, period) < config.merge_energy
            ):
                self._structure.merge(node)
            else:
                parents.add(node.parent)

    def _can_merge(self, node: Node) -> bool:
        return node.layer > 0

    def _keep_within_bounds(self) -> None:
        nodes, period = self._structure.nodes.values(), self._clock.period
        while len(nodes) > self.config.max_nodes:
            # Pinned and typed nodes do not count towards the limit.
            free = [node for node in nodes if not (node.pinned or node.name)]
            parents = {node.parent for node in nodes}
            leaves = [node for node in free if node.id not in parents]
            if len(free) <= self.config.max_nodes or not leaves:
                break
            self._structure.merge(min(leaves, key=lambda leaf: self._energy(leaf, period)))
        self._structure.retire_surplus()

    def _energy(self, node: Node, period: int) -> float:
        lasting = self.config.typed_energy if node.name else 0.0
        return lasting + node.content.energy_in(period, self.config)

    def _nodes(self) -> list[Node]:
        return list(self._structure.nodes.values())
