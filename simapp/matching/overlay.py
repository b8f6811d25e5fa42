"""Lay two pictures on one pixel grid, and refine their alignment by optical flow."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from simapp.matching.alignment import corners, in_pixels, pixel_grid
from simapp.media.arrays import resize, size_of, to_grey
from simapp.media.filters import band, erode

MIN_SIDE = 8
# In pixels: a refinement must bring the corners this much closer, or the alignment stays as it is.
MIN_REFINEMENT = 0.04
MAX_CORNERS = 120
MIN_CORNERS = 6


@dataclass(frozen=True)
class Overlay:
    """The part that two pictures both show, pixel on pixel, in grey or in RGB."""

    a: np.ndarray
    b: np.ndarray
    shared: np.ndarray  # where both have pixels
    from_a: np.ndarray  # a's unit square to this grid
    from_b: np.ndarray

    @cached_property
    def greys(self) -> tuple[np.ndarray, np.ndarray]:
        """The brightness of both."""
        return (self.a, self.b) if self.a.ndim == 2 else (to_grey(self.a), to_grey(self.b))


class Refinement(NamedTuple):
    """The affine transform that best fits the optical flow between two pictures."""

    transform: np.ndarray
    parallax: float  # the median distance in pixels by which corners miss it; a copy has next to none
    correction: float  # the median distance by which it moves them


def overlay(a: np.ndarray, b: np.ndarray, transform: np.ndarray) -> Overlay | None:
    """The part that both show, on the grid of the one that shows it with fewer pixels. None if it is too small."""
    if abs(np.linalg.det(in_pixels(transform, a.shape, b.shape))) > 1.001:
        flipped = overlay(b, a, np.linalg.inv(transform))
        return flipped and Overlay(flipped.b, flipped.a, flipped.shared, flipped.from_b, flipped.from_a)

    outline = corners(transform).clip(0, 1) * size_of(b)
    left, top = np.ceil(outline.min(axis=0) - 0.25).astype(int)
    right, bottom = np.floor(outline.max(axis=0) + 0.25).astype(int)
    if min(right - left, bottom - top) < MIN_SIDE:
        return None
    from_b = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ pixel_grid(b.shape)
    from_a, size = from_b @ transform, (right - left, bottom - top)
    present = np.ones(a.shape[:2], np.uint8)
    shared = cv2.warpAffine(present, (from_a @ np.linalg.inv(pixel_grid(a.shape)))[:2], size, flags=cv2.INTER_NEAREST)
    return Overlay(warp(a, from_a, size), b[top:bottom, left:right], shared > 0, from_a, from_b)


def warp(pixels: np.ndarray, to_grid: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Draw a picture on a grid, given the map from its unit square."""
    width, height = np.linalg.norm(to_grid[:2, :2], axis=0)
    if width < 0.95 * pixels.shape[1] and height < 0.95 * pixels.shape[0]:  # warping alone would alias
        pixels = resize(pixels, (max(1, round(width)), max(1, round(height))))
    matrix = (to_grid @ np.linalg.inv(pixel_grid(pixels.shape)))[:2]
    moves_whole_pixels = np.abs(matrix - matrix.round()).max() < 1e-6
    interpolation = cv2.INTER_NEAREST if moves_whole_pixels else cv2.INTER_CUBIC
    return cv2.warpAffine(pixels, matrix, size, flags=interpolation, borderMode=cv2.BORDER_REPLICATE)


def refine(aligned: Overlay) -> Refinement | None:
    """Follow corners from a to b, and fit a transform to them. None if too few can be followed."""
    a, b = (_normalise_contrast(grey) for grey in aligned.greys)
    inside = erode(aligned.shared, 15).view(np.uint8)
    spacing = max(4, round((a.size / 400) ** 0.5))
    start = cv2.goodFeaturesToTrack(a, MAX_CORNERS, 0.02, spacing, mask=inside, blockSize=5)
    if start is None or len(start) < MIN_CORNERS:
        return None
    end, followed, _ = cv2.calcOpticalFlowPyrLK(a, b, start, None, winSize=(17, 17), maxLevel=1)
    start, end = start[followed > 0], end[followed > 0]
    fit = cv2.estimateAffine2D(start, end, method=cv2.LMEDS)[0] if len(start) >= MIN_CORNERS else None
    if fit is None or not 0.8 < np.linalg.det(fit[:, :2]) < 1.25:
        return None
    parallax = float(np.median(np.linalg.norm(start @ fit[:, :2].T + fit[:, 2] - end, axis=1)))
    correction = float(np.median(np.linalg.norm(start - end, axis=1)))
    # Corners along one line, as in a menu bar, leave the fit free to drift elsewhere. So it has to do better.
    if correction < parallax + MIN_REFINEMENT:
        fit, correction = np.eye(3)[:2], 0
    transform = np.linalg.inv(aligned.from_b) @ np.vstack([fit, [0, 0, 1]]) @ aligned.from_a
    return Refinement(transform, parallax, correction)


def _normalise_contrast(grey: np.ndarray) -> np.ndarray:
    """Bring all edges to one strength, so that a change of brightness is not mistaken for movement."""
    edges = band(grey, 0.8, 2.5)
    strength = cv2.sqrt(cv2.blur(edges * edges, (15, 15)) + 2)
    return cv2.add(cv2.divide(edges, strength, scale=40), 128, dtype=cv2.CV_8U)
