"""Writes a BERT or RoBERTa encoder's weights as an ONNX graph, which takes no PyTorch."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.features.encoder_graph import RUNTIME, Graph
from rasa_joint_slu.features.encoder_layers import TopLayers, layer_name

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")


def is_supported(config: Mapping[str, Any]) -> bool:
    """Whether the graph below is what a `config.json` of Hugging Face's describes."""
    return (
        config.get("model_type") in ARCHITECTURES
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


def split_bert(
    config: Mapping[str, Any], weights: Mapping[str, Array], top: int
) -> tuple[onnx.ModelProto, TopLayers]:
    """The graph from `input_ids` to each piece's state below the `top` layers, and those layers.

    It has no mask, so a batch has no padding.
    """
    given = {_plain(name): array for name, array in weights.items()}
    heads, epsilon = config["num_attention_heads"], config.get("layer_norm_eps", 1e-12)
    names = [layer_name(number) for number in range(config["num_hidden_layers"])]
    below, bert = names[: max(0, len(names) - top)], _Bert(given, heads, epsilon)
    # RoBERTa counts positions from after its padding's index.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    states = reduce(bert.layer, below, bert.embeddings("input_ids", first))
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "pieces"])
    prefixes = tuple(f"{name}." for name in names[len(below) :])
    rest = {
        name: one.astype(np.float32) for name, one in given.items() if name.startswith(prefixes)
    }
    return bert.model(ids, states), TopLayers(rest, heads, epsilon)


def top_graph(top: TopLayers) -> onnx.ModelProto:
    """From the `states` below these layers to the last ones."""
    bert = _Bert(*top)
    return bert.model(_states("states"), reduce(bert.layer, top.names, "states"))


def _states(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", "pieces", "width"])


class _Bert(Graph):
    def __init__(self, weights: Mapping[str, Array], heads: int, epsilon: float) -> None:
        super().__init__("bert")
        self._given, self._heads, self._epsilon = weights, heads, epsilon

    def model(self, source: onnx.ValueInfoProto, output: str) -> onnx.ModelProto:
        return helper.make_model(
            helper.make_graph(self.nodes, "bert", [source], [_states(output)], self.weights),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
            ir_version=8,
        )

    def embeddings(self, ids: str, first: int) -> str:
        positions = self._weight("embeddings.position_embeddings.weight")[first:]
        positions = positions + self._weight("embeddings.token_type_embeddings.weight")[0]
        length = self.add("Shape", ids, start=1)
        summed = self.add(
            "Add",
            self.add("Gather", self._weight("embeddings.word_embeddings.weight"), ids),
            self.add("Slice", positions, np.zeros(1, np.int64), length),
        )
        return self._normalised(summed, "embeddings")

    def layer(self, states: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        attended = self.add(
            "MultiHeadAttention",
            *(self._dense(states, part) for part in parts),
            domain=RUNTIME,
            num_heads=self._heads,
        )
        states = self._residual(states, attended, f"{name}.attention.output")
        widened = self.add(
            "Gelu", self._dense(states, f"{name}.intermediate.dense"), domain=RUNTIME
        )
        return self._residual(states, widened, f"{name}.output")

    def _residual(self, skipped: str, states: str, name: str) -> str:
        summed = self.add("Add", self._dense(states, f"{name}.dense"), skipped)
        return self._normalised(summed, name)

    def _dense(self, states: str, name: str) -> str:
        product = self.add("MatMul", states, self._weight(f"{name}.weight").T)
        return self.add("Add", product, self._weight(f"{name}.bias"))

    def _normalised(self, states: str, name: str) -> str:
        scale, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.add("LayerNormalization", states, scale, bias, epsilon=self._epsilon)

    def _weight(self, name: str) -> Array:
        return self._given[name].astype(np.float32, copy=False)


def _plain(name: str) -> str:
    """A weight's name without the prefix that a task's head brings, and in today's spelling."""
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")
