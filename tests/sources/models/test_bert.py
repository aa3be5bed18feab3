import sys

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from mynews.errors import SetupError
from mynews.sources.models.encoders import load_encoder
from tests.support.models import WORDS, unit, write_folder

WIDTH, HEADS, LAYERS = 32, 4, 2
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "num_attention_heads": HEADS,
    "num_hidden_layers": LAYERS,
    "layer_norm_eps": 1e-12,
}


class Bert:
    """The forward pass, written plainly. It makes up each weight as it is needed."""

    def __init__(self):
        self.weights = {}
        self._random = np.random.default_rng(0)

    def encode(self, ids):
        x = self._new("embeddings.word_embeddings.weight", len(WORDS), WIDTH)[ids]
        x = x + self._new("embeddings.position_embeddings.weight", 16, WIDTH)[: len(ids)]
        x = x + self._new("embeddings.token_type_embeddings.weight", 2, WIDTH)[0]
        x = self._normalise(x, "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            q, k, v = (
                np.stack(np.hsplit(self._dense(x, f"{layer}.attention.self.{part}"), HEADS))
                for part in ("query", "key", "value")
            )
            attended = np.hstack(softmax(q @ k.mT / np.sqrt(WIDTH / HEADS), axis=-1) @ v)
            x = x + self._dense(attended, f"{layer}.attention.output.dense")
            x = self._normalise(x, f"{layer}.attention.output")
            wide = self._dense(x, f"{layer}.intermediate.dense", 4 * WIDTH)
            x = x + self._dense(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense")
            x = self._normalise(x, f"{layer}.output")
        return unit(x.mean(axis=0))

    def _dense(self, x, name, width=WIDTH):
        return x @ self._new(f"{name}.weight", width, x.shape[1]).T + self._new(
            f"{name}.bias", width
        )

    def _normalise(self, x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        gain = self._new(f"{name}.LayerNorm.weight", WIDTH, mean=1)
        return x * gain + self._new(f"{name}.LayerNorm.bias", WIDTH)

    def _new(self, name, *shape, mean=0):
        self.weights[name] = self._random.normal(mean, 0.2, shape).astype(np.float32)
        return self.weights[name]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("mynews.sources.models.cache.user_cache_path", lambda _: tmp_path / "cache")


def saved(folder, weights, **config):
    write_folder(folder, {"config.json": CONFIG | config})
    save_file(weights, folder / "model.safetensors")
    return str(folder)


def test_the_converted_graph_equals_the_plain_forward_pass(tmp_path):
    bert = Bert()
    expected = bert.encode([1, 2, 3, 4])
    [found] = load_encoder(saved(tmp_path, bert.weights)).encode(["port strike ends today"])
    assert found @ expected > 0.998


def test_another_architecture_is_refused(tmp_path):
    with pytest.raises(SetupError, match="only plain BERT"):
        load_encoder(saved(tmp_path, {}, model_type="mpnet"))


def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mynews.sources.models.bert", None)
    with pytest.raises(SetupError, match=r"pip install '\.\[multilingual\]'"):
        load_encoder(saved(tmp_path, {}))
