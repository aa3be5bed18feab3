"""A user's interests as one request sees them, and how far each article belongs to each."""

from dataclasses import dataclass

import numpy as np

from mynews.domain.categories import category_name, is_under
from mynews.domain.interests import Stance
from mynews.engine.documents import Floats, Rows
from mynews.engine.interests.names import node_names
from mynews.engine.interests.nodes import TYPED, is_category
from mynews.engine.interests.view import TreeView
from mynews.engine.ranking.ranker import Candidates, Request, per_candidate, per_request
from mynews.engine.ranking.topics import (
    candidate_topics,
    products,
    typed_topics,
    unit,
)
from mynews.engine.ranking.user_model import user_model


@dataclass(frozen=True, slots=True, eq=False)
class Interests:
    """Parallel arrays for the tree's top level, without any that rests on one offered read."""

    nodes: list[int]
    """Their places in the tree's view."""
    topics: Floats
    energies: Floats
    uptakes: Floats
    """The share of each one's latest stories that the user opened. It shows a loss of interest."""


@per_request
def user_interests(request: Request) -> Interests | None:
    if not request.index.vectors.dimensions:
        return None
    view, stances = request.reader.tree.view(request.now), request.reader.stances
    key = view, user_model(request), *stances.items()
    return request.index.cached(key, lambda: _interests(request, view))


def _interests(request: Request, view: TreeView) -> Interests | None:
    stances, branches = request.reader.stances, []
    sought = {read.document for read in request.reader.history.reads if read.sought}
    for branch in view.layout.top_branches():
        reads = [read for each in branch for read in view.reads[each]]
        is_sure = view.layout.names[branch[0]] or len(reads) > 1
        is_kept = is_sure or (reads and reads[0].document in sought)
        if is_kept and stances.get(view.ids[branch[0]]) != Stance.MUTED:
            branches.append(branch)
    if not branches:
        return None
    shares = _shares(view, branches)
    topics = _topics(request, view, branches, shares)
    nodes = [branch[0] for branch in branches]
    return Interests(nodes, topics, shares.sum(axis=1), _uptakes(request, topics))


def _uptakes(request: Request, topics: Floats) -> Floats:
    config, model = request.config.interests, user_model(request)
    if model is None:
        return np.full(len(topics), config.uptake_prior, np.float32)
    near = model.topics @ topics.T / _topic_length(request)
    is_own = (near == near.max(axis=1, keepdims=True)) & (near >= config.unrelated_cosine)
    weights = is_own * np.exp2(-is_own[::-1].cumsum(axis=0)[::-1] / config.uptake_half_life)
    opened = np.minimum(model.examples.targets, 1) @ weights
    smoothed = opened + config.uptake_smoothing * config.uptake_prior
    return np.asarray(smoothed / (weights.sum(axis=0) + config.uptake_smoothing), np.float32)


@per_candidate
def interest_cosines(request: Request, candidates: Candidates) -> Floats:
    """(candidates, interests)."""
    interests = user_interests(request)
    assert interests is not None
    return cosines(request, candidates, interests.topics)


def nearest_interests(request: Request, candidates: Candidates) -> Rows:
    """Each candidate's place among `user_interests`, or -1 if it is near none."""
    if user_interests(request) is None:
        return np.full(len(candidates), -1)
    near = interest_cosines(request, candidates)
    is_near = near.max(axis=1) >= request.config.interests.unrelated_cosine
    return np.where(is_near, near.argmax(axis=1), -1)


def interest_names(request: Request) -> list[str]:
    """By node, with "" for those beneath the top level."""
    view, frequencies = request.reader.tree.view(request.now), request.articles.frequencies
    return request.index.cached(view, lambda: node_names(view, frequencies, deepest=1))


@per_request
def interest_name(request: Request, interest: str) -> str:
    """That of a category, or of a node of the tree."""
    if is_category(interest):
        return category_name(interest)
    view = request.reader.tree.view(request.now)
    return node_names(view, request.articles.frequencies)[view.layout.index[interest]]


def boosted(request: Request) -> list[str]:
    """The ids of the boosted interests, least specific first."""
    return [interest for interest, stance in stances(request) if stance == Stance.BOOSTED]


@per_request
def stances(request: Request) -> list[tuple[str, Stance]]:
    """The user's boosts and mutes, least specific first: categories by depth, then nodes."""
    layout = request.reader.tree.view(request.now).layout

    def specificity(interest: str) -> tuple[int, int]:
        if is_category(interest):
            return 0, interest.count("/")
        return 1, layout.layers[layout.index[interest]]

    known = [id_ for id_ in request.reader.stances if is_category(id_) or id_ in layout.index]
    return [(id_, request.reader.stances[id_]) for id_ in sorted(known, key=specificity)]


@per_candidate
def membership(request: Request, candidates: Candidates, interest: str) -> Floats:
    """From 0 to 1, how far each article belongs to a category or to a node of the tree."""
    if is_category(interest):
        codes, paths = candidates.categories
        return np.array([is_under(path, interest) for path in paths], np.float32)[codes]
    view, config = request.reader.tree.view(request.now), request.config.interests
    if not request.index.vectors.dimensions:
        return np.zeros(len(candidates), np.float32)
    branches = [view.layout.branch(view.layout.index[interest])]
    topics = _topics(request, view, branches, _shares(view, branches))
    low, high = config.unrelated_cosine, config.on_subject_cosine
    if view.layout.layers[view.layout.index[interest]] > 1:
        low, high = low + config.event_margin, high + config.event_margin
    near = products(request, candidates, topics)[:, 0] / _topic_length(request)
    return np.asarray(np.clip((near - low) / (high - low), 0, 1))


def muted(request: Request, candidates: Candidates) -> np.typing.NDArray[np.bool_]:
    """Where a mute is the most specific stance that applies. A typed interest counts as a boost."""
    ordered, least = stances(request), request.config.interests.stance_membership
    found = np.zeros(len(candidates), np.bool_)
    if not any(stance == Stance.MUTED for _, stance in ordered):
        return found
    nodes = request.reader.tree.view(request.now).ids
    typed = [n for n in nodes if n.startswith(TYPED) and n not in request.reader.stances]
    categories = sum(is_category(interest) for interest, _ in ordered)
    ordered = [*ordered[:categories], *((n, Stance.BOOSTED) for n in typed), *ordered[categories:]]
    for interest, stance in ordered:
        if found.any() or stance == Stance.MUTED:
            found[membership(request, candidates, interest) >= least] = stance == Stance.MUTED
    return found


def cosines(request: Request, candidates: Candidates, topics: Floats) -> Floats:
    return np.asarray(candidate_topics(request, candidates) @ topics.T / _topic_length(request))


@per_request
def _topic_length(request: Request) -> float:
    """The usual length of an article's topic vector."""
    has_subjects = request.articles.mean_subjects.any()
    return float(np.hypot(1, request.config.model.subject_scale * has_subjects))


def _shares(view: TreeView, branches: list[list[int]]) -> Floats:
    """(branches, nodes): the energies of each branch's own nodes."""
    rows = [row for row, branch in enumerate(branches) for _ in branch]
    nodes = np.array([node for branch in branches for node in branch])
    shares = np.zeros((len(branches), len(view.ids)), np.float32)
    shares[rows, nodes] = view.energies[nodes] + 1e-9
    return shares


def _topics(request: Request, view: TreeView, branches: list[list[int]], shares: Floats) -> Floats:
    """Each branch's direction from the mean article. A typed interest stays near its own words."""
    config, means = request.config.interests, unit(shares @ view.vectors)
    # The tree's vectors are not centred. Remove the mean article's direction from them.
    common = unit(np.concatenate([request.articles.mean, request.articles.mean_subjects]))
    likeness: Floats = means @ common
    topics = unit(means - np.float32(config.centring) * likeness[:, None] * common)
    typed = typed_topics(request)
    for place, branch in enumerate(branches if typed else ()):
        if (own := typed.get(view.layout.names[branch[0]])) is not None:
            topics[place] = unit(topics[place] + np.float32(config.typed_anchor) * own)
    return topics
