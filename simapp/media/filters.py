"""Image filters on arrays, for sharpness measures and for comparing pictures."""

import cv2
import numpy as np

CONTRAST_WINDOW = (7, 7)


def blur(values: np.ndarray, sigma: float) -> np.ndarray:
    """Apply a Gaussian blur."""
    return cv2.GaussianBlur(values, (0, 0), sigma)


def band(grey: np.ndarray, fine: float, coarse: float) -> np.ndarray:
    """Band-pass filter an image, as the difference of two Gaussian blurs. A `fine` of 0 makes it a high-pass."""
    values = grey.astype(np.float32)
    finer = blur(values, fine) if fine else values
    return finer - blur(values, coarse)


def cell_means(values: np.ndarray, cell: int) -> np.ndarray:
    """Average-pool an image over square cells of about `cell` pixels a side."""
    size = max(1, values.shape[1] // cell), max(1, values.shape[0] // cell)
    return cv2.resize(values.astype(np.float32, copy=False), size, interpolation=cv2.INTER_AREA)


def cell_peaks(values: np.ndarray, cell: int) -> np.ndarray:
    """Max-pool an image over the cells that `cell_means` averages."""
    for axis, length in enumerate(values.shape):
        count = max(1, length // cell)
        values = np.maximum.reduceat(values, np.arange(count) * length // count, axis=axis)
    return values


def local_contrast(channel: np.ndarray) -> np.ndarray:
    """The range of the values around each pixel, which is the morphological gradient."""
    return cv2.morphologyEx(channel, cv2.MORPH_GRADIENT, np.ones(CONTRAST_WINDOW, np.uint8)).astype(np.float32)
