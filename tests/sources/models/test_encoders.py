import os
import subprocess
import sys

import numpy as np
import pytest

from mynews.errors import SetupError
from mynews.sources.models.encoders import DEFAULT, load_encoder
from tests.support.analysis import encoder
from tests.support.feeds import FeedServer
from tests.support.models import TABLE, lookup_model, unit

POOLING = "1_Pooling/config.json"
TEXTS = [
    "Doctors stop work over pay",
    "Hospital staff begin a strike",
    "Otters return to the river",
]


def load_elsewhere(**environment):
    """Load the default encoder in a new process, from a hub that has nothing."""
    with FeedServer() as hub:
        endpoint = hub.serve("/hub", b"", status=404)
        process = subprocess.run(
            [sys.executable, "-c", "import mynews.sources.models.encoders as e; e.load_encoder()"],
            env=os.environ | {"HF_ENDPOINT": endpoint} | environment,
            capture_output=True,
            text=True,
            timeout=60,
        )
        return process, len(hub.requests)


def test_lexical_needs_no_model():
    assert load_encoder("lexical") is None


def test_texts_of_like_meaning_have_like_vectors():
    walkout, strike, otters = encoder(DEFAULT).encode(TEXTS)
    assert walkout @ strike > walkout @ otters + 0.2


def test_a_vector_does_not_depend_on_the_texts_beside_it():
    singly = [encoder(DEFAULT).encode([text])[0] for text in TEXTS]
    assert np.array_equal(encoder(DEFAULT).encode(TEXTS), singly)


def test_no_texts_give_no_vectors():
    assert encoder(DEFAULT).encode([]).shape == (0, 384)


def test_a_cached_model_is_loaded_without_asking_the_hub():
    encoder(DEFAULT)
    process, requests = load_elsewhere()
    assert (process.returncode, process.stdout, requests) == (0, "", 0)


def test_a_model_that_cannot_be_had_says_what_to_do(tmp_path):
    process, _ = load_elsewhere(HF_HUB_CACHE=str(tmp_path))
    message = process.stderr.splitlines()[-1]
    assert all(part in message for part in ("SetupError", "MYNEWS_ENCODER", "folder", "lexical"))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, TABLE[1:4].mean(axis=0)),
        ({POOLING: {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}}, TABLE[1]),
        ({POOLING: {"pooling_mode_max_tokens": True}}, TABLE[1:4].max(axis=0)),
        ({POOLING: {"pooling_mode_lasttoken": True}}, TABLE[3]),
        ({POOLING: {"pooling_mode": "cls"}}, TABLE[1]),
        ({"sentence_bert_config.json": {"max_seq_length": 2}}, TABLE[1:3].mean(axis=0)),
        ({"config.json": {"max_position_embeddings": 1}}, TABLE[1]),
        ({"tokenizer_config.json": {"model_max_length": 10**30}}, TABLE[1:4].mean(axis=0)),
    ],
)
def test_a_folders_pooling_and_length_are_honoured(tmp_path, files, expected):
    found = load_encoder(lookup_model(tmp_path, files)).encode(["port strike ends"])
    assert found[0] == pytest.approx(unit(expected), abs=1e-6)


def test_a_model_with_another_vocabulary_is_trusted_with_any_language(tmp_path):
    assert load_encoder(lookup_model(tmp_path, {})).knows("Les dockers sont en grève")


def test_a_model_whose_last_layer_is_missing_is_refused(tmp_path):
    modules = [{"type": "sentence_transformers.models.Dense"}]
    with pytest.raises(SetupError, match="Dense"):
        load_encoder(lookup_model(tmp_path, {"modules.json": modules}))


@pytest.mark.parametrize("file", ["model.onnx", "tokenizer.json"])
def test_a_damaged_folder_gets_one_message(tmp_path, file):
    name = lookup_model(tmp_path, {})
    (tmp_path / file).write_text("damaged")
    with pytest.raises(SetupError, match="lexical"):
        load_encoder(name)


def test_a_missing_folder_is_not_taken_for_a_hub_name(tmp_path):
    with pytest.raises(SetupError, match="no such folder"):
        load_encoder(str(tmp_path / "absent"))
