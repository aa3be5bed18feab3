"""An invented click log, laid out as MIND and EB-NeRD are published."""

from collections import defaultdict
from datetime import timedelta

import pyarrow as pa
from pyarrow import parquet

from mynews.domain.events import EventType
from mynews.evaluation.splits import ShownList
from tests.support.click_logs import START, click_log

TRAIN, DEV, TEST = (1, 2), (3,), (4,)
"""The days of each split. Day 0 gives the histories."""
LOG = click_log(days=5)
NUMBERS = {article.id: 9_000_000 + place for place, article in enumerate(LOG.articles)}


def lists_of(days):
    """Those of the days, numbered from 1 and, as published, not in time order."""
    requests = defaultdict(list)
    for event in LOG.events:
        if (event.at - START).days in days:
            requests[event.request_id].append(event)
    return [
        ShownList(
            str(number),
            events[0].user,
            events[0].at,
            tuple(sorted(e.article for e in events if e.type is EventType.SHOWN))[::-1],
            tuple(e.article for e in events if e.type is EventType.READ),
        )
        for number, events in enumerate(requests.values(), start=1)
    ]


def write_mind(folder, days, labelled=True):
    histories, rows = {each.user: each.clicked for each in lists_of([0])}, []
    for id_, user, at, shown, clicked in lists_of(days):
        time = f"{at.month}/{at.day}/{at.year} {int(f'{at:%I}')}:{at:%M:%S %p}"
        entries = [f"{a}-{int(a in clicked)}" if labelled else a for a in shown]
        rows.append([id_, user, time, " ".join(histories[user]), " ".join(entries)])
    news = [[a.id, *a.category.split("/"), a.title, "", "", "[]", "[]"] for a in LOG.articles]
    folder.mkdir(parents=True)
    for name, table in [("behaviors", rows), ("news", news)]:
        (folder / f"{name}.tsv").write_text("".join("\t".join(row) + "\n" for row in table))
    (folder / "entity_embedding.vec").write_text("Q41\t-0.06\t0.04\n")
    return folder


def write_ebnerd(folder, splits):
    """`splits` gives the days of each, by name. The one called "test" has no clicks."""
    times, ids = pa.timestamp("us"), pa.large_list(pa.int32())
    folder.mkdir(parents=True)
    articles = {
        "article_id": pa.array(NUMBERS.values(), pa.int32()),
        "title": [a.title for a in LOG.articles],
        "subtitle": [""] * len(NUMBERS),
        "published_time": pa.array([a.published for a in LOG.articles], times),
        "category": pa.array([142] * len(NUMBERS), pa.int16()),
        "category_str": [a.category.partition("/")[0] for a in LOG.articles],
        "subcategory": [[len(a.category), 1] for a in LOG.articles],
        "total_pageviews": [5] * len(NUMBERS),
    }
    parquet.write_table(pa.table(articles), folder / "articles.parquet")
    for name, days in splits.items():
        lists, earlier = lists_of(days), defaultdict(list)
        for each in lists_of(range(days[0])):
            earlier[each.user] += [(a, each.at + timedelta(seconds=9)) for a in each.clicked]
        behaviours = {
            "impression_id": pa.array([int(each.id) for each in lists], pa.uint32()),
            "article_id": pa.nulls(len(lists), pa.int32()),
            "impression_time": pa.array([each.at for each in lists], times),
            "article_ids_inview": pa.array([_numbers(each.articles) for each in lists], ids),
            "article_ids_clicked": pa.array([_numbers(each.clicked) for each in lists], ids),
            "user_id": pa.array([int(each.user[1:]) for each in lists], pa.uint32()),
        }
        if name == "test":
            del behaviours["article_ids_clicked"], behaviours["article_id"]
            # Lists for the measures beyond accuracy all have the id 0.
            behaviours["impression_id"] = [*range(1, len(lists) - 1), 0, 0]
        history = {
            "user_id": pa.array([int(user[1:]) for user in earlier], pa.uint32()),
            "impression_time_fixed": pa.array(
                [[at for _, at in reads] for reads in earlier.values()], pa.large_list(times)
            ),
            "article_id_fixed": pa.array(
                [_numbers(a for a, _ in reads) for reads in earlier.values()], ids
            ),
        }
        (folder / name).mkdir()
        parquet.write_table(pa.table(behaviours), folder / name / "behaviors.parquet")
        parquet.write_table(pa.table(history), folder / name / "history.parquet")
    return folder


def _numbers(articles):
    return [NUMBERS[article] for article in articles]
