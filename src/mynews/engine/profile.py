"""The profile view: a user's interest tree and context map, with a name for every part."""

from collections.abc import Mapping
from dataclasses import replace

from mynews.domain.categories import category_name
from mynews.domain.interests import Interest, MapUnit, Stance
from mynews.domain.times import Seconds
from mynews.engine.interests.names import node_names
from mynews.engine.interests.nodes import ROOT, is_category
from mynews.engine.interests.view import TreeView
from mynews.engine.state.articles import Articles
from mynews.engine.state.user import UserState
from mynews.engine.text.labels import label
from mynews.engine.text.tfidf import Frequencies


def interests(reader: UserState, articles: Articles, now: Seconds) -> Interest:
    """The tree with the user's stances, followed by the categories that they boosted or muted."""
    root = named_tree(reader.tree.view(now), articles.frequencies)
    paths = filter(is_category, reader.stances)
    chosen = [Interest(path, ": ".join(map(category_name, path.split("/"))), 0.0) for path in paths]
    return _with_stances(replace(root, children=(*root.children, *chosen)), reader.stances)


def map_units(reader: UserState, articles: Articles, now: Seconds) -> list[MapUnit]:
    context_map, units = reader.context_map, []
    for unit, factor in enumerate(context_map.factors.at(now).tolist()):
        documents = articles.find(context_map.members[unit]).values()
        name = label([d.title for d in documents if d.is_published(now)], articles.frequencies)
        words = tuple(name.split(", ")) if name else ()
        units.append(MapUnit(*divmod(unit, context_map.config.side), words, factor))
    return units


def named_tree(view: TreeView, frequencies: Frequencies) -> Interest:
    names = node_names(view, frequencies)
    children: list[list[Interest]] = [[] for _ in names]
    interest = Interest(ROOT, category_name(ROOT), 0.0)
    for index in reversed(range(len(names))):
        below = sorted(children[index], key=lambda child: (-child.energy, child.id))
        interest = Interest(
            id=view.ids[index],
            name=names[index],
            energy=float(view.energies[index]) + sum(child.energy for child in below),
            articles=tuple(document.id for document in view.documents(index)),
            children=tuple(below),
        )
        if index:
            children[view.layout.parents[index]].append(interest)
    return interest


def _with_stances(node: Interest, stances: Mapping[str, Stance]) -> Interest:
    children = tuple(_with_stances(child, stances) for child in node.children)
    return replace(node, stance=stances.get(node.id, Stance.NEUTRAL), children=children)
