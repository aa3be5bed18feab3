"""The paper's protocol: each day, each test user ranks 50 articles that include their reads."""

import random
from collections import defaultdict
from dataclasses import replace

from mynews.domain.events import Event, EventType
from mynews.domain.times import DAY, Seconds
from mynews.evaluation.timeline import Step, Timeline
from mynews.evaluation.trials import Trial, is_read

CANDIDATES = 50
REGULAR_DAYS = 8
"""The paper tests on users who read on more days than this."""
FEWEST_USERS = 50
MOST_USERS = 1500


def day_of(at: Seconds) -> int:
    return int(at // DAY)


def halfway(timeline: Timeline) -> Seconds:
    """The later half of the days are for testing, and the earlier half for choosing settings."""
    first, last = day_of(timeline.steps[0].at), day_of(timeline.steps[-1].at)
    return (last + 1 - (last + 1 - first) // 2) * DAY


def daily_lists(timeline: Timeline) -> Timeline:
    """The timeline with one trial for each test user and day, at their last event of that day.

    Their own events of the day are held back until then. So a ranker knows their earlier days,
    and what others have read so far, but nothing that is still to come.
    """
    users = _test_users(timeline)
    last = {(e.user, day_of(step.at)): step for step in timeline.steps for e in step.events[:1]}
    held: dict[str, list[Event]] = defaultdict(list)
    known: dict[str, set[str]] = defaultdict(set)
    published: dict[str, Seconds] = {}
    mentioned: dict[str, Seconds] = {}
    steps = []
    for step in timeline.steps:
        user = step.events[0].user
        published.update((document.id, document.time) for document in step.documents)
        mentioned.update((event.article, step.at) for event in step.events)
        known[user].update(step.histories.get(user, ()))
        if user not in users:
            steps.append(replace(step, trial=None))
            continue
        held[user] += step.events
        if step is not last[user, day_of(step.at)]:
            steps.append(replace(step, trial=None, events=[]))
            continue
        events = held.pop(user)
        mentioned = {article: at for article, at in mentioned.items() if at > step.at - DAY}
        offered = [a for a in mentioned if published.get(a, float("inf")) <= step.at]
        trial = _trial(step, events, [a for a in offered if a not in known[user]])
        steps.append(replace(step, trial=trial if known[user] else None, events=events))
        known[user].update(event.article for event in events if is_read(event))
    return Timeline(timeline.name, steps, shown=True)


def _test_users(timeline: Timeline) -> set[str]:
    """The regulars. Where there are too few, anyone with as many reads as a regular must have."""
    days: dict[str, set[int]] = defaultdict(set)
    reads: dict[str, int] = defaultdict(int)
    for step in timeline.steps:
        for user, history in step.histories.items():
            reads[user] += len(history)
        for event in filter(is_read, step.events):
            days[event.user].add(day_of(step.at))
            reads[event.user] += 1
    users = [user for user in days if len(days[user]) > REGULAR_DAYS]
    if len(users) < FEWEST_USERS:
        users = [user for user in days if reads[user] > REGULAR_DAYS]
    return set(random.Random(0).sample(users, min(len(users), MOST_USERS)))


def _trial(step: Step, events: list[Event], offered: list[str]) -> Trial | None:
    """The day's reads, then what was shown and passed over, then others of the last 24 hours."""
    user = events[0].user
    read = {event.article for event in events if is_read(event)}
    shown = {event.article for event in events if event.type is EventType.SHOWN}
    random.Random(f"{user} {step.at}").shuffle(offered)
    wanted = [article for article in offered if article in read][: CANDIDATES // 2]
    others = sorted((a for a in offered if a not in read), key=lambda a: a not in shown)
    candidates = tuple(sorted((wanted + others)[:CANDIDATES]))
    return Trial(user, step.at, candidates, frozenset(wanted)) if wanted and others else None
