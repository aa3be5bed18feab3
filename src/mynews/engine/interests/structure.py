"""Operations on an interest tree's nodes, and the choice of reads to split off (figure 3)."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from mynews.domain.categories import lineage
from mynews.engine.documents import Floats
from mynews.engine.interests.nodes import Node, NodeRead, TreeConfig
from mynews.engine.interests.view import Layout


class Structure:
    def __init__(self, config: TreeConfig, nodes: Iterable[Node] = ()) -> None:
        self.nodes = {node.id: node for node in nodes}
        """A parent always comes before its children."""
        self._config = config
        self._read_count = sum(len(node.reads) for node in self.nodes.values())
        self._arrays: tuple[Layout, Floats] | None = None

    def arrays(self) -> tuple[Layout, Floats]:
        """The layout, and each node's direction. `add` copies the latter if it is read-only."""
        if self._arrays is None:
            nodes = list(self.nodes.values())
            lengths = (len(n.content.total) for n in nodes if n.content.total is not None)
            vectors = np.zeros((len(nodes), next(lengths, 0)), np.float32)
            for node, row in zip(nodes, vectors, strict=True):
                node.write_direction(row)
            self._arrays = Layout(nodes, self._config), vectors
        return self._arrays

    def category(self, path: str, period: int) -> Node:
        """The node of a category, made with those above it if need be."""
        if path not in self.nodes:
            parent = self.category(lineage(path)[-2], period).id if path else None
            self.attach(Node(path, parent, path, layer=0, born=period))
        return self.nodes[path]

    def attach(self, node: Node) -> Node:
        """Add a node that has no reads yet."""
        self.nodes[node.id] = node
        if self._arrays:
            _, vectors = self._arrays
            row = np.zeros((1, vectors.shape[1]), np.float32)
            layout = Layout(list(self.nodes.values()), self._config)
            self._arrays = layout, np.concatenate([vectors, row])
        return node

    def add(self, node: Node, read: NodeRead) -> None:
        node.add(read, self._config)
        if self._arrays and self._arrays[1].size:
            layout, vectors = self._arrays
            if not vectors.flags.writeable:
                self._arrays = layout, (vectors := vectors.copy())
            node.write_direction(vectors[layout.index[node.id]])
        else:
            self._arrays = None
        self._read_count += 1

    def retire_surplus(self) -> None:
        while self._read_count > self._config.max_reads:
            # Retire from the fullest node, so that a rare interest keeps its few reads.
            max(self.nodes.values(), key=lambda node: len(node.reads)).retire_oldest(self._config)
            self._read_count -= 1

    def move(self, reads: list[NodeRead], source: Node, target: Node) -> None:
        moved = set(map(id, reads))
        source.set_reads([read for read in source.reads if id(read) not in moved], self._config)
        target.set_reads(target.reads + reads, self._config)
        self._arrays = None

    def merge(self, leaf: Node) -> None:
        assert leaf.parent is not None
        parent = self.nodes[leaf.parent]
        parent.past.absorb(leaf.past, self._config)
        parent.set_reads(parent.reads + self.nodes.pop(leaf.id).reads, self._config)
        self._arrays = None

    def join(self, kept: Node, other: Node) -> None:
        """Make two siblings one."""
        kept.past.absorb(other.past, self._config)
        kept.set_reads(kept.reads + self.nodes.pop(other.id).reads, self._config)
        moved = {other.id}
        for node in list(self.nodes.values()):
            if node.parent in moved:
                node.parent = kept.id if node.parent == other.id else node.parent
                moved.add(node.id)
                self.nodes[node.id] = self.nodes.pop(node.id)  # so that it follows its parent
        self._arrays = None

    def remove_reads(self, article_id: str) -> None:
        for node in self.nodes.values():
            others = [read for read in node.reads if read.document.id != article_id]
            if len(others) < len(node.reads):
                node.set_reads(others, self._config)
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
        self._read_count = sum(len(node.reads) for node in self.nodes.values())
        self._arrays = None


def should_split(node: Node, config: TreeConfig) -> bool:
    """Whether the node has high energy, but low energy for each read."""
    energy, count = node.content.energy, node.content.count
    return energy > config.split_energy and energy < config.split_diversity * count


def same_story(node: Node, read: NodeRead) -> list[NodeRead]:
    """The node's reads of this read's story, if it has several reports of it."""
    story = read.analysis.first_story
    if not story or node.stories.count(story) < 2:
        return []
    reads = [held for held in node.reads if held.analysis.first_story == story]
    several = any(held.document.id != read.document.id for held in reads)
    # An event that is already about this story gains nothing from a child about it.
    is_about_it = node.layer > 0 and 2 * len(reads) >= len(node.reads)
    return reads if several and not is_about_it else []


def strongest_cluster(node: Node, config: TreeConfig) -> list[NodeRead]:
    """The most energetic of the clusters that spherical k-means finds in the node's reads."""
    reads = node.reads
    vectors = np.array([config.vector_of(read.analysis) for read in reads])
    cosines = vectors @ vectors.T
    # With only two clusters, each child is most of its parent, and the tree grows into a chain.
    seeds = _seeds(cosines, min(2 + len(reads) // 8, config.most_clusters))
    clusters, to_centres = np.arange(len(seeds))[:, None], cosines[seeds]
    for _ in range(config.k_means_rounds):
        members = (to_centres.argmax(axis=0) == clusters).astype(np.float32)
        to_sums = members @ cosines
        squares = (to_sums * members).sum(axis=1, keepdims=True)
        to_centres = to_sums / np.sqrt(np.maximum(squares, 1e-9))
    weights = [r.weight * config.energy_decay ** (reads[-1].period - r.period) for r in reads]
    energies = (to_centres * members) @ weights
    chosen = list(compress(reads, members[energies.argmax()].tolist()))
    return chosen if 1 < len(chosen) < len(reads) else []


def _seeds(cosines: Floats, count: int) -> list[int]:
    """Reads with close neighbours, far from each other. This needs no random numbers."""
    density, seeds = (cosines * cosines).sum(axis=1), []
    for _ in range(count):
        seeds.append(int(density.argmax()))
        density *= 1 - cosines[seeds[-1]]
    return seeds
