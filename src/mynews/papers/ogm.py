"""How alike two trees are: the Optimistic Genealogy Measure of Ganesan et al. (2003)."""

from collections import defaultdict
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from mynews.domain.categories import lineage
from mynews.engine.interests.view import TreeView

Leaf = tuple[tuple[str, ...], float]
"""The nodes from just below the root down to a leaf, and the leaf's energy."""

Genealogy = dict[str, float]
"""For each node of a tree, what another tree adds to their OGM by having it too."""

_known = {stories: WeakKeyDictionary[TreeView, Genealogy]() for stories in (False, True)}


def ogm(one: Genealogy, other: Genealogy) -> float:
    """The mean, over the first tree's leaves, of how much of the way down the other follows.

    >>> x1, x2 = (("x", "x/y", "x/y/1"), 1), (("x", "x/y", "x/y/2"), 1)
    >>> a, d = genealogy([x1, x2]), genealogy([x1, (("z", "z/w", "z/w/1"), 1)])
    >>> round(ogm(a, d), 3), round(ogm(d, a), 3)
    (0.833, 0.5)
    """
    return sum([share for node, share in one.items() if node in other])


def genealogy(leaves: Iterable[Leaf]) -> Genealogy:
    """A leaf's depth of common ancestry is a count of shared nodes, so OGM is a sum over nodes."""
    shares: Genealogy = defaultdict(float)
    total = 0.0
    for path, energy in leaves:
        if path and energy > 0:
            total += energy
            for node in path:
                shares[node] += energy / len(path)
    return {node: share / total for node, share in shares.items()}


def shared_layers(view: TreeView, *, stories: bool) -> Genealogy:
    """The part of a tree that other readers' trees can have too.

    Events are each reader's own, so the paper stops at the categories. Stories are the same for
    everyone, which makes them the global event layer that it proposes.
    """
    known = _known[stories]
    if view not in known:
        known[view] = genealogy(_story_leaves(view) if stories else _category_leaves(view))
    return known[view]


def _category_leaves(view: TreeView) -> Iterable[Leaf]:
    for category, energy in zip(view.layout.categories, view.energies.tolist(), strict=True):
        yield lineage(category)[1:], energy


def _story_leaves(view: TreeView) -> Iterable[Leaf]:
    for reads, energy in zip(view.reads, view.energies.tolist(), strict=True):
        for read in reads:
            path = lineage(read.analysis.category)[1:]
            yield (*path, f"//{read.analysis.story}"), energy / len(reads)
