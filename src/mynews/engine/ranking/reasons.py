"""One sentence for each pick, from whatever added most to its score.

A theme speaks only if its sentence is true of the article. Otherwise the next largest does.
Freshness speaks last, since nearly every pick is fresh and it sets none of them apart.
"""

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.ranking.sentences import Sentences
from mynews.engine.ranking.signals.catalogue import SIGNALS, Theme

THEMES = list(Theme)
_IN_THEME = np.array([[s.theme == theme for s in SIGNALS] for theme in THEMES], np.float32)

TELLING = 0.1
"""The least contribution, in log odds, that counts as a reason."""

DRAWBACKS = {
    Theme.SUBJECT: "it is further from what you have been reading",
    Theme.CATEGORY: "you read less in its category",
    Theme.SOURCE: "you read less from its source",
    Theme.FRESHNESS: "it is older than the stories that were chosen",
    Theme.COVERAGE: "fewer sources carry the story",
    Theme.RARITY: "its source posts a great deal",
    Theme.POPULARITY: "it is less widely read",
    Theme.CO_READING: "it is less often read together with your reads",
    Theme.REQUEST: "it is not among the interests that you asked for",
    Theme.DISLIKE: "it is like something that you asked to see less of",
    Theme.FAMILIARITY: "you have been shown it before",
}


def give_reasons(sentences: Sentences, contributions: Floats, exploring: list[bool]) -> list[str]:
    """`contributions` is (signals, picks): what each added, beyond its usual share."""
    personal = {Theme.SUBJECT: sentences.subject, Theme.REQUEST: sentences.asked_for}
    general = {
        Theme.CATEGORY: sentences.category,
        Theme.SOURCE: sentences.source,
        Theme.COVERAGE: sentences.coverage,
        Theme.RARITY: sentences.rarity,
        Theme.POPULARITY: sentences.popularity,
        Theme.CO_READING: sentences.co_reading,
    }
    anyone = list(map((personal | general).get, THEMES))
    personal_only = list(map(personal.get, THEMES))
    by_theme = (_IN_THEME @ contributions).T
    orders: list[list[int]] = np.argsort(-by_theme, axis=1, kind="stable").tolist()
    telling = (by_theme > TELLING).sum(axis=1).tolist()

    def reason(pick: int) -> str:
        novelty = sentences.novelty(pick) if exploring[pick] else None
        speakers = personal_only if novelty else anyone
        for theme in orders[pick][: telling[pick]]:
            if (speak := speakers[theme]) and (sentence := speak(pick)):
                return sentence
        return novelty or sentences.coverage(pick) or sentences.news(pick)

    return list(map(reason, range(len(exploring))))


def drawback(contributions: Floats) -> str:
    """The theme that took most from one article's score."""
    by_theme = _IN_THEME @ contributions
    return DRAWBACKS[THEMES[int(by_theme.argmin())]] if by_theme.min() < 0 else ""
