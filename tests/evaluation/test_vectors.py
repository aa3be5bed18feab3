import numpy as np
import pytest

from mynews.errors import StoreError
from mynews.evaluation.vectors import CachedEncoder


class Counting:
    dimensions = 2

    def __init__(self, name):
        self.name, self.asked = name, []

    def knows(self, text):
        return True

    def encode(self, texts):
        self.asked += texts
        return np.array([[len(self.name), len(text)] for text in texts], np.float32)


def test_a_text_is_encoded_once_for_each_encoder(tmp_path):
    path, one, other = tmp_path / "cache", Counting("one"), Counting("other")
    CachedEncoder(one, path).encode(["a", "bb"])

    assert CachedEncoder(one, path).encode(["ccc", "a"]).tolist() == [[3, 3], [3, 1]]
    assert CachedEncoder(other, path).encode(["a"]).tolist() == [[5, 1]]
    assert one.asked == ["a", "bb", "ccc"]


def test_a_damaged_cache_is_named(tmp_path):
    (path := tmp_path / "cache").write_text("not a database" * 99)
    with pytest.raises(StoreError, match="safe to delete"):
        CachedEncoder(Counting("one"), path).encode(["a"])
