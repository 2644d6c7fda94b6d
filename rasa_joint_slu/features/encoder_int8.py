"""Quantises an ONNX encoder, so that a text's vectors do not depend on the rest of its batch.

ONNX Runtime's own quantiser, which made the files that publishers offer, scales a whole batch by
one number. This one scales each word piece by its own.
"""

from collections.abc import Iterable

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.features.encoder_graph import RUNTIME, Graph

# x86 processors without VNNI add two products in 16 bits, which 2 * 255 * 64 just fits.
_WEIGHT_LEVELS = 64
_TABLE_LEVELS = _STATE_LEVELS = 127
# A multilingual table is most of its model. With fewer levels it compresses by a third.
_LARGE_TABLE, _LARGE_TABLE_LEVELS = 100_000, 31


def quantised(model: onnx.ModelProto) -> onnx.ModelProto:
    """The model with int8 embedding tables, and int8 products with its weight matrices."""
    source = model.graph
    matrices = {
        one.name: one
        for one in source.initializer
        if len(one.dims) == 2 and one.data_type == TensorProto.FLOAT
    }
    versions = {RUNTIME: 1} | {one.domain: one.version for one in model.opset_import}
    graph = _Int8Graph(versions[""])
    for node in source.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            weights = numpy_helper.to_array(matrices[node.input[1]])
            graph.product(node.input[0], weights, node.output[0])
        elif node.op_type == "Gather" and node.input[0] in matrices and _takes_rows(node):
            table = numpy_helper.to_array(matrices[node.input[0]])
            graph.lookup(table, node.input[1], node.output[0])
        else:
            graph.nodes.append(node)
    replaced = _read(source.node) - _read(graph.nodes)
    kept = [one for one in source.initializer if one.name not in replaced] + graph.weights
    inputs = [one for one in source.input if one.name not in replaced]
    return helper.make_model(
        helper.make_graph(graph.nodes, source.name, inputs, source.output, kept),
        opset_imports=[helper.make_opsetid(*version) for version in versions.items()],
        ir_version=model.ir_version,
        functions=model.functions,
    )


class _Int8Graph(Graph):
    def __init__(self, opset: int) -> None:
        super().__init__("int8")
        self._opset = opset
        self._rounded: dict[str, tuple[str, str]] = {}

    def lookup(self, table: Array, ids: str, output: str) -> None:
        most = _LARGE_TABLE_LEVELS if len(table) > _LARGE_TABLE else _TABLE_LEVELS
        levels, scales = _levels(table, 1, most)
        rows = self.add("Cast", self.add("Gather", levels, ids), to=TensorProto.FLOAT)
        self.add("Mul", rows, self.add("Gather", scales, ids), output=output)

    def product(self, states: str, weights: Array, output: str) -> None:
        step, zero = np.array(1 / _STATE_LEVELS, np.float32), np.array(128, np.uint8)
        if states not in self._rounded:  # Queries, keys and values share their input.
            peak = self._peak(states)
            rounded = self.add("QuantizeLinear", self.add("Div", states, peak), step, zero)
            self._rounded[states] = rounded, peak
        rounded, peak = self._rounded[states]
        levels, scales = _levels(weights, 0, _WEIGHT_LEVELS)
        product = self.add(
            "MatMulIntegerToFloat", rounded, levels, step, scales[0], zero, domain=RUNTIME
        )
        self.add("Mul", product, peak, output=output)

    def _peak(self, states: str) -> str:
        sizes = self.add("Abs", states)
        if self._opset < 18:
            return self.add("ReduceMax", sizes, axes=[-1])
        return self.add("ReduceMax", sizes, np.array([-1], np.int64))


def _levels(matrix: Array, axis: int, most: int) -> tuple[Array, Array]:
    peaks = np.abs(matrix).max(axis, keepdims=True)
    scales = np.where(peaks > 0, peaks / most, 1).astype(np.float32)
    return np.rint(matrix / scales).astype(np.int8), scales


def _takes_rows(gather: onnx.NodeProto) -> bool:
    return not any(one.name == "axis" and one.i for one in gather.attribute)


def _read(nodes: Iterable[onnx.NodeProto]) -> set[str]:
    return {name for node in nodes for name in node.input}
