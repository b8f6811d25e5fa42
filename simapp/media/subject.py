"""Find the subject of a picture: the largest area whose colours its edges lack."""

import numpy as np
from PIL import Image

from simapp.models import Box

SIDE = 96
EDGE = 5  # pixels at that size
LEVELS_PER_BIN = 32
# A colour belongs to the background if it is at least this common along the edges, relative to the whole picture.
BACKGROUND_RATIO = 0.5
SMOOTHING = 2
PADDING = 0.06  # of the subject's size, on each side
# Only a subject between these shares of the picture is worth a crop.
SUBJECT_SHARES = (0.01, 0.5)
MIDDLE = 0.6


def subject_box(small: Image.Image, size: tuple[int, int]) -> Box | None:
    """The box around a subject that stands out and leaves much of the picture over, or None if there is none.

    It looks at the thumbnail `small`, and answers in pixels of the full `size`.
    """
    import cv2  # slow to import

    red, green, blue = np.asarray(small.resize((SIDE, SIDE), Image.Resampling.BOX), np.intp).T // LEVELS_PER_BIN
    bins = 256 // LEVELS_PER_BIN
    colours = ((red * bins + green) * bins + blue).T
    is_edge = np.pad(np.zeros((SIDE - 2 * EDGE,) * 2, bool), EDGE, constant_values=True)
    at_edge = np.bincount(colours[is_edge], minlength=bins**3) / is_edge.sum()
    overall = np.bincount(colours.ravel(), minlength=bins**3) / colours.size
    is_foreground = (at_edge < BACKGROUND_RATIO * overall)[colours]
    mask = cv2.GaussianBlur(is_foreground.astype(np.float32), (0, 0), SMOOTHING) > 0.5
    count, _, areas, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    if count == 1:  # the background alone
        return None
    left, top, width, height, _ = areas[1 + areas[1:, cv2.CC_STAT_AREA].argmax()] / SIDE
    if not SUBJECT_SHARES[0] <= width * height <= SUBJECT_SHARES[1]:
        return None
    corner, extent = np.array([left, top]), np.array([width, height])
    return _in_pixels(corner - PADDING * extent, corner + (1 + PADDING) * extent, size)


def middle_box(size: tuple[int, int]) -> Box:
    """The middle of a picture, where people put the subject."""
    return _in_pixels(np.full(2, (1 - MIDDLE) / 2), np.full(2, (1 + MIDDLE) / 2), size)


def _in_pixels(start: np.ndarray, end: np.ndarray, size: tuple[int, int]) -> Box:
    left, top = np.floor(start.clip(0, 1) * size).astype(int).tolist()
    right, bottom = np.ceil(end.clip(0, 1) * size).astype(int).tolist()
    return left, top, right - left, bottom - top
