"""Fit the untuned instance encoder to a set of pictures without labels, by PCA whitening of their features.

Whitening shrinks the directions in which all the pictures vary, such as indoors against outdoors. What is left tells
one object from another.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from simapp.encoders.backbones import CLIP_CENTRE, CLIP_EMBEDDING, DINO_EMBEDDING
from simapp.encoders.head import INSTANCE_THRESHOLD, UNTUNED, Head, Projection, floor_for, unit

ADAPTABLE = Head("adaptable", {CLIP_EMBEDDING: 0.27, CLIP_CENTRE: 0.3, DINO_EMBEDDING: 0.43})
# The principal components that are kept of each part. Together they make an index no larger than the plain encoder's.
COMPONENTS = (256, 384, 256)
MIN_PICTURES = 100
# Each eigenvalue is raised by the larger of these two before it is divided out: so many times the mean eigenvalue, and
# so many times one picture's share of the variance. The second keeps a small set from being made orthogonal.
MEAN_SHRINKAGE = 2
PICTURE_SHRINKAGE = 1.5
# Pictures this close under the plain encoder are copies, which say nothing about the scale of the scores.
COPY_COSINE = 0.97
# The whitened cosine at which matches begin is held within this range, which a very uniform set would leave.
MATCH_COSINES = (0.3, 0.65)


def whitened_head(name: str, features: Mapping[str, np.ndarray]) -> Head:
    """Fit a head to these pictures' features. Its scores are on the scale of the plain encoder's."""
    parts = ADAPTABLE.split(ADAPTABLE.raw(features))
    projections = tuple(_whitening(unit(part), count) for part, count in zip(parts, COMPONENTS, strict=True))
    head = replace(ADAPTABLE, id=name, projections=projections)
    return replace(head, floor=floor_for(_match_cosine(UNTUNED(features), head(features))))


def _whitening(vectors: np.ndarray, components: int) -> Projection:
    """The regularised whitening of some vectors, with the strongest component first."""
    count, width = vectors.shape
    mean = vectors.mean(axis=0)
    centred = vectors - mean
    variances, directions = np.linalg.eigh(centred.T @ centred / count)
    variances = variances.clip(min=np.finfo(np.float32).eps)
    shrinkage = variances.sum() * max(MEAN_SHRINKAGE / width, PICTURE_SHRINKAGE / count)
    matrix = directions / np.sqrt(1 + variances / shrinkage)
    return Projection(mean, np.ascontiguousarray(matrix[:, ::-1][:, :components], np.float32))


def _match_cosine(plain: np.ndarray, whitened: np.ndarray) -> float:
    """The whitened cosine that stands for the plain encoder's threshold.

    Whitening stretches distances by a factor that depends on the set. It is measured between nearest neighbours.
    """
    plain_cosines = plain @ plain.T
    is_copy = plain_cosines > COPY_COSINE
    plain_distances = 1 - np.where(is_copy, 0, plain_cosines).max(axis=1)
    whitened_distances = 1 - np.where(is_copy, 0, whitened @ whitened.T).max(axis=1)
    stretch = np.median(whitened_distances / plain_distances)
    return float(np.clip(1 - stretch * (1 - INSTANCE_THRESHOLD), *MATCH_COSINES))
