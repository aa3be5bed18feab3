"""What the reader has asked for in so many words: more of this, and less of that."""

import numpy as np

from mynews.domain.interests import Stance
from mynews.engine.documents import Floats
from mynews.engine.interests.tree import TreeView
from mynews.engine.memory.reader import is_under
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.signals.catalogue import Values
from mynews.engine.ranking.signals.taste import unit

UNRELATED = 0.2
"""Articles on different subjects have cosines up to about this."""
ON_SUBJECT = 0.45
"""At this cosine an article is wholly about an interest."""
DESCRIBED = "//"
"""How the id of an interest that the reader typed begins."""


def interests_with(request: Request, stance: Stance) -> list[str]:
    stances = request.reader.stances
    ids = [interest for interest, taken in stances.items() if taken == stance]
    if stance == Stance.BOOSTED:
        nodes = request.reader.tree.view(request.now).ids
        ids += [node for node in nodes if node.startswith(DESCRIBED) and node not in stances]
    return ids


def membership(request: Request, interests: list[str], candidates: Candidates) -> Floats:
    """(interests, candidates): from 0 to 1, how far each article belongs to each interest."""
    view = request.reader.tree.view(request.now)
    codes, paths = candidates.categories
    events = [place for place, interest in enumerate(interests) if "//" in interest]
    inside = np.array([[is_under(path, id_) for path in paths] for id_ in interests], np.float32)
    members = inside[:, codes]
    if events and view.vectors.size:
        vectors = np.array([_direction(view, interests[place]) for place in events])
        near = _closeness(candidates.dot(vectors).T) / (ON_SUBJECT - UNRELATED)
        members[events] = np.minimum(near, 1)
    return members


def _closeness(cosines: Floats) -> Floats:
    return np.asarray(np.maximum(cosines - UNRELATED, 0))


def _direction(view: TreeView, interest: str) -> Floats:
    """That of a node together with all beneath it; zero if it has gone."""
    family: set[int] = set()
    for place, (node, parent) in enumerate(zip(view.ids, view.layout.parents, strict=True)):
        if node == interest or parent in family:
            family.add(place)
    return unit(view.vectors[sorted(family)].sum(axis=0))


def wanted(request: Request, candidates: Candidates) -> Values:
    interests = interests_with(request, Stance.BOOSTED)
    return {"wanted": membership(request, interests, candidates).max(axis=0)} if interests else {}


def disliked(request: Request, candidates: Candidates) -> Values:
    dislikes = request.reader.history.dislikes
    if not dislikes:
        return {}
    near = _closeness(candidates.dot(np.array([read.analysis.vector for read in dislikes])))
    return {"disliked": np.sqrt(np.vecdot(near, near))}
