"""Linear layers, in float32 or with 8-bit arithmetic."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from simapp.encoders.int8.graph import INPUT, Graph

# A few channels of a transformer are a hundred times larger than the rest, which would round to nothing beside them.
# This rotation spreads each over its group. The weights are turned alike, so the product stays the same.
GROUP = 32
HADAMARD = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * (GROUP.bit_length() - 1)) / GROUP**0.5).astype(np.float32)
MIDDLE = np.uint8(128)


@dataclass(frozen=True)
class Linear:
    weight: np.ndarray  # a row for each output
    bias: np.ndarray

    def outputs(self, start: int, stop: int) -> "Linear":
        return Linear(self.weight[start:stop], self.bias[start:stop])

    def scaled(self, gains: np.ndarray) -> "Linear":
        return Linear(self.weight * gains[:, None], self.bias * gains)


def in_float(graph: Graph, rows: str, layer: Linear) -> str:
    return graph("Add", graph("MatMul", rows, layer.weight.T), layer.bias)


def in_int8(graph: Graph, rows: str, layer: Linear, weight_bits: int) -> str:
    """Each row has a scale of its own, so a picture's result does not depend on its batch."""
    turned = graph("MatMul", graph("Reshape", rows, [-1, GROUP]), HADAMARD)
    rows = graph("Reshape", turned, [-1, layer.weight.shape[1]])
    weight = (layer.weight.reshape(-1, GROUP) @ HADAMARD).reshape(layer.weight.shape)
    largest = graph("ReduceMax", graph("Abs", rows), [1], keepdims=0)
    steps = graph("Max", graph("Mul", largest, np.float32(1 / 127)), np.float32(1e-12))
    whole = graph("QuantizeLinear", rows, steps, graph("Expand", MIDDLE, graph("Shape", steps)), axis=0)
    product = of_bytes(graph, whole, weight, weight_bits)
    return graph("Add", graph("Mul", product, graph("Unsqueeze", steps, [1])), layer.bias)


def of_bytes(graph: Graph, rows: str, weight: np.ndarray, weight_bits: int) -> str:
    """The product with rows of bytes, which count from `MIDDLE`."""
    whole, steps = _rounded(weight, weight_bits)
    return graph("MatMulIntegerToFloat", rows, whole.T, np.float32(1), steps, MIDDLE)


def finely_of_bytes(graph: Graph, rows: str, weight: np.ndarray, weight_bits: int) -> str:
    """A second product makes up for the rounding of the weights. The two still take half the time of float32."""
    whole, steps = _rounded(weight, weight_bits)
    return graph(
        "Add", *(of_bytes(graph, rows, each, weight_bits) for each in (weight, weight - whole * steps[:, None]))
    )


def overflow_probe() -> bytes:
    """A graph that multiplies 64 bytes by the largest weights, and gives 1 for bytes of 255 if nothing overflows."""
    graph = Graph(np.uint8)
    return graph.serialised(of_bytes(graph, INPUT, np.full((64, 64), 1 / (64 * 127), np.float32), weight_bits=8))


def _rounded(weight: np.ndarray, bits: int) -> tuple[np.ndarray, np.ndarray]:
    steps = np.maximum(np.abs(weight).max(axis=1), 1e-12) / (2 ** (bits - 1) - 1)
    return np.rint(weight / steps[:, None]).astype(np.int8), steps
