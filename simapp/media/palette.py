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
    """Find a picture's main colours. Give their RGB rows and their shares of the picture, the largest first.

    Transparency is no colour, so in an RGBA image each pixel counts by its opacity.
    """
    rgb, weights = _samples(image)
    if len(rgb) == 0:
        return np.zeros((PALETTE_SIZE, 3), np.uint8), np.zeros(PALETTE_SIZE)
    points = weighted_oklab(rgb)
    centres = _far_apart_centres(points)
    for _ in range(KMEANS_ROUNDS):
        # The squared distances, less a term that is the same for every centre.
        nearest = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
        membership = np.eye(PALETTE_SIZE)[nearest].T * weights
        counts = membership.sum(axis=1)
        divisors = np.where(counts > 0, counts, 1)[:, None]
        centres = membership @ points / divisors
    colours = (membership @ rgb / divisors).round().astype(np.uint8)
    order = np.argsort(-counts, kind="stable")
    return colours[order], counts[order] / weights.sum()


def _samples(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """The mean colours of a grid of cells, and their opacities. Cells that are wholly transparent are left out."""
    size = SAMPLE_SIDE, SAMPLE_SIDE
    if image.mode != "RGBA":
        return np.asarray(image.resize(size, Image.Resampling.BOX)).reshape(-1, 3), np.ones(SAMPLE_SIDE**2)
    # Pillow would premultiply in 8 bits, which loses the colour of a thin line.
    *channels, alpha = np.asarray(image, np.float32).transpose(2, 0, 1)
    planes = [*(channel * alpha for channel in channels), alpha]
    shrunk = [np.asarray(Image.fromarray(plane).resize(size, Image.Resampling.BOX)) for plane in planes]
    cells = np.dstack(shrunk).reshape(-1, 4)
    visible = cells[cells[:, 3] > 0]
    return visible[:, :3] / visible[:, 3:], visible[:, 3] / 255


def _far_apart_centres(points: np.ndarray) -> np.ndarray:
    """Seed k-means with the mean and then with far points, so that a small red boat keeps its colour."""
    centres = [points.mean(axis=0)]
    distances = np.full(len(points), np.inf)
    for _ in range(PALETTE_SIZE - 1):
        distances = np.minimum(distances, ((points - centres[-1]) ** 2).sum(axis=1))
        at_99th_percentile = np.argsort(distances)[-len(points) // 100]
        centres.append(points[at_99th_percentile])
    return np.array(centres)
