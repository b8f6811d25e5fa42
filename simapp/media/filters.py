"""Image filters on arrays, for sharpness measures and for comparing pictures."""

import cv2
import numpy as np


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
    """Max-pool an image over as many cells as `cell_means` gives. The last row and column take in what is left over."""
    return _row_peaks(cv2.transpose(_row_peaks(values, cell)), cell).T


def local_contrast(channel: np.ndarray, window: int = 7) -> np.ndarray:
    """The range of the values around each pixel, which is the morphological gradient."""
    return cv2.morphologyEx(channel, cv2.MORPH_GRADIENT, np.ones((window, window), np.uint8))


def erode(mask: np.ndarray, width: int) -> np.ndarray:
    """Shrink a mask by a square of this width, from the image's edge too."""
    return cv2.erode(mask.astype(np.uint8), np.ones((width, width), np.uint8), borderValue=0) > 0


def dilate(mask: np.ndarray, width: int) -> np.ndarray:
    """Grow a mask by a square of this width."""
    return cv2.dilate(mask.astype(np.uint8), np.ones((width, width), np.uint8)) > 0


def _row_peaks(values: np.ndarray, cell: int) -> np.ndarray:
    last = max(0, len(values) // cell - 1) * cell
    whole_cells = values[:last].reshape(-1, cell, values.shape[1]).max(axis=1)
    return np.vstack([whole_cells, values[last:].max(axis=0)])
