"""The tree as its reader sees it, with a name for every node."""

from collections import defaultdict

from mynews.domain.interests import Interest
from mynews.engine.interests.tree.nodes import ROOT, Node
from mynews.engine.interests.tree.view import TreeView
from mynews.engine.text.labels import label
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import stems

ROOT_NAME = "All interests"


def outline(nodes: list[Node], view: TreeView, frequencies: Frequencies) -> Interest:
    names = _names(nodes, view, frequencies)
    children: list[list[Interest]] = [[] for _ in nodes]
    interest = Interest(ROOT, ROOT_NAME, 0.0)
    for index, node in reversed(list(enumerate(nodes))):
        below = sorted(children[index], key=lambda child: (-child.energy, child.id))
        interest = Interest(
            id=node.id,
            name=names[index],
            energy=float(view.energies[index]) + sum(child.energy for child in below),
            articles=tuple(document.id for document in view.documents(index)),
            children=tuple(below),
        )
        if index:
            children[view.layout.parents[index]].append(interest)
    return interest


def category_name(path: str) -> str:
    """A category as a person would write it.

    >>> category_name("sport/american-football"), category_name("technology/ai")
    ('American football', 'AI')
    """
    name = path.rpartition("/")[2].replace("-", " ").replace("_", " ") or ROOT_NAME
    return name.upper() if len(name) <= 2 else name[0].upper() + name[1:]


def _names(nodes: list[Node], view: TreeView, frequencies: Frequencies) -> list[str]:
    # An event is named after all that lies beneath it, not just the reads that splits left behind.
    titles = [[document.title for document in view.documents(i)] for i in range(len(nodes))]
    for index in range(len(nodes) - 1, 0, -1):
        titles[view.layout.parents[index]] += titles[index]

    names: list[str] = []
    used: dict[str, set[str]] = defaultdict(set)
    for node, own_titles in zip(nodes, titles, strict=True):
        name = node.name
        if node.layer and not name:
            name = _event_name(own_titles, used[node.category], frequencies)
            used[node.category].update(stems(name))
        names.append(name or category_name(node.category))
    return names


def _event_name(titles: list[str], used: set[str], frequencies: Frequencies) -> str:
    """If its best words already name the events around it, take those that set it apart."""
    name = label(titles, frequencies)
    if not used.issuperset(stems(name)):
        return name
    rest = [
        " ".join(word if used.isdisjoint(stems(word)) else ";" for word in title.split())
        for title in titles
    ]
    return label(rest, frequencies) or name
