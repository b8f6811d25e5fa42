"""A picture's main colours, and how near two colours look."""

import numpy as np
from PIL import Image

from simapp.models import PALETTE_SIZE

SAMPLE_SIDE, ROUNDS = 40, 4
LINEAR_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]], np.float32)
CONES_TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]], np.float32)
# A colour in shade is still that colour, so lightness counts less than hue.
EMPHASIS = np.array([0.5, 1, 1], np.float32)


def appearance(rgb: np.ndarray) -> np.ndarray:
    """Oklab, in which distance follows the eye."""
    values = rgb.astype(np.float32) / 255
    linear = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
    return np.cbrt(linear @ LINEAR_TO_CONES.T) @ CONES_TO_OKLAB.T * EMPHASIS


def palette(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """RGB rows and their shares of the picture, the largest first. It is k-means from far-apart starts."""
    rgb = np.asarray(image.resize((SAMPLE_SIDE, SAMPLE_SIDE), Image.Resampling.BOX)).reshape(-1, 3)
    points = appearance(rgb)
    centres, gaps = [points.mean(axis=0)], np.full(len(points), np.inf)
    for _ in range(PALETTE_SIZE - 1):  # so that a small red boat keeps its colour
        gaps = np.minimum(gaps, ((points - centres[-1]) ** 2).sum(axis=1))
        centres.append(points[np.argsort(gaps)[-len(points) // 100]])
    means = np.array(centres)
    for _ in range(ROUNDS):
        members = np.eye(PALETTE_SIZE)[((means**2).sum(axis=1) - 2 * points @ means.T).argmin(axis=1)].T
        counts = members.sum(axis=1)
        means = members @ points / np.maximum(counts, 1)[:, None]
    order = np.argsort(-counts, kind="stable")
    return (members @ rgb / np.maximum(counts, 1)[:, None]).round().astype(np.uint8)[order], counts[order] / len(points)
