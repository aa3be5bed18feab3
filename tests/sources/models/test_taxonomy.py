import numpy as np
import pytest

from mynews.errors import InputError
from mynews.sources.models.taxonomy import load_taxonomy

OWN = """
fallback = "misc"
[games]
sections = ["échecs"]
[games.chess]
words = ["gambit", "rook"]
examples = ["Grandmaster wins"]
[garden]
"""


def load(tmp_path, content):
    path = tmp_path / "taxonomy.toml"
    path.write_bytes(content)
    return load_taxonomy(path)


def test_ours_has_the_public_top_levels_and_examples_for_every_leaf():
    leaves = load_taxonomy().leaves()
    assert " ".join(dict.fromkeys(leaf.top for leaf in leaves)) == (
        "world politics business technology science health sport entertainment lifestyle society"
    )
    assert all(len(leaf.examples) >= 4 and leaf.path != leaf.top for leaf in leaves)


@pytest.mark.parametrize(
    "content", [OWN.encode(), OWN.encode("utf-8-sig"), OWN.replace("\n", "\r\n").encode()]
)
def test_a_users_file_is_read_however_it_was_saved(tmp_path, content):
    taxonomy = load(tmp_path, content)
    assert taxonomy.fallback == "misc"
    assert taxonomy.categories[0].sections == ("échecs",)
    leaves = [(leaf.path, leaf.words) for leaf in taxonomy.leaves()]
    assert leaves == [("games/chess", "gambit rook"), ("garden", "")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no categories"),
        (b"[a]\nexamples = [oops]", "line 2"),
        (b'[a]\nexample = ["x"]', r"\[a\].*unknown field `example`"),
        (b'[a.b]\nexamples = "x"', r"\[a.b\].*Expected `array`"),
        (b'a = ["x"]', "must be a table"),
        (b"[a.b.c]", "two levels"),
        (b'["a/b"]', "no slash"),
        (b"fallback = 3\n[a]", "fallback"),
        (OWN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"taxonomy.toml: .*{cause}"):
        load(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.toml"):
        load_taxonomy(tmp_path / "absent.toml")


class Counting:
    name, dimensions = "counting", 2

    def __init__(self, value):
        self.value, self.encoded = value, 0

    def encode(self, texts):
        self.encoded += len(texts)
        return np.full((len(texts), 2), self.value, np.float32)


def test_examples_are_encoded_once_for_each_model(tmp_path, monkeypatch):
    monkeypatch.setattr("mynews.sources.models.cache.user_cache_path", lambda _: tmp_path)
    first, again, other = Counting(1), Counting(1), Counting(2)
    for encoder in (first, again, other):
        assert (load_taxonomy().encode_examples(encoder, ["a"] * 50) == encoder.value).all()
    assert (first.encoded, again.encoded, other.encoded) == (51, 1, 51)
