"""Lay two pictures on one pixel grid."""

from dataclasses import dataclass

import cv2
import numpy as np

from simapp.matching.alignment import corners, in_pixels, pixel_grid
from simapp.media.filters import band, cell_means

MIN_SIDE = 8
MIN_REFINEMENT = 0.04  # pixels


@dataclass(frozen=True)
class Overlay:
    a: np.ndarray
    b: np.ndarray
    shared: np.ndarray  # where both have pixels
    from_a: np.ndarray  # a's unit square to this grid
    from_b: np.ndarray

    @property
    def greys(self) -> tuple[np.ndarray, np.ndarray]:
        return cv2.cvtColor(self.a, cv2.COLOR_RGB2GRAY), cv2.cvtColor(self.b, cv2.COLOR_RGB2GRAY)


def overlay(a: np.ndarray, b: np.ndarray, placement: np.ndarray) -> Overlay | None:
    """The part that both show, on the grid of the one that shows it with fewer pixels."""
    if abs(np.linalg.det(in_pixels(placement, a.shape, b.shape))) > 1.001:
        flipped = overlay(b, a, np.linalg.inv(placement))
        return flipped and Overlay(flipped.b, flipped.a, flipped.shared, flipped.from_b, flipped.from_a)

    outline = corners(placement).clip(0, 1) * b.shape[1::-1]
    left, top = np.ceil(outline.min(axis=0) - 0.25).astype(int)
    right, bottom = np.floor(outline.max(axis=0) + 0.25).astype(int)
    if min(right - left, bottom - top) < MIN_SIDE:
        return None
    from_b = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ pixel_grid(b.shape)
    from_a, size = from_b @ placement, (right - left, bottom - top)
    present = np.ones(a.shape[:2], np.uint8)
    shared = cv2.warpAffine(present, (from_a @ np.linalg.inv(pixel_grid(a.shape)))[:2], size, flags=cv2.INTER_NEAREST)
    return Overlay(warped(a, from_a, size), b[top:bottom, left:right], shared > 0, from_a, from_b)


def warped(pixels: np.ndarray, to_grid: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Draw a picture on a grid, given the map from its unit square."""
    width, height = np.linalg.norm(to_grid[:2, :2], axis=0)
    if width < 0.95 * pixels.shape[1] and height < 0.95 * pixels.shape[0]:  # warping alone would alias
        pixels = cv2.resize(pixels, (max(1, round(width)), max(1, round(height))), interpolation=cv2.INTER_AREA)
    matrix = (to_grid @ np.linalg.inv(pixel_grid(pixels.shape)))[:2]
    return cv2.warpAffine(pixels, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def glance(a: np.ndarray, b: np.ndarray, placement: np.ndarray) -> float:
    """The share of two small grey pictures that looks alike: enough to turn most guesses down without decoding."""
    laid = overlay(a, b, placement)
    if laid is None:
        return 0
    x, y = band(laid.a, 1, 3), band(laid.b, 1, 3)
    xx, yy, xy = (cell_means(product, 8) for product in (x * x, y * y, x * y))
    detailed = (np.maximum(xx, yy) > 4) & (cell_means(laid.shared, 8) > 0.99)
    return float(np.mean((xy > 0.85 * np.sqrt(xx * yy))[detailed])) if detailed.sum() > 8 else 1


def refine(laid: Overlay) -> tuple[np.ndarray, float] | None:
    """Follow corners from a to b. Give the placement that fits best, and the pixels by which they still stray."""
    a, b = (_evened(grey) for grey in laid.greys)
    inside = cv2.erode(np.uint8(laid.shared), np.ones((15, 15), np.uint8), borderValue=0)
    spacing = max(4, round((a.size / 400) ** 0.5))
    start = cv2.goodFeaturesToTrack(a, 120, 0.02, spacing, mask=inside, blockSize=5)
    if start is None or len(start) < 6:
        return None
    end, followed, _ = cv2.calcOpticalFlowPyrLK(a, b, start, None, winSize=(17, 17), maxLevel=1)
    start, end = start[followed > 0], end[followed > 0]
    fit = cv2.estimateAffine2D(start, end, method=cv2.LMEDS)[0] if len(start) >= 6 else None
    if fit is None or not 0.8 < np.linalg.det(fit[:, :2]) < 1.25:
        return None
    stray = np.linalg.norm(start @ fit[:, :2].T + fit[:, 2] - end, axis=1)
    # Corners along one line, as in a menu bar, leave the fit free to drift elsewhere. So it has to do better.
    if np.median(np.linalg.norm(start - end, axis=1)) < np.median(stray) + MIN_REFINEMENT:
        fit = np.eye(3)[:2]
    return np.linalg.inv(laid.from_b) @ np.vstack([fit, [0, 0, 1]]) @ laid.from_a, float(np.median(stray))


def _evened(grey: np.ndarray) -> np.ndarray:
    """Edges at one strength, so that a change of brightness is not mistaken for movement."""
    edges = band(grey, 0.8, 2.5)
    strength = np.sqrt(cv2.blur(edges * edges, (15, 15)).clip(0) + 2)
    return (128 + 40 * edges / strength).clip(0, 255).astype(np.uint8)
