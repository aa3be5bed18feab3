"""Groups an edition's stories under headings, in reading order."""

import math
from collections import Counter
from collections.abc import Sequence

from mynews.domain.categories import category_name, section_of
from mynews.engine.ranking import interests
from mynews.engine.ranking.ranker import Candidates, Request

TOP_STORIES, FOLLOWING = "Top stories", "Following"
MORE, DIFFERENT = "More for you", "Something different"


def subject_sections(request: Request, stories: Candidates) -> list[str]:
    """The interest that each story is on, or its category for a user with none; else `MORE`."""
    if not (held := interests.user_interests(request)):
        paths = (section_of(d.analysis.category) if d.analysis else "" for d in stories.documents)
        return [category_name(path) if path else MORE for path in paths]
    names, least = interests.interest_names(request), _least_cosines(request, held.nodes)
    cosines = interests.interest_cosines(request, stories)
    nearest = zip(cosines.argmax(axis=1).tolist(), cosines.max(axis=1).tolist(), strict=True)
    return [names[held.nodes[i]] if cosine >= least[i] else MORE for i, cosine in nearest]


def _least_cosines(request: Request, nodes: list[int]) -> list[float]:
    config, view = request.config.interests, request.reader.tree.view(request.now)

    def least(node: int) -> float:
        if view.layout.names[node]:
            return config.typed_section_cosine
        reads = sum(len(view.reads[each]) for each in view.layout.branch(node))
        return config.section_cosine if reads >= config.section_reads else math.inf

    return list(map(least, nodes))


def reading_order(sections: Sequence[str]) -> list[tuple[int, str]]:
    """Each story's place and final section. A subject with only one story joins `MORE`.

    >>> reading_order(["Chess", "Bees", TOP_STORIES, "Chess"])
    [(2, 'Top stories'), (0, 'Chess'), (3, 'Chess'), (1, 'More for you')]
    """
    first, last, counts = [TOP_STORIES, FOLLOWING], [MORE, DIFFERENT], Counter(sections)
    final = [each if counts[each] > 1 or each in first + last else MORE for each in sections]
    order = [*first, *(each for each in counts if each not in first + last), *last]
    return sorted(enumerate(final), key=lambda pair: order.index(pair[1]))
