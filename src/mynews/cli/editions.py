"""`mynews editions`: an edition for every user."""

from mynews.cli.options import (
    At,
    Json,
    Ranker,
    Scheduler,
    Size,
    Where,
    WhereNot,
    open_install,
    time_or_now,
)
from mynews.cli.output import print_json, print_json_array, progress
from mynews.domain.conditions import parse_conditions
from mynews.domain.queries import Query


def editions(
    at: At = None,
    size: Size = 20,
    ranker: Ranker = "default",
    where: Where = None,
    where_not: WhereNot = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Make every user's edition, and print them as JSON Lines."""
    from mynews.service import batch_editions
    from mynews.service.executors import open_executor
    from mynews.service.records import item_record

    query = Query(
        size,
        ranker,
        where=parse_conditions(where or ()),
        where_not=parse_conditions(where_not or ()),
    )
    with open_install() as install, open_executor(scheduler) as executor, progress() as report:
        made = batch_editions.editions(install, time_or_now(at), query, executor, report)
        records = ({"user": user, "items": list(map(item_record, items))} for user, items in made)
        if json:
            print_json_array(records)
        else:
            for record in records:
                print_json(record)
