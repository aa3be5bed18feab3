"""The profile view: a user's interest tree and context map, with a name for every part."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from mynews.domain.categories import category_name, is_under
from mynews.domain.interests import Interest, MapUnit, Stance
from mynews.domain.times import Seconds
from mynews.engine.interests.nodes import ROOT, is_category
from mynews.engine.interests.view import TreeView
from mynews.engine.state.articles import Articles
from mynews.engine.state.user import UserState
from mynews.engine.text.labels import label
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import stems


def interests(reader: UserState, articles: Articles, now: Seconds) -> Interest:
    """The tree, with the user's stances, and with categories that they chose but never read."""
    root = named_tree(reader.tree.view(now), articles.frequencies)
    for interest in filter(is_category, reader.stances):
        root = _with_category(root, interest)
    return _with_stances(root, reader.stances)


def map_units(reader: UserState, articles: Articles, now: Seconds) -> list[MapUnit]:
    context_map, units = reader.context_map, []
    for unit, factor in enumerate(context_map.factors.at(now).tolist()):
        documents = articles.find(context_map.members[unit]).values()
        name = label([d.title for d in documents if d.is_published(now)], articles.frequencies)
        words = tuple(name.split(", ")) if name else ()
        units.append(MapUnit(*divmod(unit, context_map.config.side), words, factor))
    return units


def named_tree(view: TreeView, frequencies: Frequencies) -> Interest:
    names = _names(view, frequencies)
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


def _names(view: TreeView, frequencies: Frequencies) -> list[str]:
    layout, indices = view.layout, range(len(view.ids))
    # An event is named after all the reads beneath it, and not only its own.
    titles = [[document.title for document in view.documents(index)] for index in indices]
    for index in reversed(indices[1:]):
        titles[layout.parents[index]] += titles[index]

    names: list[str] = []
    used: dict[str, set[str]] = defaultdict(set)
    for index, (name, category) in enumerate(zip(layout.names, layout.categories, strict=True)):
        if layout.layers[index] and not name:
            name = _event_name(titles[index], used[category], frequencies)
            used[category].update(stems(name))
        names.append(name or category_name(category))
    return names


def _event_name(titles: list[str], used: set[str], frequencies: Frequencies) -> str:
    """If its best words already name other events in the category, use different ones."""
    name = label(titles, frequencies)
    if not used.issuperset(stems(name)):
        return name
    rest = [
        " ".join(word if used.isdisjoint(stems(word)) else ";" for word in title.split())
        for title in titles
    ]
    return label(rest, frequencies) or name


def _with_category(node: Interest, path: str) -> Interest:
    if node.id == path:
        return node
    children = list(node.children)
    for place, child in enumerate(children):
        if is_under(path, child.id):
            children[place] = _with_category(child, path)
            break
    else:
        name = path[len(node.id) + bool(node.id) :].partition("/")[0]
        if not name:
            return node
        child = Interest(f"{node.id}/{name}" if node.id else name, category_name(name), 0.0)
        children.append(_with_category(child, path))
    return replace(node, children=tuple(children))


def _with_stances(node: Interest, stances: Mapping[str, Stance]) -> Interest:
    children = tuple(_with_stances(child, stances) for child in node.children)
    return replace(node, stance=stances.get(node.id, Stance.NEUTRAL), children=children)
