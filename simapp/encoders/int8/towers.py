"""Build each model's graph straight from its weights. That takes seconds, and needs neither torch nor sample data."""

from dataclasses import replace

import numpy as np
from PIL import Image

from simapp.encoders.backbones import (
    CENTRE_AFTER_BLOCK,
    CLIP,
    DINO,
    FROZEN_BLOCKS,
    PIXEL_STATISTICS,
    SIGLIP,
    Backbone,
    centre_weights,
)
from simapp.encoders.int8.graph import INPUT, Graph
from simapp.encoders.int8.linear import ZERO_POINT, Linear, float_linear, precise_int8_matmul
from simapp.encoders.int8.transformer import OPEN_CLIP, TIMM, Architecture, Transformer

SIDE = 224
LAST_BLOCK = 11
CLIP_IMAGES = Architecture("visual.transformer.resblocks.", OPEN_CLIP, 768, 50, "quick", 1e-5)
CLIP_WORDS = Architecture("transformer.resblocks.", OPEN_CLIP, 512, None, "quick", 1e-5, causal=True)
DINO_IMAGES = Architecture("blocks.", TIMM, 384, 257, "erf", 1e-6, float_blocks={0})
SIGLIP_IMAGES = Architecture("visual.trunk.blocks.", TIMM, 768, 196, "erf", 1e-6, float_blocks={0})
SIGLIP_WORDS = Architecture("text.transformer.resblocks.", OPEN_CLIP, 768, None, "tanh", 1e-6)


def clip_trunk(file: str, bits: int) -> bytes:
    """Build CLIP's frozen blocks: from pixels to the tokens that the top takes, and the pooled centre patches."""
    tower = Transformer(Graph(np.uint8), file, CLIP_IMAGES, bits)
    graph = tower.graph
    kernel = tower.weight("visual.conv1.weight")
    positions = tower.weight("visual.positional_embedding")
    patches = Linear(kernel, np.zeros(len(kernel)))
    tokens = _patch_embedding(tower, CLIP, patches, positions, tower.weight("visual.class_embedding"))
    middle = tower.blocks(tower.norm(tokens, "visual.ln_pre."), range(CENTRE_AFTER_BLOCK))
    normed = graph("LayerNormalization", tower.by_picture(middle), np.ones(len(kernel), np.float32))
    centre = graph("MatMul", np.pad(centre_weights(), (1, 0)), normed)
    return graph.serialised(tower.blocks(middle, range(CENTRE_AFTER_BLOCK, FROZEN_BLOCKS)), centre)


def clip_top(file: str, bits: int) -> bytes:
    """Build CLIP's last blocks: from the trunk's tokens to the embedding."""
    tower = Transformer(Graph(np.float32), file, CLIP_IMAGES, bits)
    return _top(tower, range(FROZEN_BLOCKS, LAST_BLOCK), "visual.ln_post.", "visual.proj")


def tuned_clip_top(file: str, bits: int) -> bytes:
    """Build `clip_top` from fine-tuned weights, which training stores under other names."""
    tower = Transformer(Graph(np.float32), file, replace(CLIP_IMAGES, blocks="blocks."), bits)
    return _top(tower, range(LAST_BLOCK - FROZEN_BLOCKS), "norm.", "projection")


def dino(file: str, bits: int) -> bytes:
    """Build DINOv2: from pixels to its class token."""
    tower = Transformer(Graph(np.uint8), file, DINO_IMAGES, bits)
    patches = tower.layer("patch_embed.proj.")
    positions = tower.weight("pos_embed")[0]
    positions = np.vstack([positions[:1], _resampled_positions(positions[1:], SIDE // patches.weight.shape[-1])])
    tokens = tower.blocks(
        _patch_embedding(tower, DINO, patches, positions, tower.weight("cls_token")), range(LAST_BLOCK)
    )
    return tower.graph.serialised(tower.norm(tower.block(tokens, LAST_BLOCK, only=0), "norm."))


def siglip(file: str, bits: int) -> bytes:
    """Build SigLIP 2's image tower: from pixels to the embedding that its attention pooling gives."""
    tower = Transformer(Graph(np.uint8), file, SIGLIP_IMAGES, bits)
    graph = tower.graph
    pool = "visual.trunk.attn_pool."
    patches = tower.layer("visual.trunk.patch_embed.proj.")
    positions = tower.weight("visual.trunk.pos_embed")[0]
    tokens = tower.blocks(_patch_embedding(tower, SIGLIP, patches, positions), range(LAST_BLOCK + 1))
    query_layer = tower.layer(f"{pool}q.")
    query = tower.weight(f"{pool}latent")[0] @ query_layer.weight.T + query_layer.bias
    queries = graph("Expand", query, graph("Concat", graph("Shape", INPUT, end=1), [1], axis=0))
    attended = tower.attend(queries, tower.norm(tokens, "visual.trunk.norm."), tower.layer(f"{pool}kv."))
    pooled = float_linear(graph, attended, tower.layer(f"{pool}proj."))
    return graph.serialised(tower.mlp(pooled, pool, "norm.", in_float32=True))


def clip_words(file: str, bits: int) -> bytes:
    """Build CLIP's text tower: from one text's embedded tokens to its vector."""
    tower = Transformer(Graph(np.float32), file, CLIP_WORDS, bits)
    last = _last_token(tower, "ln_final.")
    return tower.graph.serialised(tower.graph("MatMul", last, tower.weight("text_projection")))


def siglip_words(file: str, bits: int) -> bytes:
    """Build SigLIP 2's text tower: from one text's embedded tokens to its vector."""
    tower = Transformer(Graph(np.float32), file, SIGLIP_WORDS, bits)
    last = _last_token(tower, "text.ln_final.")
    return tower.graph.serialised(float_linear(tower.graph, last, tower.layer("text.text_projection.")))


def _patch_embedding(
    tower: Transformer,
    backbone: Backbone,
    patches: Linear,
    positions: np.ndarray,
    class_token: np.ndarray | None = None,
) -> str:
    """Add the step from pixels to tokens. Pixels are bytes already, so their normalisation moves into the weights."""
    graph = tower.graph
    width, _, side, _ = patches.weight.shape
    mean, deviation = (np.float32(255) * np.array(values, np.float32) for values in PIXEL_STATISTICS[backbone])
    kernel = patches.weight.transpose(0, 2, 3, 1) / deviation
    offsets = positions.copy()
    first_patch = 0 if class_token is None else 1
    offsets[first_patch:] += patches.bias + (kernel * (ZERO_POINT - mean)).sum(axis=(1, 2, 3))
    strips = graph("Reshape", INPUT, [-1, side, SIDE // side, side * 3])
    rows = graph("Reshape", graph("Transpose", strips, perm=[0, 2, 1, 3]), [-1, (SIDE // side) ** 2, side * side * 3])
    tokens = precise_int8_matmul(graph, rows, kernel.reshape(width, -1), tower.bits)
    if class_token is not None:
        tokens = graph("Pad", tokens, [0, 1, 0, 0, 0, 0])
        offsets[0] += class_token.ravel()
    return tower.as_rows(graph("Add", tokens, offsets))


def _resampled_positions(positions: np.ndarray, side: int) -> np.ndarray:
    """Resize position embeddings to a coarser grid of patches, with the bicubic filter that timm uses for this."""
    planes = positions.T.reshape(positions.shape[1], -1, round(len(positions) ** 0.5))
    shrunk = [np.array(Image.fromarray(plane).resize((side, side), Image.Resampling.BICUBIC)) for plane in planes]
    return np.stack(shrunk, axis=-1).reshape(side * side, -1)


def _top(tower: Transformer, whole_blocks: range, norm: str, projection: str) -> bytes:
    class_token = tower.block(tower.blocks(INPUT, whole_blocks), whole_blocks.stop, only=0)
    return tower.graph.serialised(tower.graph("MatMul", tower.norm(class_token, norm), tower.weight(projection)))


def _last_token(tower: Transformer, norm: str) -> str:
    tokens = tower.blocks(tower.as_rows(INPUT), range(LAST_BLOCK))
    return tower.norm(tower.block(tokens, LAST_BLOCK, only=-1), norm)
