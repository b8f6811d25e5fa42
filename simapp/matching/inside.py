"""Locate one picture as a part of another, by compact SIFT features, a vote on the pose, and a look at the pixels."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from simapp.media.filters import band

# A feature as it is cached: its place, size and angle, and one bit for each of the descriptor's 128 values.
FEATURE = np.dtype([("x", "<f2"), ("y", "<f2"), ("size", "<f2"), ("angle", "<f2"), ("bits", "u1", 16)])
MAX_FEATURES = 1500  # 36 kB
CONTRAST_THRESHOLD = 0.02
BIT_QUANTILE = 0.6
# The part is small where it is found, so only its coarse features are of use.
QUERY_SIDE = 320
MAX_QUERY_FEATURES = 300

# A match must be this much nearer than the next best, unless it is so near that the part may be there twice.
RATIO = 0.9
SURE_BITS = 10
MAX_BITS = 26
# Two matches agree if their scales and angles differ by less than this share, and if the pose of one predicts the place
# of the other to within a share of their distance plus some pixels.
MAX_POSE_GAP = 0.5
MAX_PLACE_GAP = (0.3, 3)
MAX_ERROR_PIXELS = 3
MIN_INLIERS = 4
# This many inliers beyond those that any pose has give a score of a half, without any help from the pixels.
FREE_INLIERS = 3
HALFWAY_INLIERS = 12
# Unrelated areas correlate up to this much.
CHANCE_CORRELATION = 0.2
DETAIL_BAND = (1, 4)
MIN_FOUND_SIDE = 12
MAX_SKEW = 2.5

TwoNearest = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Placement:
    """Where a part was found, and how surely."""

    score: float  # from 0 to 1
    edges: tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture's sides


def local_features(thumbnail: Image.Image) -> np.ndarray:
    """The features of a picture that parts are looked for in."""
    return _strongest_features(np.asarray(thumbnail.convert("L")), MAX_FEATURES, lambda point: point.response)


class Part:
    """The picture to look for."""

    def __init__(self, thumbnail: Image.Image, two_nearest: TwoNearest) -> None:
        """`two_nearest` gives the Hamming distances and rows of each descriptor's two nearest among others."""
        scale = QUERY_SIDE / max(thumbnail.size)
        size = max(1, round(thumbnail.width * scale)), max(1, round(thumbnail.height * scale))
        self._grey = np.asarray(thumbnail.convert("L").resize(size, Image.Resampling.LANCZOS))
        self._features = _strongest_features(self._grey, MAX_QUERY_FEATURES, lambda point: point.size * point.response)
        self._two_nearest = two_nearest

    @property
    def has_detail(self) -> bool:
        """Whether it has enough features to be found anywhere."""
        return len(self._features) >= MIN_INLIERS

    def locate(self, features: np.ndarray, open_thumbnail: Callable[[], Image.Image]) -> Placement | None:
        """Find the part in a picture with these features. Its thumbnail is opened only if they fit a pose."""
        if len(features) < MIN_INLIERS or not self.has_detail:
            return None
        distances, rows = self._two_nearest(self._features["bits"], features["bits"])
        nearest, second = distances.T
        is_match = ((nearest < RATIO * second) & (nearest <= MAX_BITS)) | (nearest <= SURE_BITS)
        if is_match.sum() < MIN_INLIERS:
            return None
        fitted = _fit(*_agreeing_places(self._features[is_match], features[rows[is_match, 0]]))
        return None if fitted is None else self._check(*fitted, np.asarray(open_thumbnail().convert("L")))

    def _check(self, transform: np.ndarray, inliers: int, grey: np.ndarray) -> Placement | None:
        """Score a pose by its inliers, and by how well the fine detail of the two pictures correlates there."""
        height, width = self._grey.shape
        largest, smallest = np.linalg.svd(transform[:, :2], compute_uv=False)
        is_plausible = np.linalg.det(transform[:, :2]) > 0 and largest <= MAX_SKEW * smallest
        if not is_plausible or largest * max(width, height) < MIN_FOUND_SIDE:
            return None
        scale = min(1, largest)
        size = max(2, round(width * scale)), max(2, round(height * scale))
        expected = cv2.resize(self._grey, size, interpolation=cv2.INTER_AREA)
        to_picture = transform * (width / size[0], height / size[1], 1)
        found = cv2.warpAffine(grey, to_picture, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        a, b = (band(pixels.astype(np.float32), *DETAIL_BAND).ravel() for pixels in (expected, found))
        correlation = a @ b / max(float(np.linalg.norm(a) * np.linalg.norm(b)), 1)

        by_inliers = 1 - HALFWAY_INLIERS / (inliers - FREE_INLIERS + HALFWAY_INLIERS)
        by_pixels = np.interp(correlation, (CHANCE_CORRELATION, 1), (0, 1))
        corners = np.array([(0, 0, 1), (width, 0, 1), (0, height, 1), (width, height, 1)]) @ transform.T
        shares = (corners / grey.shape[::-1]).clip(0, 1)
        (left, top), (right, bottom) = shares.min(axis=0).tolist(), shares.max(axis=0).tolist()
        return Placement(float(1 - (1 - by_inliers) * (1 - by_pixels)), (left, top, right, bottom))


def _strongest_features(grey: np.ndarray, count: int, strength: Callable[[cv2.KeyPoint], float]) -> np.ndarray:
    sift = cv2.SIFT_create(MAX_FEATURES, contrastThreshold=CONTRAST_THRESHOLD, enable_precise_upscale=True)
    points, descriptors = sift.detectAndCompute(grey, None)
    if not points:
        return np.zeros(0, FEATURE)
    bits = np.packbits(descriptors > np.quantile(descriptors, BIT_QUANTILE, axis=1, keepdims=True), axis=1)
    rows = [(*point.pt, point.size, point.angle, code) for point, code in zip(points, bits, strict=True)]
    return np.array(rows, FEATURE)[np.argsort([-strength(point) for point in points], kind="stable")[:count]]


def _agreeing_places(in_part: np.ndarray, in_picture: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the largest set of matches that agree on one pose, as complex numbers.

    A single match gives a whole pose, by its two sizes and angles.
    """
    a, b = (each["x"].astype(np.float32) + 1j * each["y"].astype(np.float32) for each in (in_part, in_picture))
    turns = np.radians(in_picture["angle"].astype(np.float32) - in_part["angle"])
    poses = in_picture["size"].astype(np.float32) / in_part["size"] * np.exp(1j * turns)
    predicted = poses[:, None] * (a - a[:, None])
    share, pixels = MAX_PLACE_GAP
    agree = abs(b - b[:, None] - predicted) < share * abs(predicted) + pixels
    agree &= abs(poses / poses[:, None] - 1) < MAX_POSE_GAP
    best = agree[agree.sum(axis=1).argmax()]
    places, distinct = np.unique(b[best], return_index=True)
    return a[best][distinct], places


def _fit(in_part: np.ndarray, in_picture: np.ndarray) -> tuple[np.ndarray, int] | None:
    """The affine transform from the part to the picture with its number of inliers, if it has enough."""
    if len(in_part) < MIN_INLIERS:
        return None
    a, b = (np.stack([places.real, places.imag], axis=1).astype(np.float32) for places in (in_part, in_picture))
    # Few matches would fit a skewed transform by chance.
    estimate = cv2.estimateAffine2D if len(a) >= 2 * MIN_INLIERS else cv2.estimateAffinePartial2D
    transform, fits = estimate(a, b, ransacReprojThreshold=MAX_ERROR_PIXELS)
    return None if transform is None or fits.sum() < MIN_INLIERS else (transform, int(fits.sum()))
