"""Image filters on arrays, for sharpness measures and for comparing pictures."""

import cv2
import numpy as np


def blur(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values, (0, 0), sigma)


def band(grey: np.ndarray, fine: float, coarse: float) -> np.ndarray:
    """The detail between two scales."""
    values = grey.astype(np.float32)
    return (blur(values, fine) if fine else values) - blur(values, coarse)


def cell_means(values: np.ndarray, cell: int) -> np.ndarray:
    size = max(1, values.shape[1] // cell), max(1, values.shape[0] // cell)
    return cv2.resize(values.astype(np.float32, copy=False), size, interpolation=cv2.INTER_AREA)


def cell_peaks(values: np.ndarray, cell: int) -> np.ndarray:
    """The largest value in each of the cells that `cell_means` averages."""
    for axis, length in enumerate(values.shape):
        count = max(1, length // cell)
        values = np.maximum.reduceat(values, np.arange(count) * length // count, axis=axis)
    return values


def local_contrast(channel: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(channel, cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8)).astype(np.float32)
