"""The top layers of a BERT encoder, as the plain weights that fine-tuning changes."""

import io
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array


class TopLayers(NamedTuple):
    weights: Mapping[str, Array] = {}
    """Under Hugging Face's names, such as `encoder.layer.5.output.dense.weight`."""
    heads: int = 0
    epsilon: float = 0.0

    @property
    def names(self) -> list[str]:
        """Each layer's name, from the lowest up."""
        numbers = {int(name.split(".")[2]) for name in self.weights}
        return [layer_name(number) for number in sorted(numbers)]

    def packed(self) -> bytes:
        packed = io.BytesIO()
        np.savez(packed, self.heads, self.epsilon, **self.weights)
        return packed.getvalue()

    @classmethod
    def unpacked(cls, packed: bytes) -> "TopLayers":
        arrays = dict(np.load(io.BytesIO(packed)))
        heads, epsilon = arrays.pop("arr_0").item(), arrays.pop("arr_1").item()
        return cls(arrays, heads, epsilon)


def layer_name(number: int) -> str:
    return f"encoder.layer.{number}"
