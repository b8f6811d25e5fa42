"""Guess how one picture lies on another.

A transform is a 3 x 3 affine matrix from picture a to picture b, with the sides of each picture scaled to 1.
"""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

from simapp.matching import keypoints
from simapp.matching.match_image import MatchImage

MIN_OUTLINE_MATCH = 0.6
MIN_LOOSE_OUTLINE_MATCH = 0.4
MIN_INLIERS = 5
# In a true copy nearly every match fits the one transform. In another shot, depth spoils that.
MIN_INLIER_SHARE = 0.5
MIN_LOOSE_INLIER_SHARE = 0.35
# One picture may show this many times the area of the other.
MAX_AREA_RATIO = 30

_MIRROR = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
_QUARTER_TURN = np.array([[0.0, 1, 0], [-1, 0, 1], [0, 0, 1]])
_SAMPLES = np.vstack([(np.indices((50, 50)).reshape(2, -1) + 0.5) / 50, np.ones(2500)])
Matches = tuple[np.ndarray, np.ndarray]


class Aligner:
    """Proposes transforms between two pictures, the cheapest first. Keypoints are found only if they are needed."""

    def __init__(self, a: MatchImage, b: MatchImage) -> None:
        self._a = a
        self._b = b
        self._outline_match, self._whole_frame = outline_match(a, b)

    def guesses(self) -> Iterator[np.ndarray]:
        """The transforms that an exact copy can have: the whole frame, or a scale, a rotation and a shift."""
        if self._outline_match > MIN_OUTLINE_MATCH:
            yield self._whole_frame
        for (in_a, in_b), flip in self._matches():
            fit, inliers = cv2.estimateAffinePartial2D(in_a, in_b, ransacReprojThreshold=1.5, maxIters=60)
            yield from self._accepted(fit, inliers, MIN_INLIER_SHARE, flip)

    def loose_guesses(self) -> Iterator[np.ndarray]:
        """The same for a degraded copy, whose matches are fewer and less exact, and which may have been stretched."""
        if self._outline_match > MIN_LOOSE_OUTLINE_MATCH:
            yield self._whole_frame
        for (in_a, in_b), flip in self._matches():
            fit, inliers = cv2.estimateAffine2D(in_a, in_b, ransacReprojThreshold=2, maxIters=200)
            yield from self._accepted(fit, inliers, MIN_LOOSE_INLIER_SHARE, flip)

    def _matches(self) -> Iterator[tuple[Matches, np.ndarray]]:
        if len(self._direct_matches[0]) >= MIN_INLIERS:
            yield self._direct_matches, np.eye(3)
        if len(self._mirrored_matches[0]) >= MIN_INLIERS:
            yield self._mirrored_matches, _MIRROR

    @cached_property
    def _direct_matches(self) -> Matches:
        return keypoints.matches(self._a.keypoints, self._b.keypoints)

    @cached_property
    def _mirrored_matches(self) -> Matches:
        return keypoints.matches(self._a.keypoints.mirrored(), self._b.keypoints)

    def _accepted(
        self, fit: np.ndarray | None, inliers: np.ndarray, min_share: float, flip: np.ndarray
    ) -> Iterator[np.ndarray]:
        """A fit between keypoints as a transform, if enough of the matches support it."""
        if fit is None or inliers.sum() < max(MIN_INLIERS, min_share * len(inliers)):
            return
        size_a, size_b = self._a.keypoints.size, self._b.keypoints.size
        transform = np.diag([1 / size_b[0], 1 / size_b[1], 1]) @ np.vstack([fit, [0, 0, 1]]) @ np.diag([*size_a, 1])
        if 1 / MAX_AREA_RATIO < abs(np.linalg.det(transform)) < MAX_AREA_RATIO:
            yield transform @ flip


def outline_match(a: MatchImage, b: MatchImage) -> tuple[float, np.ndarray]:
    """How well the whole frames match in the best of the 8 orientations, and that orientation."""
    best_match, best = -1.0, np.eye(3)
    for outline, flip in ((a.outline, np.eye(3)), (a.outline[:, ::-1], _MIRROR)):
        for turns in range(4):
            match = float((np.rot90(outline, turns) * b.outline).sum())
            if match > best_match + 0.01:  # a symmetric picture stays upright
                best_match, best = match, np.linalg.matrix_power(_QUARTER_TURN, turns) @ flip
    return best_match, best


def in_pixels(transform: np.ndarray, a_shape: tuple[int, ...], b_shape: tuple[int, ...]) -> np.ndarray:
    """The same map between the pixel centres of two arrays."""
    return pixel_grid(b_shape) @ transform @ np.linalg.inv(pixel_grid(a_shape))


def pixel_grid(shape: tuple[int, ...]) -> np.ndarray:
    """The map from the unit square to the pixel centres of an array."""
    return np.array([[shape[1], 0, -0.5], [0, shape[0], -0.5], [0, 0, 1]])


def corners(transform: np.ndarray) -> np.ndarray:
    """Where a's corners fall in b."""
    return (transform @ np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 1]]))[:2].T


def covered_share(transform: np.ndarray) -> float:
    """The share of b that a covers."""
    in_a = np.linalg.inv(transform)[:2] @ _SAMPLES
    return float(((in_a > 0) & (in_a < 1)).all(axis=0).mean())


def coefficients(transform: np.ndarray) -> tuple[float, ...]:
    """A transform as a `Proof` holds it."""
    return tuple(transform[:2].ravel().tolist())
