"""Which of a node's reads should become its child (figure 3)."""

from collections import defaultdict
from itertools import compress

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.interests.tree.nodes import Node, Read, lineage
from mynews.engine.interests.tree.settings import TreeSettings

K_MEANS_ROUNDS = 3
MOST_CLUSTERS = 6


def is_crowded(node: Node, settings: TreeSettings) -> bool:
    """Whether the node is much read, yet describes its reads poorly."""
    energy, count = node.content.energy, node.content.count
    return energy > settings.split_energy and energy < settings.split_diversity * count


def same_story(node: Node, read: Read) -> list[Read]:
    """The node's reads of this read's story, if it has several reports of it."""
    story = read.analysis.story
    if not story or node.stories.count(story) < 2:
        return []
    reads = [held for held in node.reads if held.analysis.story == story]
    several = any(held.document.id != read.document.id for held in reads)
    # An event that is already about this story gains nothing from a child about it.
    is_about_it = node.layer > 0 and 2 * len(reads) >= len(node.reads)
    return reads if several and not is_about_it else []


def strongest_cluster(node: Node, settings: TreeSettings) -> list[Read]:
    """The most energetic of the clusters that spherical k-means finds in the node's reads."""
    reads = node.reads
    vectors = np.array([read.analysis.vector for read in reads])
    cosines = vectors @ vectors.T
    # With only two clusters, each child is most of its parent, and the tree grows into a chain.
    seeds = _seeds(cosines, min(2 + len(reads) // 8, MOST_CLUSTERS))
    clusters, to_centres = np.arange(len(seeds))[:, None], cosines[seeds]
    for _ in range(K_MEANS_ROUNDS):
        members = (to_centres.argmax(axis=0) == clusters).astype(np.float32)
        to_sums = members @ cosines
        squares = (to_sums * members).sum(axis=1, keepdims=True)
        to_centres = to_sums / np.sqrt(np.maximum(squares, 1e-9))
    energies = (to_centres * members) @ _worth(reads, settings)
    chosen = list(compress(reads, members[energies.argmax()].tolist()))
    return chosen if 1 < len(chosen) < len(reads) else []


def _seeds(cosines: Floats, count: int) -> list[int]:
    """Reads with close neighbours, far from each other. This needs no random numbers."""
    merit, seeds = (cosines * cosines).sum(axis=1), []
    for _ in range(count):
        seeds.append(int(merit.argmax()))
        merit *= 1 - cosines[seeds[-1]]
    return seeds


def strongest_subcategory(node: Node, settings: TreeSettings) -> tuple[str, list[Read]]:
    """PVA's split, which can only follow the fixed hierarchy."""
    depth = len(lineage(node.category))
    groups: dict[str, list[Read]] = defaultdict(list)
    for read in node.reads:
        path = lineage(read.analysis.category)
        if len(path) > depth:
            groups[path[depth]].append(read)

    def energy(category: str) -> float:
        child = Node(category, node.id, category, layer=0, born=0)
        child.hold(groups[category], settings)
        return child.content.energy_in(node.content.period, settings)

    category = max(groups, key=energy, default="")
    return category, groups[category]


def _worth(reads: list[Read], settings: TreeSettings) -> list[float]:
    latest = reads[-1].period
    return [read.weight * settings.energy_decay ** (latest - read.period) for read in reads]
