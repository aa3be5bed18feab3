"""`mynews editions`: an edition for every user."""

from mynews.cli.options import At, Json, Ranker, Scheduler, Size, clock, open_install
from mynews.cli.output import print_json, print_json_array, progress
from mynews.domain.queries import Query


def editions(
    at: At = None,
    size: Size = 20,
    ranker: Ranker = "default",
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Make every user's edition, and print them as JSON Lines."""
    from mynews.service import newsletter
    from mynews.service.records import item_record
    from mynews.service.workers import workers

    with open_install() as install, workers(scheduler) as executor, progress() as report:
        query = Query(size=size, ranker=ranker)
        made = newsletter.editions(install, clock(at), query, executor, report)
        records = ({"user": user, "items": list(map(item_record, items))} for user, items in made)
        if json:
            print_json_array(records)
        else:
            for record in records:
                print_json(record)
