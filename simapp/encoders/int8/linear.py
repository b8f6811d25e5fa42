"""Add linear layers to a graph, in float32 or quantised to 8 bits."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from simapp.encoders.int8.graph import INPUT, Graph

# A few channels of a transformer are a hundred times larger than the rest, which would round to nothing beside them.
# This rotation spreads each over its group. The weights are rotated alike, so the product stays the same.
GROUP = 32
HADAMARD = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * (GROUP.bit_length() - 1)) / GROUP**0.5).astype(np.float32)
ZERO_POINT = np.uint8(128)  # the byte that stands for zero
MIN_SCALE = 1e-12


@dataclass(frozen=True)
class Linear:
    """The weight and bias of a linear layer."""

    weight: np.ndarray  # a row for each output
    bias: np.ndarray

    def outputs(self, start: int, stop: int) -> "Linear":
        """The layer that computes only this range of the outputs."""
        return Linear(self.weight[start:stop], self.bias[start:stop])

    def scaled(self, gains: np.ndarray) -> "Linear":
        """The layer whose outputs are these, each multiplied by its gain."""
        return Linear(self.weight * gains[:, None], self.bias * gains)


def float_linear(graph: Graph, rows: str, layer: Linear) -> str:
    """Add a linear layer in float32."""
    return graph("Add", graph("MatMul", rows, layer.weight.T), layer.bias)


def int8_linear(graph: Graph, rows: str, layer: Linear, weight_bits: int) -> str:
    """Add a linear layer that quantises its input as it runs.

    Each row has a scale of its own, so a picture's result does not depend on its batch.
    """
    rotated = graph("MatMul", graph("Reshape", rows, [-1, GROUP]), HADAMARD)
    rows = graph("Reshape", rotated, [-1, layer.weight.shape[1]])
    weight = (layer.weight.reshape(-1, GROUP) @ HADAMARD).reshape(layer.weight.shape)
    largest = graph("ReduceMax", graph("Abs", rows), [1], keepdims=0)
    scales = graph("Max", graph("Mul", largest, np.float32(1 / 127)), np.float32(MIN_SCALE))
    quantised = graph("QuantizeLinear", rows, scales, graph("Expand", ZERO_POINT, graph("Shape", scales)), axis=0)
    product = int8_matmul(graph, quantised, weight, weight_bits)
    return graph("Add", graph("Mul", product, graph("Unsqueeze", scales, [1])), layer.bias)


def int8_matmul(graph: Graph, rows: str, weight: np.ndarray, weight_bits: int) -> str:
    """Add the product of quantised weights with rows of bytes, which count from `ZERO_POINT`."""
    quantised, scales = _quantise(weight, weight_bits)
    return graph("MatMulIntegerToFloat", rows, quantised.T, np.float32(1), scales, ZERO_POINT)


def precise_int8_matmul(graph: Graph, rows: str, weight: np.ndarray, weight_bits: int) -> str:
    """Add `int8_matmul`, and a second product that makes up for the rounding of the weights.

    The two still take half the time of float32.
    """
    quantised, scales = _quantise(weight, weight_bits)
    residual = weight - quantised * scales[:, None]
    return graph("Add", int8_matmul(graph, rows, weight, weight_bits), int8_matmul(graph, rows, residual, weight_bits))


def overflow_probe() -> bytes:
    """A graph that multiplies 64 bytes by the largest weights, and gives 1 for bytes of 255 if nothing overflows."""
    graph = Graph(np.uint8)
    return graph.serialised(int8_matmul(graph, INPUT, np.full((64, 64), 1 / (64 * 127), np.float32), weight_bits=8))


def _quantise(weight: np.ndarray, bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Round each row of weights symmetrically to integers of this many bits. Give them, and each row's scale."""
    scales = np.maximum(np.abs(weight).max(axis=1), MIN_SCALE) / (2 ** (bits - 1) - 1)
    return np.rint(weight / scales[:, None]).astype(np.int8), scales
