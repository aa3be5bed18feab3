"""Names for the nodes of an interest tree, as their reader would say them."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from mynews.domain.categories import category_name
from mynews.domain.subjects import SUBJECT_NAMES
from mynews.engine.documents import SUBJECT_TAG, Analysis, Document
from mynews.engine.interests.view import TreeView
from mynews.engine.text.labels import label, shared_name
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.text.tokens import stems

_VAGUE_CATEGORIES = ("general", "other", "")


def node_names(view: TreeView, frequencies: Frequencies, deepest: float = math.inf) -> list[str]:
    """One for each node. No two interests, and no node and its parent, share one."""
    layout, names = view.layout, list(view.layout.names)
    branches = [layout.branch(index) for index in range(len(names))]
    # The strongest interest has the first choice of name.
    order = sorted(
        range(len(names)), key=lambda i: (layout.layers[i], -view.energies[branches[i]].sum())
    )
    for index in order:
        if not layout.layers[index]:
            names[index] = category_name(layout.categories[index])
        elif not names[index] and layout.layers[index] <= deepest:
            taken = [name for name in names if name]
            documents = view.documents(*branches[index])
            is_interest = layout.parents[index] == 0
            name = _name(documents, taken, frequencies, is_interest=is_interest)
            names[index] = _numbered(name, taken)
    return names


def _name(
    documents: Sequence[Document], taken: list[str], frequencies: Frequencies, *, is_interest: bool
) -> str:
    titles = [document.title for document in documents]
    analyses = [document.analysis for document in documents if document.analysis]
    if is_interest:
        for name in filter(None, [shared_name(titles), *_subjects(analyses), _category(analyses)]):
            if name.casefold() not in map(str.casefold, taken):
                return name
    words, used = label(titles, frequencies), set(chain.from_iterable(map(stems, taken)))
    if not used.issuperset(stems(words)):
        return words
    # Its best words already name other nodes, so use those that set it apart.
    rest = [" ".join(w if used.isdisjoint(stems(w)) else ";" for w in t.split()) for t in titles]
    return label(rest, frequencies) or words or "Other articles"


def _numbered(name: str, taken: list[str]) -> str:
    """The name, with a number if it is taken.

    >>> _numbered("Ferry", ["ferry", "Ferry (2)"])
    'Ferry (3)'
    """
    used = set(map(str.casefold, taken))
    choices = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(choice for choice in choices if choice.casefold() not in used)


def _subjects(analyses: Sequence[Analysis]) -> list[str]:
    """The subject that the articles have most of, and the next if it is nearly as strong."""
    if not (tags := [each.subjects for each in analyses if each.subjects["weight"].any()]):
        return []
    every = np.frombuffer(b"".join(each.tobytes() for each in tags), SUBJECT_TAG)
    totals = np.bincount(every["id"], every["weight"] ** 2)
    best = np.argsort(-totals, kind="stable")[:2].tolist()
    return [SUBJECT_NAMES[subject] for subject in best if totals[subject] >= 0.7 * totals.max()]


def _category(analyses: Sequence[Analysis]) -> str:
    """The category of most of the articles, if it says anything."""
    for path, most in Counter(each.category for each in analyses).most_common(1):
        if 2 * most > len(analyses) and path.rpartition("/")[2] not in _VAGUE_CATEGORIES:
            return category_name(path)
    return ""
