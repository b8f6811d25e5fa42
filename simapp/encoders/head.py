"""Projection heads, which turn stored backbone features into the unit vectors that a level searches."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from simapp.encoders.backbones import CLIP_CENTRE, CLIP_EMBEDDING, DINO_EMBEDDING, SIGLIP_EMBEDDING, Backbone, Part
from simapp.models import SemanticModel

MIN_NORM = 1e-9


def unit(vectors: np.ndarray) -> np.ndarray:
    """L2-normalise vectors along their last axis, as float32. A zero vector stays zero."""
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(norms, MIN_NORM)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class HeadParameters:
    """A head's learnt parameters: the centre of the features, a scale for each, and a low-rank correction."""

    centre: np.ndarray
    scale: np.ndarray
    down: np.ndarray
    up: np.ndarray


@dataclass(frozen=True, eq=False)
class Head:
    """Combines parts of the backbones' features into one vector, with learnt parameters if it is tuned.

    Untuned, a dot product of two of its vectors is the weighted mean of the parts' cosines.
    """

    id: str  # vectors of two ids never meet in one index
    weights: Mapping[Part, float]
    tuning: HeadParameters | None = None

    @property
    def backbones(self) -> list[Backbone]:
        """The backbones whose features it needs."""
        return list(dict.fromkeys(part.backbone for part in self.weights))

    def __call__(self, features: Mapping[str, np.ndarray]) -> np.ndarray:
        """Turn features, by backbone id, into unit vectors."""
        if self.tuning is None:
            return self.joined(self.raw(features))
        joined = self.joined(self.raw(features) - self.tuning.centre)
        return unit(joined * self.tuning.scale + joined @ self.tuning.down @ self.tuning.up)

    def raw(self, features: Mapping[str, np.ndarray]) -> np.ndarray:
        """Concatenate its parts of the features, as they are stored."""
        return np.concatenate([features[part.backbone.id][..., part.start : part.stop] for part in self.weights], -1)

    def joined(self, raw: np.ndarray) -> np.ndarray:
        """Normalise each part of `raw` on its own, and scale it by the root of its weight."""
        part_ends = np.cumsum([part.stop - part.start for part in self.weights])
        pieces = np.split(raw, part_ends[:-1], axis=-1)
        weighted = [unit(piece) * weight**0.5 for piece, weight in zip(pieces, self.weights.values(), strict=True)]
        return np.concatenate(weighted, axis=-1)


SEMANTIC = Head("semantic", {CLIP_EMBEDDING: 1})
SIGLIP_SEMANTIC = Head("semantic-siglip2", {SIGLIP_EMBEDDING: 1})
SEMANTIC_HEADS = {SemanticModel.CLIP: SEMANTIC, SemanticModel.SIGLIP2: SIGLIP_SEMANTIC}
# DINOv2's cosines spread about twice as widely as CLIP's, so its say is larger than this share suggests.
UNTUNED = Head("instance-0", {CLIP_EMBEDDING: 0.8, DINO_EMBEDDING: 0.2})
# DINOv2 alone is best at seeing that one picture is part of another.
LAYOUT = Head("layout", {DINO_EMBEDDING: 1})
TRAINABLE = Head("trainable", {CLIP_EMBEDDING: 0.42, CLIP_CENTRE: 0.42, DINO_EMBEDDING: 0.16})


@dataclass(frozen=True)
class TrainedWeights:
    """The result of training: a head's parameters and, after deep fine-tuning, the weights of CLIP's last blocks."""

    tuning: HeadParameters
    backbone_weights: bytes | None
