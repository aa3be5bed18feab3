"""The interest tree of Wang et al. (2006), section 3, with the user's own interests on top.

The paper has fixed categories above its events (see `papers/trees.py`). Here the top level too
comes and goes with the user's reads.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.clock import UNDO_DEPTH
from mynews.engine.documents import Document
from mynews.engine.interests.nodes import ROOT, TYPED, Node, NodeRead, TreeConfig, is_category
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
            if node.layer and node.parent == ROOT and len(node.reads) > 1:
                self._join_nearest(node)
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

    def resolve(self, node_id: str) -> str:
        """A node is named after a read. If it has been merged, the node that holds that read."""
        if node_id in self._structure.nodes or is_category(node_id) or node_id.startswith(TYPED):
            return node_id
        article, nodes = node_id.partition("//")[2].rstrip("+"), self._nodes()[1:]
        return next(
            (n.id for n in nodes if any(r.document.id == article for r in n.reads)), node_id
        )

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
        """Figure 2, ending at a new interest where the paper ends at a category."""
        if node := self._holder_of_story(read):
            return node
        structure, config = self._structure, self.config
        structure.category(ROOT, self._clock.period)
        layout, vectors = structure.arrays()
        if vectors.size:
            cosines = vectors.dot(config.vector_of(read.analysis))
            cosines[0] = -1  # The root holds only what has faded.
            if cosines[nearest := int(cosines.argmax())] >= config.interest_cosine:
                while layout.parents[nearest] and cosines[nearest] < config.event_cosine:
                    nearest = layout.parents[nearest]
                return structure.nodes[layout.ids[nearest]]
        return structure.attach(self._new_child(structure.nodes[ROOT], read))

    def _holder_of_story(self, read: NodeRead) -> Node | None:
        """A follow-up belongs with the earlier reports, however differently it is worded."""
        nodes, story = reversed(self._structure.nodes.values()), read.analysis.first_story
        holders = (node for node in nodes if story in node.stories and node.id != ROOT)
        return next(holders, None) if self.config.split_stories and story else None

    def _join_nearest(self, node: Node) -> None:
        """Join an interest that has just moved to another, if they have come close enough."""
        layout, vectors = self._structure.arrays()
        own = layout.index[node.id]
        cosines = np.where(np.array(layout.parents) == 0, vectors.dot(vectors[own]), -1)
        cosines[own] = -1
        if cosines.max() >= self.config.join_cosine:
            other = self._structure.nodes[layout.ids[int(cosines.argmax())]]
            # One that the user has typed, boosted or muted keeps its id. Else the older one does.
            kept, gone = sorted(
                (node, other), key=lambda n: (not (n.name or n.pinned), layout.index[n.id])
            )
            if not (gone.name or gone.pinned):
                self._structure.join(kept, gone)

    def _new_child(self, parent: Node, read: NodeRead) -> Node:
        # Unlike a serial number, this id still means the same after a rebuild.
        child_id = f"{parent.category or 'interest'}//{read.document.id}"
        while child_id in self._structure.nodes:
            child_id += "+"
        return Node(child_id, parent.id, parent.category, parent.layer + 1, self._clock.period)

    def _split(self, node: Node, read: NodeRead) -> None:
        """Figure 3. A detected story needs no clustering, so it is split off at once."""
        config, structure = self.config, self._structure
        reads = same_story(node, read) if config.split_stories else []
        is_due = node.content.reads % config.split_every == 0
        if not reads and is_due and should_split(node, config):
            reads = strongest_cluster(node, config)
        if reads:
            structure.move(reads, node, structure.attach(self._new_child(node, reads[0])))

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
