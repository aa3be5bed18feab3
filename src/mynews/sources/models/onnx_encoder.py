"""Runs a sentence encoder with ONNX Runtime, as its Sentence Transformers files describe."""

import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from mynews.engine.documents import Floats
from mynews.sources.language import is_english

_THREADS = min(os.cpu_count() or 1, 8)
_MOST_TOKENS = 512
_MULTILINGUAL_VOCABULARY = 100_000
"""Models of one language have 30,000 to 50,000 tokens; multilingual ones have more than this."""

_POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "mean": lambda states: states.mean(axis=0),
    "mean_sqrt_len": lambda states: states.sum(axis=0) / np.sqrt(len(states)),
    "weightedmean": lambda states: np.average(states, 0, np.arange(1, len(states) + 1)),
    "lasttoken": lambda states: states[-1],
}


class OnnxEncoder:
    """An `Encoder`. `graph` is the ONNX model, and `folder` holds the files that go with it."""

    def __init__(self, name: str, folder: Path, graph: Path | bytes) -> None:
        self.name = name
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_max_length(folder, tokenizer))
        self._tokenizer = tokenizer.compile()
        self._lower_case = _read(folder / "sentence_bert_config.json").get("do_lower_case", False)

        options = onnxruntime.SessionOptions()
        # One text per core is quicker than all cores on one text.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        outputs = [node.name for node in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        if self._output != "sentence_embedding" and "Dense" in str(_read(folder / "modules.json")):
            raise ValueError("its last layer, Dense, is missing from the ONNX graph")
        self._poolings = _poolings(folder)

        self.dimensions = len(self._encode("news"))
        self._only_english = self._tokenizer.get_vocab_size() < _MULTILINGUAL_VOCABULARY and all(
            map(self._is_word, ("yesterday", "government", "announced", "wounded"))
        )

    def encode(self, texts: Sequence[str]) -> Floats:
        # No batching: an int8 model scales a batch as a whole, so a text's vector would depend on
        # the other texts in its batch.
        with ThreadPoolExecutor(_THREADS) as threads:
            vectors = list(threads.map(self._encode, texts))
        return np.array(vectors, np.float32).reshape(len(texts), self.dimensions)

    def knows(self, text: str) -> bool:
        return not self._only_english or is_english(text, self._is_word)

    def _is_word(self, word: str) -> bool:
        # Byte-level and SentencePiece vocabularies mark the start of a word.
        return any(self._tokenizer.token_to_id(mark + word) is not None for mark in ("", "Ġ", "▁"))

    def _encode(self, text: str) -> Floats:
        tokens = self._tokenizer.encode(text.lower() if self._lower_case else text)
        ids = np.array([tokens.ids], np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        output = self._session.run([self._output], {n: given[n] for n in self._inputs})[0][0]
        if output.ndim == 2:
            output = np.concatenate([pool(output) for pool in self._poolings])
        return np.asarray(output / np.linalg.norm(output), np.float32)


def _max_length(folder: Path, tokenizer: Tokenizer) -> int:
    """The length the model was trained to, from the most specific file that states it."""
    stated = (
        _read(folder / "sentence_bert_config.json").get("max_seq_length")
        or (tokenizer.truncation and tokenizer.truncation.max_length)
        or _read(folder / "tokenizer_config.json").get("model_max_length")
    )
    positions = _read(folder / "config.json").get("max_position_embeddings")
    return int(min(stated or _MOST_TOKENS, positions or _MOST_TOKENS, _MOST_TOKENS))


def _poolings(folder: Path) -> list[Callable[[Floats], Floats]]:
    """How token states become one vector: by their mean, unless the model says otherwise."""
    config = _read(folder / "1_Pooling" / "config.json")
    chosen = [config["pooling_mode"]] if "pooling_mode" in config else []
    chosen = chosen or [
        mode
        for mode in _POOLINGS
        if any(config.get(f"pooling_mode_{mode}{end}") for end in ("", "_token", "_tokens"))
    ]
    return [_POOLINGS[mode] for mode in chosen or ["mean"]]


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}
