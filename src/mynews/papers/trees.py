"""The first paper's literal tree, and its baseline PVA."""

from collections import defaultdict
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from mynews.domain.categories import lineage
from mynews.domain.times import Seconds
from mynews.engine.documents import Floats
from mynews.engine.interests.nodes import Node, NodeRead, TreeConfig
from mynews.engine.interests.structure import should_split
from mynews.engine.interests.tree import InterestTree
from mynews.engine.interests.view import TreeView
from mynews.engine.state.history import Read
from mynews.engine.state.user import UserState

LITERAL_CONFIG = TreeConfig(
    count_decay=1.0, longest_gap=None, gated=True, softness=0.0, split_stories=False
)


class PersonalViewTree(InterestTree):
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
    config: TreeConfig
    kind: type[InterestTree] = InterestTree

    def new(self) -> InterestTree:
        return self.kind(self.config)


LITERAL = TreeVariant(LITERAL_CONFIG)
PVA = TreeVariant(LITERAL_CONFIG, PersonalViewTree)

_grown = WeakKeyDictionary[UserState, dict[TreeVariant, tuple[list[Read], InterestTree]]]()


def tree_of(reader: UserState, variant: TreeVariant | None, now: Seconds) -> TreeView:
    """A tree grown on demand from the user's kept reads, or by default their own."""
    reads = reader.history.reads
    # An anonymous peer has reads but no tree.
    if variant is None and ((own := reader.tree.view(now)).ids or not reads):
        return own
    variant, trees = variant or TreeVariant(reader.tree.config), _grown.setdefault(reader, {})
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
