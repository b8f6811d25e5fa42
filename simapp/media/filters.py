"""Image filters on arrays, for sharpness measures and for comparing pictures."""

import math
from collections.abc import Callable

import cv2
import numpy as np

# How far a Gaussian kernel reaches to each side. OpenCV's own choice for floats takes half as long again.
KERNEL_SIGMAS = 2.6


def blur(values: np.ndarray, sigma: float) -> np.ndarray:
    """Apply a Gaussian blur."""
    width = 2 * math.ceil(KERNEL_SIGMAS * sigma) + 1
    return cv2.GaussianBlur(values, (width, width), sigma)


def band(grey: np.ndarray, fine: float, coarse: float) -> np.ndarray:
    """Band-pass filter an image, as the difference of two Gaussian blurs. A `fine` of 0 makes it a high-pass."""
    values = grey.astype(np.float32)
    finer = blur(values, fine) if fine else values
    return finer - blur(values, coarse)


def cell_means(values: np.ndarray, cell: int) -> np.ndarray:
    """Average-pool an image over square cells. The last row and column of cells take in what is left over."""
    return _pool(values.astype(np.float32, copy=False), cell, np.mean)


def cell_peaks(values: np.ndarray, cell: int) -> np.ndarray:
    """Max-pool an image over the cells that `cell_means` averages."""
    return _pool(values, cell, np.max)


def local_contrast(channel: np.ndarray, window: int = 7) -> np.ndarray:
    """The range of the values around each pixel, which is the morphological gradient."""
    return cv2.morphologyEx(channel, cv2.MORPH_GRADIENT, np.ones((window, window), np.uint8))


def erode(mask: np.ndarray, width: int) -> np.ndarray:
    """Shrink a mask by a square of this width, from the image's edge too."""
    return cv2.erode(mask.astype(np.uint8), np.ones((width, width), np.uint8), borderValue=0) > 0


def dilate(mask: np.ndarray, width: int) -> np.ndarray:
    """Grow a mask by a square of this width."""
    return cv2.dilate(mask.astype(np.uint8), np.ones((width, width), np.uint8)) > 0


def _pool(values: np.ndarray, cell: int, reduce: Callable[..., np.ndarray]) -> np.ndarray:
    """Pool the rows, and then the columns as rows. NumPy is fast only where it combines whole rows."""
    for _ in range(2):
        last = max(0, len(values) // cell - 1) * cell
        whole_cells = reduce(values[:last].reshape(-1, cell, *values.shape[1:]), axis=1)
        rows = np.concatenate([whole_cells, reduce(values[last:], axis=0, keepdims=True)])
        values = np.ascontiguousarray(rows.swapaxes(0, 1))
    return values
