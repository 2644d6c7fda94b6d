"""Writes the nodes of an ONNX graph as calls."""

from typing import Any

from onnx import NodeProto, TensorProto, helper, numpy_helper

from rasa_joint_slu.data.frames import Array

RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""


class Graph:
    def __init__(self, scope: str) -> None:
        self._scope = scope
        self.nodes: list[NodeProto] = []
        self.weights: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | Array, output: str = "", **attributes: Any) -> str:
        """The name of a new node's output. An input is such a name, or a constant."""
        output = output or f"{self._scope}/{len(self.nodes)}"
        names = [one if isinstance(one, str) else f"{output}.{at}" for at, one in enumerate(inputs)]
        for name, one in zip(names, inputs, strict=True):
            if not isinstance(one, str):
                self.weights.append(numpy_helper.from_array(one, name))
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output
