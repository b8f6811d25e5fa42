"""Draw where two aligned pictures differ, for a person to look at."""

import cv2
import numpy as np
from PIL import Image

from simapp.matching.alignment import pixel_grid
from simapp.matching.overlay import warp
from simapp.media.arrays import size_of, to_grey
from simapp.media.decode import decode_pixels
from simapp.media.filters import blur
from simapp.media.fingerprint import as_jpeg, shrink_to_fit

DIFFERENCE_SIDE = 2400
GLOW = (255, 176, 32)


def difference_map(a: bytes, b: bytes, transform: tuple[float, ...]) -> bytes:
    """Picture a, dimmed, glowing where b differs from it."""
    x, y = (np.asarray(shrink_to_fit(decode_pixels(data, DIFFERENCE_SIDE), DIFFERENCE_SIDE)) for data in (a, b))
    size = size_of(x)
    to_a = pixel_grid(x.shape) @ np.linalg.inv(np.reshape([*transform, 0, 0, 1], (3, 3)))
    shared = cv2.warpAffine(np.ones(y.shape[:2], np.uint8), (to_a @ np.linalg.inv(pixel_grid(y.shape)))[:2], size)
    # Judged at the coarser of the two resolutions, or a smaller copy would glow along every edge.
    coarseness = max(1.0, float(np.linalg.norm(to_a[:2, 0])) / y.shape[1])
    gap = np.abs(blur(x.astype(np.float32) - warp(y, to_a, size), coarseness)).max(axis=2) * shared
    glow = np.clip((gap - 4) / 28, 0, 1)[..., None]
    dimmed = to_grey(x)[..., None] * (0.12 + 0.23 * shared[..., None])
    return as_jpeg(Image.fromarray(np.uint8(dimmed * (1 - glow) + glow * GLOW)))
