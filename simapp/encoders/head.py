"""Turn stored backbone features into the vectors that a level searches."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from simapp.encoders.backbones import CLIP, DINO, Backbone


def unit(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)).astype(np.float32)


@dataclass(frozen=True)
class Head:
    """Joins features so that a dot product is the weighted mean of the backbones' cosines."""

    weights: tuple[tuple[Backbone, float], ...]

    @property
    def id(self) -> str:
        return "+".join(f"{backbone.id}*{weight}" for backbone, weight in self.weights)

    @property
    def backbones(self) -> list[Backbone]:
        return [backbone for backbone, _ in self.weights]

    def __call__(self, features: Mapping[str, np.ndarray]) -> np.ndarray:
        return np.concatenate([unit(features[each.id]) * weight**0.5 for each, weight in self.weights], axis=-1)


SEMANTIC = Head(((CLIP, 1.0),))
# DINOv2's cosines spread about twice as widely as CLIP's, so its say is larger than this share suggests.
UNTUNED = Head(((CLIP, 0.8), (DINO, 0.2)))
# DINOv2 alone is best at seeing that one picture is part of another.
LAYOUT = Head(((DINO, 1.0),))
