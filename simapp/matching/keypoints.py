"""Local features, and the geometry on which two pictures' features agree."""

from dataclasses import dataclass

import cv2
import numpy as np

# SIFT doubles its input, so this area sees what a 512 x 384 picture shows.
SKETCH_AREA = 256 * 192
MAX_POINTS = 400
RATIO = 0.8

# Mirroring a patch flips the rows of its descriptor and reverses its orientation bins.
_MIRRORED_ORDER = np.arange(128).reshape(4, 4, 8)[::-1, :, -np.arange(8)].ravel()


@dataclass(frozen=True)
class Keypoints:
    """The SIFT features of a picture, at the `size` to which it was scaled for them."""

    points: np.ndarray
    descriptors: np.ndarray  # RootSIFT, in bytes, with a length of 255
    size: tuple[int, int]

    def mirrored(self) -> "Keypoints":
        """The features that the picture's mirror image has."""
        points = (self.points * (-1, 1) + (self.size[0], 0)).astype(np.float32)
        return Keypoints(points, self.descriptors[:, _MIRRORED_ORDER], self.size)


def detect(grey: np.ndarray) -> Keypoints:
    """Find the strongest features of a picture."""
    scale = (SKETCH_AREA / grey.size) ** 0.5
    size = max(8, round(grey.shape[1] * scale)), max(8, round(grey.shape[0] * scale))
    sketch = cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    sift = cv2.SIFT_create(MAX_POINTS, contrastThreshold=0.01, enable_precise_upscale=True)
    found, descriptors = sift.detectAndCompute(sketch, None)
    if not found:
        return Keypoints(np.empty((0, 2), np.float32), np.empty((0, 128), np.uint8), size)
    descriptors = np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1))
    return Keypoints(cv2.KeyPoint_convert(found) + 0.5, (255 * descriptors).round().astype(np.uint8), size)


def matches(a: Keypoints, b: Keypoints, ratio: float = RATIO) -> tuple[np.ndarray, np.ndarray]:
    """The places in a and in b of features that clearly choose each other."""
    if len(a.points) < 2 or len(b.points) < 2:
        return a.points[:0], b.points[:0]
    similarity = _unit(a.descriptors) @ _unit(b.descriptors).T
    rows, best = np.arange(len(similarity)), similarity.argmax(axis=1)
    top = similarity[rows, best]
    mutual = top >= similarity.max(axis=0)[best]
    similarity[rows, best] = -1
    clear = mutual & (1 - top < ratio**2 * (1 - similarity.max(axis=1)))
    return a.points[clear], b.points[best[clear]]


def _unit(descriptors: np.ndarray) -> np.ndarray:
    values = descriptors.astype(np.float32)
    return values / np.sqrt(np.einsum("ij,ij->i", values, values) + 1e-6)[:, None]
