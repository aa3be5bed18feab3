"""Following a thread, or having had enough of it. A thread is named by any of its articles."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from mynews.domain.articles import Article
from mynews.domain.events import Action, ActionType, ThreadStance
from mynews.engine.state.following import ThreadChoice
from mynews.service import articles, feedback
from mynews.service.install import Install
from mynews.service.reading import timelines
from mynews.service.reading.timelines import Timeline
from mynews.store import listings, rules


@dataclass(frozen=True, slots=True)
class ChosenThread:
    id: str
    """The article on which the reader took their stance."""
    stance: ThreadStance
    title: str = ""
    timeline: Timeline | None = None
    """None if they can no longer see that article."""


def stances(install: Install, user: str) -> dict[str, ThreadStance]:
    """By thread id."""
    return {thread: choice.stance for thread, choice in _choices(install, user).items()}


def had_enough_of(install: Install, user: str, ids: Collection[str]) -> set[str]:
    """Those of the articles that are in threads which the reader has had enough of."""
    if ThreadStance.ENOUGH not in (chosen := stances(install, user)).values():
        return set()
    with install.database.read() as db:
        threads = listings.threads_of(db, ids)
    return {id for id, thread in threads.items() if chosen.get(thread) == ThreadStance.ENOUGH}


def set_stance(
    install: Install, user: str, id: str, stance: ThreadStance | None, at: datetime
) -> ThreadStance | None:
    """Set the stance on an article's thread, or with None clear it. Returns the earlier one."""
    choices = _choices(install, user)
    # A stance can be changed even after the reader has left the feed of its article.
    earlier = next((choice for choice in choices.values() if id in choice.articles), None)
    if earlier is None:
        earlier = choices.get(articles.article(install, user, id).thread)
    cleared = dict.fromkeys(earlier.articles if earlier else (), "")
    details = cleared | ({id: stance.value} if stance else {})
    feedback.act(install, [Action(user, ActionType.THREAD, a, at, d) for a, d in details.items()])
    return earlier.stance if earlier else None


def listing(install: Install, user: str, at: datetime) -> list[ChosenThread]:
    """The latest choice first."""
    chosen = {choice.articles[-1]: choice.stance for choice in _choices(install, user).values()}
    found = articles.find(install, user, chosen)
    return [
        _described(install, user, found[id], stance, at)
        if id in found
        else ChosenThread(id, stance)
        for id, stance in reversed(chosen.items())
    ]


def _described(
    install: Install, user: str, article: Article, stance: ThreadStance, at: datetime
) -> ChosenThread:
    timeline = timelines.around(install, user, article, at)
    named_by = timeline.biggest.reports[0]
    title = articles.find(install, user, [named_by]).get(named_by, article).title
    return ChosenThread(article.id, stance, title, timeline)


def _choices(install: Install, user: str) -> dict[str, ThreadChoice]:
    # The pages of a reader who has made no choice need not wait for the engine.
    with install.database.read() as db:
        if not rules.ever_chose_thread(db, user):
            return {}
    return install.learner.ask(lambda engine: engine.threads(user))
