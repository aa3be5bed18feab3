import random

import pytest

from mynews.domain.conditions import parse_conditions
from mynews.engine.ranking.query_filters import page_key
from tests.support.documents import about, document
from tests.support.engines import Install

VALUES = {
    "yes": True,
    "one": 1,
    "float": 1.0,
    "digit": "1",
    "word": "true",
    "list": [0, "a:b", [1]],
    "object": {"1": 1},
    "null": None,
    "empty": "",
}


def matching(install, **query):
    conditions = {name: parse_conditions(given) for name, given in query.items()}
    return set(install.ids(size=1000, variety=False, ranker="newest", **conditions))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("true", {"yes", "word"}),
        ("1", {"one", "float", "digit"}),
        ("1.0", {"one", "float"}),
        ("0", {"list"}),
        ("false", set()),
        ("a:b", {"list"}),
        ("", {"empty"}),
        ("1e999", set()),
    ],
)
def test_a_value_matches_text_and_its_json_value(value, expected):
    install = Install(document(id, "chess", extra={"k": each}) for id, each in VALUES.items())
    assert matching(install, where=f"k:{value}") == expected
    assert matching(install, where_not=f"k:{value}") == VALUES.keys() - expected


def test_the_index_agrees_with_a_scan_through_edits_removals_and_eviction():
    rng, install, tags = random.Random(0), Install(fewest_live=30), {}
    for step in range(400):
        id = str(rng.randrange(150))
        if id in tags and rng.random() < 0.1:
            install.remove(id)
            del tags[id]
        else:
            tags[id] = rng.sample(range(5), rng.randrange(3))
            install.add(document(id, "chess", hours_old=int(id) * 10, extra={"tags": tags[id]}))
        if step % 3 == 0:
            tag = rng.randrange(5)
            assert matching(install, where={"tags": tag}) == {i for i in tags if tag in tags[i]}
    assert install.engine.live < len(tags)


def test_paging_through_thousands_repeats_and_loses_nothing():
    install, seen = Install(about("chess", 2000)), []
    while page := install.ids(size=250, repeats=True, earlier=tuple(map(page_key, seen))):
        seen += page
    assert len(seen) == len(set(seen)) == 2000
