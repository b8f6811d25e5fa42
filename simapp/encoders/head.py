"""Projection heads, which turn stored backbone features into the unit vectors that a level searches."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from simapp.encoders.backbones import CLIP_CENTRE, CLIP_EMBEDDING, DINO_EMBEDDING, SIGLIP_EMBEDDING, Backbone, Part
from simapp.models import SemanticModel

MIN_NORM = 1e-9
# Matches begin at this score under every instance encoder, until a calibration says otherwise.
INSTANCE_THRESHOLD = 0.83


def unit(vectors: np.ndarray) -> np.ndarray:
    """L2-normalise vectors along their last axis, as float32. A zero vector stays zero."""
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(norms, MIN_NORM)).astype(np.float32)


def floor_for(match_cosine: float) -> float:
    """The `Head.floor` that lifts the cosine at which a head's matches begin to `INSTANCE_THRESHOLD`."""
    return max(0, 1 - (1 - INSTANCE_THRESHOLD) / (1 - match_cosine)) if match_cosine < 1 else 0


@dataclass(frozen=True, eq=False)
class Projection:
    """An affine map of one part of the features, such as its whitening."""

    mean: np.ndarray
    matrix: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        """Centre and project vectors."""
        return (vectors - self.mean) @ self.matrix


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
    projections: tuple[Projection, ...] = ()  # one for each part, if it is adapted to a library
    # What two orthogonal vectors score. All vectors share a constant coordinate of this squared length, which puts the
    # scores of different heads on one scale and changes no ranking.
    floor: float = 0

    @property
    def backbones(self) -> list[Backbone]:
        """The backbones whose features it needs."""
        return list(dict.fromkeys(part.backbone for part in self.weights))

    def __call__(self, features: Mapping[str, np.ndarray]) -> np.ndarray:
        """Turn features, by backbone id, into unit vectors."""
        raw = self.raw(features)
        if self.tuning is None:
            return self._lifted(self.joined(raw))
        joined = self.joined(raw - self.tuning.centre)
        return self._lifted(unit(joined * self.tuning.scale + joined @ self.tuning.down @ self.tuning.up))

    def raw(self, features: Mapping[str, np.ndarray]) -> np.ndarray:
        """Concatenate its parts of the features, as they are stored."""
        return np.concatenate([features[part.backbone.id][..., part.start : part.stop] for part in self.weights], -1)

    def split(self, raw: np.ndarray) -> list[np.ndarray]:
        """Split `raw` into its parts again."""
        part_ends = np.cumsum([part.stop - part.start for part in self.weights])
        return np.split(raw, part_ends[:-1], axis=-1)

    def joined(self, raw: np.ndarray) -> np.ndarray:
        """Project and normalise each part of `raw` on its own, and scale it by the root of its weight."""
        pieces = self.split(raw)
        if self.projections:
            pieces = [project(unit(piece)) for project, piece in zip(self.projections, pieces, strict=True)]
        weighted = [unit(piece) * weight**0.5 for piece, weight in zip(pieces, self.weights.values(), strict=True)]
        return np.concatenate(weighted, axis=-1)

    def _lifted(self, vectors: np.ndarray) -> np.ndarray:
        """Put the constant in place of the last coordinate. FAISS is fastest at widths that are multiples of 8."""
        if not self.floor:
            return vectors
        vectors[..., -1] = 0
        vectors = unit(vectors) * (1 - self.floor) ** 0.5
        vectors[..., -1] = self.floor**0.5
        return vectors


SEMANTIC = Head("semantic", {CLIP_EMBEDDING: 1})
SIGLIP_SEMANTIC = Head("semantic-siglip2", {SIGLIP_EMBEDDING: 1})
SEMANTIC_HEADS = {SemanticModel.CLIP: SEMANTIC, SemanticModel.SIGLIP2: SIGLIP_SEMANTIC}
# The plain instance encoder, which serves until there are enough pictures to adapt it to.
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
