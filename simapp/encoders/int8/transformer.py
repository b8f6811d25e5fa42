"""Transformer blocks as ONNX operators. Tokens are the rows of one matrix, whatever picture they belong to."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
from safetensors import safe_open

from simapp.encoders.int8.graph import Graph
from simapp.encoders.int8.linear import Linear, float_linear, int8_linear

HEAD_WIDTH = 64
QUICK_GELU_ALPHA = 1.702


@dataclass(frozen=True)
class WeightNames:
    """What a library calls the layers of one block in its files of weights."""

    first_norm: str
    attention_in: str
    attention_out: str
    second_norm: str
    mlp_in: str
    mlp_out: str


OPEN_CLIP = WeightNames("ln_1.", "attn.in_proj_", "attn.out_proj.", "ln_2.", "mlp.c_fc.", "mlp.c_proj.")
TIMM = WeightNames("norm1.", "attn.qkv.", "attn.proj.", "norm2.", "mlp.fc1.", "mlp.fc2.")


@dataclass(frozen=True)
class Architecture:
    """The shape of one transformer, and where its weights are in their file."""

    blocks: str  # what the names of the blocks' weights begin with
    weight_names: WeightNames
    width: int
    length: int | None  # tokens in a picture; a text comes alone, and has any number
    activation: Literal["quick", "erf", "tanh"]
    epsilon: float
    causal: bool = False
    # Blocks that stay in float32, because later ones magnify their errors on flat pictures and documents.
    float_blocks: Collection[int] = ()


class Transformer:
    """Adds a transformer's layers to a graph, from a file of weights. Tensors go by their names in the graph."""

    def __init__(self, graph: Graph, weights_file: str, architecture: Architecture, bits: int) -> None:
        self.graph = graph
        self.architecture = architecture
        self.bits = bits
        self._weights = safe_open(weights_file, "numpy")
        self._names = set(self._weights.keys())

    def weight(self, name: str) -> np.ndarray:
        """Read one tensor from the file."""
        return self._weights.get_tensor(name)

    def layer(self, prefix: str) -> Linear:
        """Read the weight and the bias whose names start with this prefix."""
        return Linear(self.weight(f"{prefix}weight"), self.weight(f"{prefix}bias"))

    def norm(self, rows: str, prefix: str) -> str:
        """Add a layer normalisation."""
        layer = self.layer(prefix)
        return self.graph("LayerNormalization", rows, layer.weight, layer.bias, epsilon=self.architecture.epsilon)

    def blocks(self, tokens: str, numbers: range) -> str:
        """Add a run of whole blocks."""
        for number in numbers:
            tokens = self.block(tokens, number)
        return tokens

    def block(self, tokens: str, number: int, only: int | None = None) -> str:
        """Add one block: self-attention, then the MLP.

        With `only`, just that token of each picture comes out, which spares most of the work.
        """
        names = self.architecture.weight_names
        width = self.architecture.width
        prefix = f"{self.architecture.blocks}{number}."
        in_float32 = number in self.architecture.float_blocks
        normed = self.norm(tokens, prefix + names.first_norm)
        qkv = self.layer(prefix + names.attention_in)
        if only is None:
            packed = self.by_picture(self._linear(normed, qkv, in_float32), 3 * width)
            attended = self._attention(*self._split(packed, 3), causal=self.architecture.causal)
        else:
            tokens = self._one_token(tokens, only)
            queries = self._linear(self._one_token(normed, only), qkv.outputs(0, width), in_float32)
            attended = self.attend(queries, normed, qkv.outputs(width, 3 * width))
        projection = self._with_layer_scale(self.layer(prefix + names.attention_out), f"{prefix}ls1.gamma")
        tokens = self.graph("Add", tokens, self._linear(attended, projection, in_float32))
        return self.mlp(tokens, prefix, names.second_norm, in_float32)

    def attend(self, queries: str, tokens: str, keys_and_values: Linear) -> str:
        """Add attention in which each picture has one query over all of its tokens."""
        packed = self.by_picture(
            int8_linear(self.graph, tokens, keys_and_values, self.bits), 2 * self.architecture.width
        )
        return self._attention(self.graph("Unsqueeze", queries, [1]), *self._split(packed, 2))

    def mlp(self, tokens: str, prefix: str, norm: str, in_float32: bool) -> str:
        """Add a block's second half: a normalisation and the MLP, with their residual connection."""
        names = self.architecture.weight_names
        wide = self._linear(self.norm(tokens, prefix + norm), self.layer(prefix + names.mlp_in), in_float32)
        mlp_out = self._with_layer_scale(self.layer(prefix + names.mlp_out), f"{prefix}ls2.gamma")
        return self.graph("Add", tokens, self._linear(self._activated(wide), mlp_out, in_float32))

    def by_picture(self, rows: str, width: int | None = None) -> str:
        """Reshape rows of tokens to (pictures, tokens, width)."""
        counts = (-1, self.architecture.length) if self.architecture.length else (1, -1)
        return self.graph("Reshape", rows, [*counts, width or self.architecture.width])

    def as_rows(self, tokens: str) -> str:
        """Reshape tokens to one row each, which undoes `by_picture`."""
        return self.graph("Reshape", tokens, [-1, self.architecture.width])

    def _one_token(self, rows: str, position: int) -> str:
        return self.graph("Gather", self.by_picture(rows), np.int64(position), axis=1)

    def _linear(self, rows: str, layer: Linear, in_float32: bool) -> str:
        return float_linear(self.graph, rows, layer) if in_float32 else int8_linear(self.graph, rows, layer, self.bits)

    def _attention(self, *inputs: str, causal: bool = False) -> str:
        heads = self.architecture.width // HEAD_WIDTH
        return self.as_rows(self.graph("MultiHeadAttention", *inputs, num_heads=heads, unidirectional=int(causal)))

    def _split(self, packed: str, count: int) -> list[str]:
        width = self.architecture.width
        return [self.graph("Slice", packed, [part * width], [(part + 1) * width], [2]) for part in range(count)]

    def _activated(self, rows: str) -> str:
        if self.architecture.activation == "quick":
            return self.graph("QuickGelu", rows, alpha=QUICK_GELU_ALPHA)
        return self.graph("Gelu", rows, approximate="tanh" if self.architecture.activation == "tanh" else "none")

    def _with_layer_scale(self, layer: Linear, name: str) -> Linear:
        """Fold DINOv2's LayerScale into the layer before it. The other models have none."""
        return layer.scaled(self.weight(name)) if name in self._names else layer
