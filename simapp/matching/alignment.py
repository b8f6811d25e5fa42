"""Guess how one picture lies on another.

A placement is a 3 x 3 affine matrix from a to b, with the sides of each picture scaled to 1.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from simapp.matching import keypoints
from simapp.matching.match_image import MatchImage

MIN_OUTLINE_MATCH = 0.6
MIN_POINTS = 5
# In a true copy nearly every match fits the one placement. In another shot, depth spoils that.
MIN_FITTING_SHARE = 0.5

_MIRROR = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
_QUARTER_TURN = np.array([[0.0, 1, 0], [-1, 0, 1], [0, 0, 1]])
_SAMPLES = np.vstack([(np.indices((50, 50)).reshape(2, -1) + 0.5) / 50, np.ones(2500)])


def placements(a: MatchImage, b: MatchImage) -> Iterator[np.ndarray]:
    """The placements worth checking, the cheapest first."""
    match, whole = outline_match(a, b)
    if match > MIN_OUTLINE_MATCH:
        yield whole
    if (direct := _by_points(a.keypoints, b.keypoints)) is not None:
        yield direct
    if (mirrored := _by_points(a.keypoints.mirrored(), b.keypoints)) is not None:
        yield mirrored @ _MIRROR


def in_pixels(placement: np.ndarray, a_shape: tuple[int, ...], b_shape: tuple[int, ...]) -> np.ndarray:
    """The same map between the pixel centres of two arrays."""
    return pixel_grid(b_shape) @ placement @ np.linalg.inv(pixel_grid(a_shape))


def pixel_grid(shape: tuple[int, ...]) -> np.ndarray:
    return np.array([[shape[1], 0, -0.5], [0, shape[0], -0.5], [0, 0, 1]])


def corners(placement: np.ndarray) -> np.ndarray:
    """Where a's corners fall in b."""
    return (placement @ np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 1]]))[:2].T


def covered_share(placement: np.ndarray) -> float:
    """The share of b that a covers."""
    in_a = np.linalg.inv(placement)[:2] @ _SAMPLES
    return float(((in_a > 0) & (in_a < 1)).all(axis=0).mean())


def outline_match(a: MatchImage, b: MatchImage) -> tuple[float, np.ndarray]:
    """How well the whole frames match in the best of the 8 orientations, and that orientation."""
    best_match, best = -1.0, np.eye(3)
    for outline, flip in ((a.outline, np.eye(3)), (a.outline[:, ::-1], _MIRROR)):
        for turns in range(4):
            match = float((np.rot90(outline, turns) * b.outline).sum())
            if match > best_match + 0.01:  # a symmetric picture stays upright
                best_match, best = match, np.linalg.matrix_power(_QUARTER_TURN, turns) @ flip
    return best_match, best


def _by_points(a: keypoints.Keypoints, b: keypoints.Keypoints) -> np.ndarray | None:
    in_a, in_b = keypoints.matches(a, b)
    if len(in_a) < MIN_POINTS:
        return None
    fit, inliers = cv2.estimateAffinePartial2D(in_a, in_b, ransacReprojThreshold=1.5, maxIters=60)
    if fit is None or inliers.sum() < max(MIN_POINTS, MIN_FITTING_SHARE * len(in_a)):
        return None
    placement = np.diag([1 / b.size[0], 1 / b.size[1], 1]) @ np.vstack([fit, [0, 0, 1]]) @ np.diag([*a.size, 1])
    return placement if 1 / 30 < abs(np.linalg.det(placement)) < 30 else None
