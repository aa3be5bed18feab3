"""The questions that a log can put to a ranker."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mynews.domain.events import Event, EventType
from mynews.domain.times import Seconds


@dataclass(frozen=True, slots=True)
class Trial:
    user: str
    at: Seconds
    candidates: tuple[str, ...] | None
    """None stands for every article that is out by then and that the user has not read."""
    wanted: frozenset[str]


def is_read(event: Event) -> bool:
    """Marking everything as read is no sign of interest."""
    return event.type is EventType.READ and event.weight > 0


def shown_lists(events: Sequence[Event]) -> dict[int, Trial]:
    """A trial for each list that was partly read, keyed by the place of its first event.

    A list is the impressions of one `request_id`, or else of one user at one moment. A read without
    a `request_id` belongs to the list that last showed the article to that user.
    """
    members: dict[tuple[str, object], list[int]] = defaultdict(list)
    last_shown: dict[tuple[str, str], object] = {}
    for place, event in enumerate(events):
        user, article = event.user, event.article
        if event.type is EventType.SHOWN:
            key = last_shown[user, article] = event.request_id or event.at
            members[user, key].append(place)
        elif is_read(event):
            members[user, event.request_id or last_shown.get((user, article))].append(place)

    trials = {}
    for (user, _), places in members.items():
        shown = {events[p].article for p in places if events[p].type is EventType.SHOWN}
        wanted = shown & {events[p].article for p in places if events[p].type is EventType.READ}
        if wanted and wanted != shown:
            at = events[places[0]].at.timestamp()
            # Sorted, since a log may well list what was clicked first.
            trials[places[0]] = Trial(user, at, tuple(sorted(shown)), frozenset(wanted))
    return trials


def next_reads(events: Sequence[Event], with_history: Collection[str]) -> dict[int, Trial]:
    """A trial for each read by a user with an earlier one, keyed by its place."""
    known, trials = set(with_history), {}
    for place, event in enumerate(events):
        if is_read(event):
            if event.user in known:
                wanted = frozenset([event.article])
                trials[place] = Trial(event.user, event.at.timestamp(), None, wanted)
            known.add(event.user)
    return trials


def without_repeat_reads(events: Sequence[Event], histories: dict[str, list[str]]) -> list[Event]:
    seen = {(user, article) for user, history in histories.items() for article in history}
    kept = []
    for event in events:
        if event.type is EventType.READ:
            if (event.user, event.article) in seen:
                continue
            seen.add((event.user, event.article))
        kept.append(event)
    return kept
