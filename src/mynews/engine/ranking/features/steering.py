"""The user's explicit instructions, whose weights are fixed; and position bias."""

import numpy as np

from mynews.domain.categories import is_under
from mynews.domain.interests import Stance
from mynews.engine.documents import Floats
from mynews.engine.interests.nodes import TYPED, is_category
from mynews.engine.interests.view import TreeView
from mynews.engine.ranking.features.feature import Cost, Prior, Theme, feature
from mynews.engine.ranking.features.user import unit
from mynews.engine.ranking.ranker import Candidates, Request


@feature(Cost.CHEAP, Prior(2.0, 0.0), Theme.BOOST)
def boosted(request: Request, candidates: Candidates) -> Floats | None:
    interests = interests_with(request, Stance.BOOSTED)
    return membership(request, interests, candidates).max(axis=0) if interests else None


@feature(Cost.COSTLY, Prior(-6.0, 0.0), Theme.DISLIKE)
def disliked(request: Request, candidates: Candidates) -> Floats | None:
    if not (dislikes := request.reader.history.dislikes):
        return None
    cosines = candidates.dot(np.array([read.analysis.vector for read in dislikes]))
    excess = np.maximum(cosines - request.config.features.unrelated_cosine, 0)
    return np.asarray(np.sqrt(np.vecdot(excess, excess)))


@feature(Cost.COSTLY, Prior(-0.5, 0.3), Theme.SHOWN_BEFORE)
def position(request: Request, candidates: Candidates) -> Floats | None:
    """Known only in training. Learning its weight keeps position bias out of the other weights."""
    if request.impression is None:
        return None
    positions = [request.impression.positions[document.id] for document in candidates.documents]
    return np.asarray(np.log1p(np.maximum(positions, 0)), np.float32)


def interests_with(request: Request, stance: Stance) -> list[str]:
    """Their ids. A typed interest counts as boosted unless the user has said otherwise."""
    stances = request.reader.stances
    ids = [interest for interest, taken in stances.items() if taken == stance]
    if stance == Stance.BOOSTED:
        nodes = request.reader.tree.view(request.now).ids
        ids += [node for node in nodes if node.startswith(TYPED) and node not in stances]
    return ids


def membership(request: Request, interests: list[str], candidates: Candidates) -> Floats:
    """(interests, candidates): from 0 to 1, how far each article belongs to each interest."""
    view, config = request.reader.tree.view(request.now), request.config.features
    codes, paths = candidates.categories
    inside = np.array([[is_under(path, id_) for path in paths] for id_ in interests], np.float32)
    members = inside[:, codes]
    events = [place for place, interest in enumerate(interests) if not is_category(interest)]
    if events and view.vectors.size:
        cosines = candidates.dot(np.array([_direction(view, interests[i]) for i in events])).T
        low, high = config.unrelated_cosine, config.on_subject_cosine
        members[events] = np.clip((cosines - low) / (high - low), 0, 1)
    return members


def _direction(view: TreeView, interest: str) -> Floats:
    """That of a node together with all beneath it; zero if the node no longer exists."""
    branch: set[int] = set()
    for place, (node, parent) in enumerate(zip(view.ids, view.layout.parents, strict=True)):
        if node == interest or parent in branch:
            branch.add(place)
    return unit(view.vectors[sorted(branch)].sum(axis=0))
