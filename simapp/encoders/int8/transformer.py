"""Transformer blocks as ONNX operators. Tokens are the rows of one matrix, whatever picture they belong to."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
from safetensors import safe_open

from simapp.encoders.int8.graph import Graph
from simapp.encoders.int8.linear import Linear, in_float, in_int8

HEAD_WIDTH = 64


@dataclass(frozen=True)
class Naming:
    first_norm: str
    attention_in: str
    attention_out: str
    second_norm: str
    widen: str
    narrow: str


OPEN_CLIP = Naming("ln_1.", "attn.in_proj_", "attn.out_proj.", "ln_2.", "mlp.c_fc.", "mlp.c_proj.")
TIMM = Naming("norm1.", "attn.qkv.", "attn.proj.", "norm2.", "mlp.fc1.", "mlp.fc2.")


@dataclass(frozen=True)
class Design:
    blocks: str  # what the names of the blocks' weights begin with
    naming: Naming
    width: int
    length: int | None  # tokens in a picture; a text comes alone, and has any number
    activation: Literal["quick", "erf", "tanh"]
    epsilon: float
    causal: bool = False
    # Blocks that stay in float32, because later ones magnify their errors on flat pictures and documents.
    delicate: Collection[int] = ()


class Transformer:
    def __init__(self, graph: Graph, weights_file: str, design: Design, bits: int) -> None:
        self.graph, self.design, self.bits = graph, design, bits
        self._weights = safe_open(weights_file, "numpy")
        self._names = set(self._weights.keys())

    def weight(self, name: str) -> np.ndarray:
        return self._weights.get_tensor(name)

    def layer(self, prefix: str) -> Linear:
        return Linear(self.weight(f"{prefix}weight"), self.weight(f"{prefix}bias"))

    def norm(self, rows: str, prefix: str) -> str:
        layer = self.layer(prefix)
        return self.graph("LayerNormalization", rows, layer.weight, layer.bias, epsilon=self.design.epsilon)

    def blocks(self, tokens: str, numbers: range) -> str:
        for number in numbers:
            tokens = self.block(tokens, number)
        return tokens

    def block(self, tokens: str, number: int, only: int | None = None) -> str:
        """With `only`, just that token of each picture comes out, which spares most of the work."""
        graph, design, names, width = self.graph, self.design, self.design.naming, self.design.width
        prefix, exact = f"{design.blocks}{number}.", number in design.delicate
        normed, inward = self.norm(tokens, prefix + names.first_norm), self.layer(prefix + names.attention_in)
        if only is None:
            packed = self.by_picture(self._through(normed, inward, exact), 3 * width)
            mixed = self._attention(*self._split(packed, 3), causal=design.causal)
        else:
            tokens, asking = (
                graph("Gather", self.by_picture(each), np.int64(only), axis=1) for each in (tokens, normed)
            )
            queries = self._through(asking, inward.outputs(0, width), exact)
            mixed = self.attend(queries, normed, inward.outputs(width, 3 * width))
        outward = self._with_gain(self.layer(prefix + names.attention_out), f"{prefix}ls1.gamma")
        tokens = graph("Add", tokens, self._through(mixed, outward, exact))
        return self.perceptron(tokens, prefix, names.second_norm, exact)

    def attend(self, queries: str, tokens: str, keys_and_values: Linear) -> str:
        """One query for each picture."""
        packed = self.by_picture(in_int8(self.graph, tokens, keys_and_values, self.bits), 2 * self.design.width)
        return self._attention(self.graph("Unsqueeze", queries, [1]), *self._split(packed, 2))

    def perceptron(self, tokens: str, prefix: str, norm: str, exact: bool) -> str:
        names = self.design.naming
        wide = self._through(self.norm(tokens, prefix + norm), self.layer(prefix + names.widen), exact)
        narrow = self._with_gain(self.layer(prefix + names.narrow), f"{prefix}ls2.gamma")
        return self.graph("Add", tokens, self._through(self._activated(wide), narrow, exact))

    def by_picture(self, rows: str, width: int | None = None) -> str:
        counts = (-1, self.design.length) if self.design.length else (1, -1)
        return self.graph("Reshape", rows, [*counts, width or self.design.width])

    def as_rows(self, tokens: str) -> str:
        return self.graph("Reshape", tokens, [-1, self.design.width])

    def _through(self, rows: str, layer: Linear, exact: bool) -> str:
        return in_float(self.graph, rows, layer) if exact else in_int8(self.graph, rows, layer, self.bits)

    def _attention(self, *inputs: str, causal: bool = False) -> str:
        heads = self.design.width // HEAD_WIDTH
        return self.as_rows(self.graph("MultiHeadAttention", *inputs, num_heads=heads, unidirectional=int(causal)))

    def _split(self, packed: str, count: int) -> list[str]:
        width = self.design.width
        return [self.graph("Slice", packed, [part * width], [(part + 1) * width], [2]) for part in range(count)]

    def _activated(self, rows: str) -> str:
        if self.design.activation == "quick":
            return self.graph("QuickGelu", rows, alpha=1.702)
        return self.graph("Gelu", rows, approximate="tanh" if self.design.activation == "tanh" else "none")

    def _with_gain(self, layer: Linear, name: str) -> Linear:
        """DINOv2 scales what each layer adds."""
        return layer.scaled(self.weight(name)) if name in self._names else layer
