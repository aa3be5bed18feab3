"""Commands for a reader: the edition, reads, and the profile that they make."""

from typing import Annotated

import typer

from mynews.cli.options import (
    At,
    Json,
    Paper,
    Ranker,
    Size,
    User,
    Where,
    WhereNot,
    open_install,
    reader,
    time_or_now,
)
from mynews.cli.output import count, print_items, print_json, say
from mynews.domain.conditions import parse_conditions
from mynews.domain.interests import Interest, Stance
from mynews.domain.queries import Query


def edition(
    user: User = None,
    at: At = None,
    size: Size = 20,
    ranker: Ranker = "default",
    paper: Paper = False,
    explore: Annotated[
        int, typer.Option(help="Stories in every twenty that look for new interests, 0 to 5.")
    ] = 1,
    where: Where = None,
    where_not: WhereNot = None,
    json: Json = False,
) -> None:
    """Rank the stories that you most want now."""
    from mynews.papers.rankers import literal_name
    from mynews.service import recommend
    from mynews.service.reading import marking, preferences
    from mynews.service.records import item_record

    preferences.check_explore(explore)
    query = Query(
        size,
        literal_name(ranker) if paper else ranker,
        explore=explore,
        where=parse_conditions(where or ()),
        where_not=parse_conditions(where_not or ()),
    )
    with open_install() as install:
        user, at = reader(install, user), time_or_now(at)
        items = recommend.edition(install, user, at, query)
        has_unread = bool(items) or marking.has_unread(install, user, at)
    if json:
        print_json({"items": [item_record(item) for item in items]})
    elif items:
        print_items(items)
        if len(items) < size:
            say()
            say("There was no more that seemed worth your time.")
    elif has_unread and (where or where_not):
        say("Nothing new that meets those conditions seems worth your time.")
    elif has_unread:
        say("Nothing new seems worth your time. Your unread articles were shown before,")
        say("are held back by your rules and mutes, or are unlikely to interest you.")
    else:
        say("Nothing is unread. Bring in news with `mynews feeds add URL` or `mynews refresh`.")


def read(
    ids: Annotated[list[str], typer.Argument(help="Articles' ids.")],
    user: User = None,
    at: At = None,
    json: Json = False,
) -> None:
    """Record that you read articles."""
    from mynews.service import feedback

    with open_install() as install:
        feedback.react(install, reader(install, user), ids, time_or_now(at))
    if json:
        print_json({"read": ids})
    else:
        say(f"Recorded {count(len(set(ids)), 'read')}.")


def profile(user: User = None, at: At = None, json: Json = False) -> None:
    """Show your interest tree."""
    from mynews.service import recommend
    from mynews.service.records import interest_record

    with open_install() as install:
        root = recommend.profile(install, reader(install, user), time_or_now(at))
    if json:
        print_json(interest_record(root))
    elif root.children:
        _print_interests(root.children)
    else:
        say("No interests yet. They grow from what you read.")


def _print_interests(interests: tuple[Interest, ...], depth: int = 0) -> None:
    for interest in interests:
        stance = "" if interest.stance is Stance.NEUTRAL else f" ({interest.stance})"
        say(f"{interest.energy:6.1f}  {'  ' * depth}{interest.name}{stance}", bold=depth == 0)
        _print_interests(interest.children, depth + 1)
