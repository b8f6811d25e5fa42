"""Each model's graph, built straight from its weights. That takes seconds, and needs neither torch nor sample data."""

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
from simapp.encoders.int8.linear import MIDDLE, Linear, finely_of_bytes, in_float
from simapp.encoders.int8.transformer import OPEN_CLIP, TIMM, Design, Transformer

SIDE, LAST_BLOCK = 224, 11
CLIP_IMAGES = Design("visual.transformer.resblocks.", OPEN_CLIP, 768, 50, "quick", 1e-5)
CLIP_WORDS = Design("transformer.resblocks.", OPEN_CLIP, 512, None, "quick", 1e-5, causal=True)
DINO_IMAGES = Design("blocks.", TIMM, 384, 257, "erf", 1e-6, delicate={0})
SIGLIP_IMAGES = Design("visual.trunk.blocks.", TIMM, 768, 196, "erf", 1e-6, delicate={0})
SIGLIP_WORDS = Design("text.transformer.resblocks.", OPEN_CLIP, 768, None, "tanh", 1e-6)


def clip_trunk(file: str, bits: int) -> bytes:
    """From pixels to the tokens that the top takes, and the pooled patches near the centre."""
    tower = Transformer(Graph(np.uint8), file, CLIP_IMAGES, bits)
    graph, kernel = tower.graph, tower.weight("visual.conv1.weight")
    positions = tower.weight("visual.positional_embedding")
    tokens = _embedded(
        tower, CLIP, Linear(kernel, np.zeros(len(kernel))), positions, tower.weight("visual.class_embedding")
    )
    middle = tower.blocks(tower.norm(tokens, "visual.ln_pre."), range(CENTRE_AFTER_BLOCK))
    normed = graph("LayerNormalization", tower.by_picture(middle), np.ones(len(kernel), np.float32))
    centre = graph("MatMul", np.pad(centre_weights(), (1, 0)), normed)
    return graph.serialised(tower.blocks(middle, range(CENTRE_AFTER_BLOCK, FROZEN_BLOCKS)), centre)


def clip_top(file: str, bits: int) -> bytes:
    tower = Transformer(Graph(np.float32), file, CLIP_IMAGES, bits)
    return _top(tower, range(FROZEN_BLOCKS, LAST_BLOCK), "visual.ln_post.", "visual.proj")


def tuned_clip_top(file: str, bits: int) -> bytes:
    """The same, with the names that training gives its weights."""
    tower = Transformer(Graph(np.float32), file, replace(CLIP_IMAGES, blocks="blocks."), bits)
    return _top(tower, range(LAST_BLOCK - FROZEN_BLOCKS), "norm.", "projection")


def dino(file: str, bits: int) -> bytes:
    tower = Transformer(Graph(np.uint8), file, DINO_IMAGES, bits)
    patches, positions = tower.layer("patch_embed.proj."), tower.weight("pos_embed")[0]
    positions = np.vstack([positions[:1], _resampled(positions[1:], SIDE // patches.weight.shape[-1])])
    tokens = tower.blocks(_embedded(tower, DINO, patches, positions, tower.weight("cls_token")), range(LAST_BLOCK))
    return tower.graph.serialised(tower.norm(tower.block(tokens, LAST_BLOCK, only=0), "norm."))


def siglip(file: str, bits: int) -> bytes:
    tower = Transformer(Graph(np.uint8), file, SIGLIP_IMAGES, bits)
    graph, pool = tower.graph, "visual.trunk.attn_pool."
    patches, positions = tower.layer("visual.trunk.patch_embed.proj."), tower.weight("visual.trunk.pos_embed")[0]
    tokens = tower.blocks(_embedded(tower, SIGLIP, patches, positions), range(LAST_BLOCK + 1))
    asking = tower.layer(f"{pool}q.")
    query = tower.weight(f"{pool}latent")[0] @ asking.weight.T + asking.bias
    queries = graph("Expand", query, graph("Concat", graph("Shape", INPUT, end=1), [1], axis=0))
    mixed = tower.attend(queries, tower.norm(tokens, "visual.trunk.norm."), tower.layer(f"{pool}kv."))
    pooled = in_float(graph, mixed, tower.layer(f"{pool}proj."))
    return graph.serialised(tower.perceptron(pooled, pool, "norm.", exact=True))


def clip_words(file: str, bits: int) -> bytes:
    tower = Transformer(Graph(np.float32), file, CLIP_WORDS, bits)
    return tower.graph.serialised(
        tower.graph("MatMul", _last_word(tower, "ln_final."), tower.weight("text_projection"))
    )


def siglip_words(file: str, bits: int) -> bytes:
    tower = Transformer(Graph(np.float32), file, SIGLIP_WORDS, bits)
    last = _last_word(tower, "text.ln_final.")
    return tower.graph.serialised(in_float(tower.graph, last, tower.layer("text.text_projection.")))


def _embedded(
    tower: Transformer,
    backbone: Backbone,
    patches: Linear,
    positions: np.ndarray,
    class_token: np.ndarray | None = None,
) -> str:
    """Pixels are bytes already, so their normalisation moves into the weights."""
    graph, (width, _, side, _) = tower.graph, patches.weight.shape
    mean, deviation = (np.float32(255) * np.array(each, np.float32) for each in PIXEL_STATISTICS[backbone])
    kernel = patches.weight.transpose(0, 2, 3, 1) / deviation
    offsets = positions.copy()
    offsets[class_token is not None :] += patches.bias + (kernel * (MIDDLE - mean)).sum(axis=(1, 2, 3))
    strips = graph("Reshape", INPUT, [-1, side, SIDE // side, side * 3])
    rows = graph("Reshape", graph("Transpose", strips, perm=[0, 2, 1, 3]), [-1, (SIDE // side) ** 2, side * side * 3])
    tokens = finely_of_bytes(graph, rows, kernel.reshape(width, -1), tower.bits)
    if class_token is not None:
        tokens = graph("Pad", tokens, [0, 1, 0, 0, 0, 0])
        offsets[0] += class_token.ravel()
    return tower.as_rows(graph("Add", tokens, offsets))


def _resampled(positions: np.ndarray, side: int) -> np.ndarray:
    """For a coarser grid of patches. Pillow's bicubic filter is the one that timm uses for this."""
    planes = positions.T.reshape(positions.shape[1], -1, round(len(positions) ** 0.5))
    shrunk = [np.array(Image.fromarray(each).resize((side, side), Image.Resampling.BICUBIC)) for each in planes]
    return np.stack(shrunk, axis=-1).reshape(side * side, -1)


def _top(tower: Transformer, whole_blocks: range, norm: str, projection: str) -> bytes:
    class_token = tower.block(tower.blocks(INPUT, whole_blocks), whole_blocks.stop, only=0)
    return tower.graph.serialised(tower.graph("MatMul", tower.norm(class_token, norm), tower.weight(projection)))


def _last_word(tower: Transformer, norm: str) -> str:
    tokens = tower.blocks(tower.as_rows(INPUT), range(LAST_BLOCK))
    return tower.norm(tower.block(tokens, LAST_BLOCK, only=-1), norm)
