"""Geometric verification: the evidence from local features that two pictures show one subject."""

import cv2
import numpy as np

from simapp.matching.keypoints import Keypoints, matches

# Looser than for a copy, since the windows of a building all look alike.
RATIO = 0.9
MAX_ERROR_PIXELS = 6
RANSAC_ITERATIONS = 500
# Unrelated pictures have up to this many inliers, and this many more make half of the full evidence.
CHANCE_INLIERS = 5
HALFWAY_INLIERS = 15
# The subject is taken to lie in the middle, under a Gaussian with this deviation as a share of each side.
SUBJECT_DEVIATION = 0.12
# Inliers that are less central than the first of these count as background, and from the second on they count fully.
CENTRALITIES = (0.15, 0.7)


def keypoint_evidence(a: Keypoints, b: Keypoints) -> float:
    """From 0 to 1, how strongly the features that fit one change of viewpoint speak for one subject.

    Inliers that avoid the middle of either picture show a shared background, and count for nothing.
    """
    in_a, in_b = matches(a, b, RATIO)
    if len(in_a) <= CHANCE_INLIERS:
        return 0
    _, fits = cv2.estimateAffine2D(
        in_a, in_b, ransacReprojThreshold=MAX_ERROR_PIXELS, maxIters=RANSAC_ITERATIONS, refineIters=0
    )
    if fits is None:
        return 0
    in_a, in_b = in_a[fits.ravel() > 0], in_b[fits.ravel() > 0]
    excess = len(np.unique(in_b, axis=0)) - CHANCE_INLIERS
    if excess <= 0:
        return 0
    centrality = min(_centrality(in_a, a), _centrality(in_b, b))
    return float(np.interp(centrality, CENTRALITIES, (0, 1))) * excess / (excess + HALFWAY_INLIERS)


def _centrality(inliers: np.ndarray, keypoints: Keypoints) -> float:
    """How near the middle some inliers lie. It is 1 if they are spread like all the picture's features."""

    def mean_weight(points: np.ndarray) -> float:
        offsets = (points / keypoints.size - 0.5) / SUBJECT_DEVIATION
        return float(np.exp(-(offsets**2).sum(axis=1) / 2).mean())

    return mean_weight(inliers) / mean_weight(keypoints.points)
