"""Turns a BERT model's safetensors weights into an int8 ONNX graph, so it runs without PyTorch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from mynews.engine.documents import Floats

_RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's fused operators."""


def convert(weights: Path) -> bytes:
    """The graph from ``input_ids`` of one unpadded text to its last hidden state."""
    config = json.loads(weights.with_name("config.json").read_bytes())
    positions = config.get("position_embedding_type", "absolute")
    if (config.get("model_type"), config.get("hidden_act"), positions) != (
        "bert",
        "gelu",
        "absolute",
    ):
        raise ValueError("it has no model.onnx, and only plain BERT weights can be converted")
    with safe_open(weights, "numpy") as file:
        graph = _Graph(config, lambda name: np.asarray(file.get_tensor(name), np.float32))
        states = graph.embeddings("input_ids")
        for layer in range(config["num_hidden_layers"]):
            states = graph.layer(states, f"encoder.layer.{layer}")
    return graph.serialised("input_ids", states)


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, config: dict[str, Any], tensor: Callable[[str], Floats]) -> None:
        self._config = config
        self._tensor = tensor
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self, ids: str) -> str:
        table, scales = _quantised(self._tensor("embeddings.word_embeddings.weight"), 127)
        rows = self._add("Cast", self._add("Gather", table, ids), to=TensorProto.FLOAT)
        words = self._add("Mul", rows, self._add("Gather", scales[:, None], ids))
        # A single text is all of the first token type.
        positions = self._tensor("embeddings.position_embeddings.weight")
        positions = positions + self._tensor("embeddings.token_type_embeddings.weight")[0]
        used = self._add(
            "Slice", positions, np.zeros(1, np.int64), self._add("Shape", ids, start=1)
        )
        return self._add_and_normalise(words, used, "embeddings")

    def layer(self, states: str, name: str) -> str:
        parts = [
            self._dense(states, f"{name}.attention.self.{p}") for p in ("query", "key", "value")
        ]
        heads = self._config["num_attention_heads"]
        attended = self._add("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        states = self._add_and_normalise(states, attended, f"{name}.attention.output")
        wide = self._add("Gelu", self._dense(states, f"{name}.intermediate.dense"), domain=_RUNTIME)
        narrow = self._dense(wide, f"{name}.output.dense")
        return self._add_and_normalise(states, narrow, f"{name}.output")

    def serialised(self, ids: str, states: str) -> bytes:
        given = helper.make_tensor_value_info(ids, TensorProto.INT64, [1, "tokens"])
        result = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "bert", [given], [result], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())

    def _dense(self, states: str, name: str) -> str:
        # Seven bits, because processors without VNNI overflow on sums of eight-bit products.
        matrix, scales = _quantised(self._tensor(f"{name}.weight"), 63)
        bias = self._tensor(f"{name}.bias")
        return self._add(
            "DynamicQuantizeMatMul", states, matrix.T, scales, "", bias, domain=_RUNTIME
        )

    def _add_and_normalise(self, states: str, change: str, name: str) -> str:
        gain, bias = (self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self._add("Add", states, change)
        epsilon = self._config["layer_norm_eps"]
        return self._add("LayerNormalization", total, gain, bias, epsilon=epsilon)

    def _add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name


def _quantised(matrix: Floats, largest: int) -> tuple[NDArray[np.int8], Floats]:
    """The matrix as integers of magnitude up to `largest`, and the scale of each row."""
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-9) / largest
    scaled = matrix / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales
