"""The tree as its reader sees it, with a name for every node."""

from mynews.domain.interests import Interest
from mynews.engine.interests.tree.nodes import ROOT, Node
from mynews.engine.interests.tree.view import TreeView
from mynews.engine.text.labels import label
from mynews.engine.text.tfidf import Frequencies

ROOT_NAME = "All interests"


def outline(nodes: list[Node], view: TreeView, frequencies: Frequencies) -> Interest:
    children: list[list[Interest]] = [[] for _ in nodes]
    interest = Interest(ROOT, ROOT_NAME, 0.0)
    for index, node in reversed(list(enumerate(nodes))):
        documents = view.documents(index)
        below = sorted(children[index], key=lambda child: (-child.energy, child.id))
        interest = Interest(
            id=node.id,
            name=_name(node, [document.title for document in documents], frequencies),
            energy=float(view.energies[index]) + sum(child.energy for child in below),
            articles=tuple(document.id for document in documents),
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


def _name(node: Node, titles: list[str], frequencies: Frequencies) -> str:
    own_name = node.name or (label(titles, frequencies) if node.layer and titles else "")
    return own_name or category_name(node.category)
