"""What a score means at each level. docs/levels.md gives the reasons for these numbers."""

from dataclasses import dataclass

from simapp.imaging.keypoints import agreeing_points
from simapp.imaging.proof.specimen import Specimen
from simapp.records import Level, Proof, Relation

PROVED_SCORES = {Relation.IDENTICAL: 1.0, Relation.RESAVED: 0.98, Relation.EDITED: 0.9}
# Unproved, even an equal hash stays below every proved copy.
UNPROVED_WEIGHT = 0.8

CHANCE_POINTS, HALFWAY_POINTS, GEOMETRY_WEIGHT = 5, 15, 0.8


@dataclass(frozen=True)
class Scale:
    lowest: float
    highest: float
    threshold: float
    bands: tuple[tuple[float, str], ...]  # each with the least score that it takes, the strongest first

    def band(self, score: float) -> str:
        return next((name for least, name in self.bands if score >= least), "Far")


SCALES = {
    Level.PIXEL: Scale(
        0.5, 1, 0.85, ((0.95, "The same picture"), (0.85, "Edited copies"), (0, "Alike, but not proved to be copies"))
    ),
    Level.INSTANCE: Scale(0.5, 1, 0.78, ((0.9, "Very close"), (0.82, "Close"), (0.7, "Loosely related"))),
    Level.SEMANTIC: Scale(0.4, 1, 0.68, ((0.85, "Very close"), (0.75, "Close"), (0.6, "Loosely related"))),
}
# CLIP's words never come as near to a picture as another picture does.
WORDS = Scale(0.1, 0.4, 0.235, ((0.29, "Very close"), (0.26, "Close"), (0.21, "Loosely related")))


def pixel_score(proof: Proof | None, hash_match: float) -> float:
    return PROVED_SCORES[proof.relation] if proof and proof.is_copy else UNPROVED_WEIGHT * hash_match


def with_geometry(score: float, a: Specimen, b: Specimen) -> float:
    """Features that agree on one viewpoint close part of the gap to a perfect score."""
    points = max(0, agreeing_points(a.keypoints, b.keypoints) - CHANCE_POINTS)
    return score + (1 - score) * GEOMETRY_WEIGHT * points / (points + HALFWAY_POINTS)
