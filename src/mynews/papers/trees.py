"""The first paper's tree, whose top levels are fixed categories, and its baseline PVA."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from mynews.domain.categories import lineage
from mynews.domain.times import Seconds
from mynews.engine.documents import Document, Floats, Rows
from mynews.engine.interests.nodes import Node, NodeRead, TreeConfig
from mynews.engine.interests.structure import Structure, should_split, strongest_cluster
from mynews.engine.interests.tree import InterestTree
from mynews.engine.interests.view import Layout, TreeView
from mynews.engine.state.history import Read
from mynews.engine.state.user import UserState


@dataclass(frozen=True, slots=True)
class CategoryTreeConfig(TreeConfig):
    has_subjects: bool = False
    threshold: float = 0.5
    """The cosine that a document needs to join a node of the deepest event layer."""
    relaxation: float = 0.8
    """What the threshold is multiplied by for each layer above that."""
    gated: bool = False
    """Whether an event takes documents only from its own category."""
    softness: float = 0.25
    """The temperature of soft assignment in prediction. At 0, one node scores a document."""


LITERAL_CONFIG = CategoryTreeConfig(
    count_decay=1.0, longest_gap=None, gated=True, softness=0.0, split_stories=False
)


class CategoryTree(InterestTree):
    def _assign(self, read: NodeRead) -> Node:
        if node := self._holder_of_story(read):
            return node
        structure, category = self._structure, lineage(read.analysis.category)[-1]
        if any(node.layer and node.content.reads for node in reversed(structure.nodes.values())):
            layout, vectors = structure.arrays()
            cosines = vectors.dot(read.analysis.vector)[None]
            if layout.layers[index := assign(layout, cosines, np.zeros(1, np.intp), [category])[0]]:
                return structure.nodes[layout.ids[index]]
        return structure.category(category, self._clock.period)

    def _join_nearest(self, node: Node) -> None:
        """The paper's nodes merge only into their parents."""


class PeriodicTree(CategoryTree):
    """Splits as section 3.3 has it: once for each node that was read, when the period ends."""

    def __init__(self, config: TreeConfig) -> None:
        super().__init__(config)
        self._closed: PeriodicTree | None = None
        """A copy in which the latest period has ended, since a view must change nothing."""

    def view(self, now: Seconds) -> TreeView:
        if not self._has_ended(now):
            return super().view(now)
        if self._closed is None:
            self._closed = closed = copy(self)
            # Shallow copies are enough: a split replaces a node's reads and content.
            closed._structure = Structure(self.config, map(copy, self._nodes()))
            closed._view = None
            closed._split_all()
        return InterestTree.view(self._closed, now)

    def _dated_read(self, document: Document, at: Seconds, weight: float) -> NodeRead:
        self._closed = None
        if self._has_ended(at):
            self._split_all()
        return super()._dated_read(document, at, weight)

    def _has_ended(self, now: Seconds) -> bool:
        return self._clock.period_of(now, self.config) > self._clock.period

    def _split(self, node: Node, read: NodeRead) -> None:
        """A read alone splits nothing."""

    def _split_all(self) -> None:
        structure, config = self._structure, self.config
        for node in self._nodes():
            is_due = len(node.reads) > 2 and node.content.period == self._clock.period
            if is_due and should_split(node, config) and (reads := strongest_cluster(node, config)):
                structure.move(reads, node, structure.attach(self._new_child(node, reads[0])))


def assign(layout: Layout, cosines: Floats, codes: Rows, paths: Sequence[str]) -> Rows:
    """Figure 2: each document's nearest node in the deepest layer that passes, or its category.

    `cosines` has shape (documents, nodes). Document i is of category `paths[codes[i]]`.
    """
    config, layers = _config(layout), np.array(layout.layers, np.float32)
    thresholds = config.threshold * config.relaxation ** (layers.max() - layers)
    passing = (cosines > thresholds) & (layers > 0)
    if config.gated:
        own = np.array([layout.index.get(lineage(path)[-1], -1) for path in paths])[codes]
        passing &= own[:, None] == [layout.index[category] for category in layout.categories]
    known = ([layout.index[p] for p in lineage(path) if p in layout.index] for path in paths)
    categories = np.array([nodes[-1] for nodes in known], np.intp)[codes]
    # Cosines span less than two, so a deeper layer always wins.
    priority = np.where(passing, cosines + 2 * layers, 0)
    return np.where(passing.any(axis=1), priority.argmax(axis=1), categories)


def predict(view: TreeView, cosines: Floats, codes: Rows, paths: Sequence[str]) -> Floats:
    """Section 3.4: a node's energy times the document's cosine to it. Arguments as for `assign`."""
    if not cosines.size:
        return np.zeros(len(codes), np.float32)
    if not (softness := _config(view.layout).softness):
        nodes = assign(view.layout, cosines, codes, paths)
        return view.energies[nodes] * cosines[np.arange(len(nodes)), nodes]
    shares = np.exp(cosines * (1 / softness))
    totals = shares @ np.ones_like(view.energies)
    shares *= cosines
    shares *= view.energies
    return np.asarray(shares @ np.ones_like(view.energies) / totals)


def _config(layout: Layout) -> CategoryTreeConfig:
    assert isinstance(layout.config, CategoryTreeConfig)
    return layout.config


class PersonalViewTree(CategoryTree):
    """PVA: the same energy, split and merge, but only along the fixed categories."""

    def _assign(self, read: NodeRead) -> Node:
        """The deepest of the read's categories that has a node. Only a split makes a deeper one."""
        path, nodes = lineage(read.analysis.category), self._structure.nodes
        top = self._structure.category(path[:2][-1], self._clock.period)
        return next((nodes[place] for place in reversed(path) if place in nodes), top)

    def _split(self, node: Node, read: NodeRead) -> None:
        """Split off the subcategory with most energy."""
        if not should_split(node, self.config):
            return
        depth, groups = len(lineage(node.category)), defaultdict(list)
        for each in node.reads:
            if len(path := lineage(each.analysis.category)) > depth:
                groups[path[depth]].append(each)

        def energy(category: str) -> float:
            child = Node(category, node.id, category, layer=0, born=0)
            child.set_reads(groups[category], self.config)
            return child.content.energy_in(node.content.period, self.config)

        if groups:
            best = max(groups, key=energy)
            self._structure.move(
                groups[best], node, self._structure.category(best, self._clock.period)
            )

    def _can_merge(self, node: Node) -> bool:
        return "/" in node.id


@dataclass(frozen=True, slots=True)
class TreeVariant:
    config: CategoryTreeConfig
    kind: type[CategoryTree] = CategoryTree

    def new(self) -> InterestTree:
        return self.kind(self.config)

    def with_settings(self, **settings: Any) -> Self:
        return replace(self, config=replace(self.config, **settings))

    def without_events(self) -> Self:
        return self.with_settings(split_energy=np.inf, split_stories=False)


TUNED = TreeVariant(CategoryTreeConfig())
LITERAL = TreeVariant(LITERAL_CONFIG, PeriodicTree)
PVA = TreeVariant(LITERAL_CONFIG, PersonalViewTree)

_grown = WeakKeyDictionary[UserState, dict[TreeVariant, tuple[list[Read], InterestTree]]]()


def tree_of(reader: UserState, variant: TreeVariant, now: Seconds) -> TreeView:
    """A tree grown on demand from the user's kept reads."""
    reads, trees = reader.history.reads, _grown.setdefault(reader, {})
    known, tree = trees.get(variant, ([], None))
    if tree is None or known != reads[: len(known)]:
        known, tree = [], variant.new()
    for read in reads[len(known) :]:
        tree.learn(read.document, read.at, read.weight)
    trees[variant] = list(reads), tree
    return tree.view(now)


def normalise(scores: Floats) -> Floats:
    """Divide each row by its maximum over the batch, as section 3.4 ends."""
    highest = scores.max(axis=-1, keepdims=True, initial=0.0)
    return np.asarray(scores / np.where(highest > 0, highest, 1))
