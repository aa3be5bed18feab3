"""Which of a node's reads should become its child (figure 3)."""

from collections import defaultdict

import numpy as np

from mynews.engine.interests.tree.nodes import Node, Read, lineage
from mynews.engine.interests.tree.settings import TreeSettings

K_MEANS_ROUNDS = 3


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
    """The more energetic half of the node's reads under spherical 2-means."""
    reads = node.reads
    vectors = np.array([read.analysis.vector for read in reads])
    cosines = vectors @ vectors.T
    # Starting from the most typical read and the one least like it needs no random numbers.
    typical = cosines.sum(axis=1).argmax()
    inside = cosines[typical] > cosines[cosines[typical].argmin()]
    halves = np.array([inside, ~inside], dtype=np.float32)
    for _ in range(K_MEANS_ROUNDS):
        to_sums = halves @ cosines
        lengths = np.sqrt(np.abs((to_sums * halves).sum(axis=1)))
        inside = to_sums[0] * lengths[1] > to_sums[1] * lengths[0]
        halves[0], halves[1] = inside, ~inside
    if inside.all() or not inside.any():
        return []
    energies = (halves @ cosines * halves) @ _worth(reads, settings) / np.maximum(lengths, 1e-9)
    chosen = halves[energies.argmax()].tolist()
    return [read for read, member in zip(reads, chosen, strict=True) if member]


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
