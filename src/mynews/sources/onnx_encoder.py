"""Runs a sentence encoder with ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from mynews.engine.documents import Floats
from mynews.engine.text.language import is_english

_THREADS = min(os.cpu_count() or 1, 8)
_MULTILINGUAL_VOCABULARY = 100_000
"""Models of one language have 30,000 to 50,000 tokens; multilingual ones have more than this."""

_POOLINGS = {
    "pooling_mode_mean_tokens": lambda states: states.mean(axis=0),
    "pooling_mode_mean_sqrt_len_tokens": lambda states: states.mean(axis=0),
    "pooling_mode_cls_token": lambda states: states[0],
    "pooling_mode_max_tokens": lambda states: states.max(axis=0),
    "pooling_mode_lasttoken": lambda states: states[-1],
}


class OnnxEncoder:
    def __init__(self, name: str, folder: Path, graph: Path) -> None:
        self.name = name
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_max_length(folder, tokenizer))
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name
        self._pool = _POOLINGS["pooling_mode_mean_tokens"]
        self._only_english = self._tokenizer.get_vocab_size() < _MULTILINGUAL_VOCABULARY
        self.dimensions = len(self._encode("news"))

    def encode(self, texts: Sequence[str]) -> Floats:
        with ThreadPoolExecutor(_THREADS) as threads:
            vectors = list(threads.map(self._encode, texts))
        return np.array(vectors, np.float32).reshape(len(texts), self.dimensions)

    def knows(self, text: str) -> bool:
        return not self._only_english or is_english(text)

    def _encode(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._session.run([self._output], {name: given[name] for name in self._inputs})
        vector = self._pool(output[0][0])
        return np.asarray(vector / np.linalg.norm(vector), np.float32)


def _max_length(folder: Path, tokenizer: Tokenizer) -> int:
    return 128
