"""A reader's profile, as they are shown it."""

from collections.abc import Mapping
from dataclasses import replace

from mynews.domain.interests import Interest, MapUnit, Stance
from mynews.engine.interests.tree.outline import category_name
from mynews.engine.memory.reader import is_under
from mynews.engine.ranking.ranker import Request
from mynews.engine.text.labels import label


def interests(request: Request) -> Interest:
    """The tree, with the reader's stances, and with categories that they chose but never read."""
    root = request.reader.tree.outline(request.now, request.articles.frequencies)
    for interest in request.reader.stances:
        if "//" not in interest:
            root = _with_category(root, interest)
    return _with_stances(root, request.reader.stances)


def map_units(request: Request) -> list[MapUnit]:
    def name(ids: list[str]) -> list[str]:
        documents = request.articles.find(ids).values()
        titles = [document.title for document in documents if document.is_out(request.now)]
        words = label(titles, request.articles.frequencies) if titles else ""
        return words.split(", ") if words else []

    return request.reader.context.outline(request.now, name)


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
