from dataclasses import replace

import numpy as np

from mynews.engine.state.index import LiveIndex
from tests.support.documents import document


def in_story(report, story):
    return replace(report, analysis=replace(report.analysis, story=story))


def test_a_merged_storys_old_id_finds_it_even_after_eviction_and_a_checkpoint():
    shown, later = (document(id, "chess", story="first") for id in ("shown", "later"))
    index = LiveIndex()
    for report in (shown, later, document("other", "chess")):
        index.put(report)
    for story in ("second", "third"):
        for report in (shown, later):
            index.regroup(in_story(report, story))
    index.keep(np.array([1, 2]))
    loaded = LiveIndex()
    loaded.load(index.state(), index.documents)
    for each in (index, loaded):
        assert each.stories.codes_of(["first"]).tolist() == [each.stories.codes[0]]

    index.keep(np.array([1]))
    assert index.stories.codes_of(["first"]).tolist() == [-1]
    assert not index.stories.successors
