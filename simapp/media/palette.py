"""Extract a picture's main colours by k-means, in a colour space where distance follows the eye."""

import numpy as np
from PIL import Image

from simapp.media.spaces import srgb_to_linear
from simapp.models import PALETTE_SIZE

SAMPLE_SIDE = 40
KMEANS_ROUNDS = 4
LINEAR_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]], np.float32)
CONES_TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]], np.float32)
# A colour in shade is still that colour, so lightness counts less than hue.
AXIS_WEIGHTS = np.array([0.5, 1, 1], np.float32)


def weighted_oklab(rgb: np.ndarray) -> np.ndarray:
    """Convert 8-bit sRGB to Oklab with its lightness weighted down, in which near colours look alike."""
    linear = srgb_to_linear(rgb.astype(np.float32) / 255)
    return np.cbrt(linear @ LINEAR_TO_CONES.T) @ CONES_TO_OKLAB.T * AXIS_WEIGHTS


def palette(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """Find a picture's main colours. Give their RGB rows and their shares of the picture, the largest first."""
    rgb = np.asarray(image.resize((SAMPLE_SIDE, SAMPLE_SIDE), Image.Resampling.BOX)).reshape(-1, 3)
    points = weighted_oklab(rgb)
    centres = _far_apart_centres(points)
    for _ in range(KMEANS_ROUNDS):
        # The squared distances, less a term that is the same for every centre.
        nearest = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
        membership = np.eye(PALETTE_SIZE)[nearest].T
        counts = membership.sum(axis=1)
        centres = membership @ points / np.maximum(counts, 1)[:, None]
    colours = (membership @ rgb / np.maximum(counts, 1)[:, None]).round().astype(np.uint8)
    order = np.argsort(-counts, kind="stable")
    return colours[order], counts[order] / len(points)


def _far_apart_centres(points: np.ndarray) -> np.ndarray:
    """Seed k-means with the mean and then with far points, so that a small red boat keeps its colour."""
    centres = [points.mean(axis=0)]
    distances = np.full(len(points), np.inf)
    for _ in range(PALETTE_SIZE - 1):
        distances = np.minimum(distances, ((points - centres[-1]) ** 2).sum(axis=1))
        at_99th_percentile = np.argsort(distances)[-len(points) // 100]
        centres.append(points[at_99th_percentile])
    return np.array(centres)
