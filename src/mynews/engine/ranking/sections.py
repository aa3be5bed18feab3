"""Groups an edition's stories under headings, in reading order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mynews.domain.categories import category_name, section_of
from mynews.domain.subjects import SUBJECT_NAMES, SUBJECTS
from mynews.engine.documents import Mask
from mynews.engine.ranking import interests
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.topics import typed_topics

EDITORS_PICKS, TOP_STORIES, FOLLOWING = "Editors' picks", "Top stories", "Following"
MORE, DIFFERENT = "More for you", "Something different"


def subject_sections(request: Request, stories: Candidates) -> list[str]:
    """The interest that each story is on, or its category for a user with none; else `MORE`."""
    if not (held := interests.user_interests(request)):
        paths = (section_of(d.analysis.category) if d.analysis else "" for d in stories.documents)
        return [category_name(path) if path else MORE for path in paths]
    names = interests.interest_names(request)
    nearest = interests.nearest_interests(request, stories)
    fits = {place: _fits(request, stories, place) for place in set(nearest.tolist()) - {-1}}
    return [
        names[held.nodes[place]] if place >= 0 and fits[place][story] else MORE
        for story, place in enumerate(nearest.tolist())
    ]


def _fits(request: Request, stories: Candidates, place: int) -> Mask:
    """Whether an interest's name is true of each story. Its reads may have drifted from that."""
    held, view = interests.user_interests(request), request.reader.tree.view(request.now)
    assert held is not None
    node, config, index = held.nodes[place], request.config.sections, request.index
    name = interests.interest_names(request)[node]
    if (typed := typed_topics(request).get(view.layout.names[node])) is not None:
        return interests.cosines(request, stories, typed[None])[:, 0] >= config.typed_cosine
    if sum(len(view.reads[each]) for each in view.layout.branch(node)) < config.reads:
        return np.zeros(len(stories), np.bool_)
    if name in SUBJECTS and request.articles.mean_subjects.any():
        has_it = index.subjects[stories.rows] == SUBJECT_NAMES.index(name)
        weights = np.vecdot(has_it, index.subject_weights[stories.rows])
        return np.asarray(weights >= config.subject_weight)
    return interests.interest_cosines(request, stories)[:, place] >= config.cosine


def reading_order(sections: Sequence[str]) -> list[tuple[int, str]]:
    """Each story's place and final section. A subject with only one story joins `MORE`.

    >>> reading_order(["Chess", "Bees", TOP_STORIES, "Chess"])
    [(2, 'Top stories'), (0, 'Chess'), (3, 'Chess'), (1, 'More for you')]
    """
    first, last = [EDITORS_PICKS, TOP_STORIES, FOLLOWING], [MORE, DIFFERENT]
    counts = Counter(sections)
    final = [each if counts[each] > 1 or each in first + last else MORE for each in sections]
    order = [*first, *(each for each in counts if each not in first + last), *last]
    return sorted(enumerate(final), key=lambda pair: order.index(pair[1]))
