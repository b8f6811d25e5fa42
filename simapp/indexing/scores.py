"""What a score means at each level. docs/searching.md gives the reasons for these numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from simapp.ann import Hits
from simapp.encoders.head import SEMANTIC, SIGLIP_SEMANTIC, Head, unit
from simapp.models import Level, Proof, Relation

if TYPE_CHECKING:
    from simapp.ann.exact import ExactIndex

PROVED_SCORES = {Relation.IDENTICAL: 1.0, Relation.RESAVED: 0.98, Relation.EDITED: 0.9}
# Unproved, even an equal hash stays below every proved copy.
UNPROVED_WEIGHT = 0.8

RERANKED, GEOMETRY_QUERIES = 20, 5
TRADING, COMPANY, COMPANY_WEIGHT, SURE = 10, 12, 0.7, 0.9
CHANCE_POINTS, HALFWAY_POINTS = 5, 15
# Geometry also matches a shared background, so it gets less say once the head has learnt to ignore backgrounds.
GEOMETRY_WEIGHT = {"untuned": 0.8, "tuned": 0.25}


@dataclass(frozen=True)
class Scale:
    lowest: float
    highest: float
    threshold: float
    bands: tuple[tuple[float, str], ...]  # each with the least score that it takes, the strongest first
    # A whole set must be tighter than one result: this share of the way from the threshold to a perfect score.
    tighter: float = 0.23

    def band(self, score: float) -> str:
        return next((name for least, name in self.bands if score >= least), "Far")

    def measured_at(self, threshold: float) -> "Scale":
        """A measured threshold is where matches begin, so the bands start from it."""
        room = 1 - threshold
        starts = threshold + 0.25 * room, threshold, threshold - 0.25 * room
        bands = tuple(zip(starts, (name for _, name in self.bands), strict=True))
        return Scale(round(max(min(0, threshold), threshold - 1.3 * room), 2), 1, threshold, bands, tighter=0.05)


SCALES = {
    Level.PIXEL: Scale(
        0.5, 1, 0.85, ((0.95, "The same picture"), (0.85, "Edited copies"), (0, "Alike, but not proved to be copies"))
    ),
    Level.INSTANCE: Scale(0.5, 1, 0.78, ((0.9, "Very close"), (0.82, "Close"), (0.7, "Loosely related"))),
    # CLIP's and SigLIP 2's scores between pictures are distributed alike.
    Level.SEMANTIC: Scale(0.4, 1, 0.68, ((0.85, "Very close"), (0.75, "Close"), (0.6, "Loosely related"))),
}
# Words never come as near to a picture as another picture does.
WORDS = {
    SEMANTIC: Scale(0.1, 0.4, 0.235, ((0.29, "Very close"), (0.26, "Close"), (0.21, "Loosely related"))),
    SIGLIP_SEMANTIC: Scale(0, 0.25, 0.08, ((0.14, "Very close"), (0.1, "Close"), (0.06, "Loosely related"))),
}
MIXED = Scale(0, 0.6, -1, ((-1, "Best matches"),))
COLOURS = Scale(0, 1, 0.22, ((0.7, "Mostly these colours"), (0.45, "Much of them"), (0, "A touch of them")))
FILTERED = Scale(0, 1, -1, ((-1, "Pictures that pass the filters"),))


def pixel_score(proof: Proof | None, hash_match: float) -> float:
    return PROVED_SCORES[proof.relation] if proof and proof.is_copy else UNPROVED_WEIGHT * hash_match


def with_geometry(score: float, points: int, head: Head) -> float:
    """Features that agree on one viewpoint close part of the gap to a perfect score."""
    points = max(0, points - CHANCE_POINTS)
    return score + (1 - score) * GEOMETRY_WEIGHT["tuned" if head.tuning else "untuned"] * points / (
        points + HALFWAY_POINTS
    )


def reranked(hits: Hits, head: Head, points_with: Callable[[int], int]) -> Hits:
    best = [(each, with_geometry(score, points_with(each), head)) for each, score in hits[:RERANKED]]
    return sorted(best, key=lambda hit: -hit[1]) + hits[RERANKED:]


def neighbour_rerank(
    hits: Hits, query: np.ndarray, index: "ExactIndex", vectors_of: Callable[[list[int]], np.ndarray]
) -> Hits:
    """Let the best hits trade places by how well their own neighbours match. The scores stay with the places.

    A look-alike shot from the same spot can beat the right item, but the pictures around it do not.
    """
    start = sum(score >= SURE for _, score in hits[:TRADING])
    trading = hits[start:TRADING]
    if len(trading) < 2:
        return hits
    around = index.search(vectors_of([each for each, _ in trading]), COMPANY)
    support = unit(np.stack([vectors_of([each for each, _ in near]).mean(axis=0) for near in around])) @ query
    order = np.argsort(
        -(COMPANY_WEIGHT * support + (1 - COMPANY_WEIGHT) * np.array([s for _, s in trading])), kind="stable"
    )
    return (
        hits[:start]
        + [(trading[new][0], score) for new, (_, score) in zip(order, trading, strict=True)]
        + hits[TRADING:]
    )


def hash_match(hashes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The share of agreeing bits between one picture's 8 hashes and each upright hash, in the best orientation."""
    return 1 - np.bitwise_count(hashes[:, None] ^ others).sum(axis=2).min(axis=0) / 64
