"""Find the picture inside a plain frame or between black bars."""

import numpy as np
from PIL import Image

from simapp.models import Box

TOLERANCE = 14
MIN_TRIM, MIN_INNER_SIDE = 0.04, 0.2
# A framed picture is a full rectangle. Print, or a thing on white, has the margin's colour all along its edge.
MIN_FULL_EDGE = 0.6


def inner_box(small: Image.Image, size: tuple[int, int]) -> Box | None:
    """Looks at a reduced picture, and answers in pixels of the full `size`. None if there is nothing to trim."""
    pixels = np.asarray(small, np.int16)
    corners = pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
    if np.ptp(corners, axis=0).max() > TOLERANCE:
        return None
    differs = np.abs(pixels - np.median(corners, axis=0)).max(axis=2) > TOLERANCE
    columns, rows = (np.flatnonzero(differs.mean(axis=axis) > 0.02) for axis in (0, 1))
    if len(columns) < max(8, MIN_INNER_SIDE * small.width) or len(rows) < max(8, MIN_INNER_SIDE * small.height):
        return None
    # Two pixels further in, past what compression has smeared.
    left, right, top, bottom = columns[0] + 2, columns[-1] - 1, rows[0] + 2, rows[-1] - 1
    inner = differs[top:bottom, left:right]
    edges = sorted(edge.mean() for edge in (inner[0], inner[-1], inner[:, 0], inner[:, -1]))
    trimmed = max(1 - np.ptp(columns) / small.width, 1 - np.ptp(rows) / small.height)
    if trimmed < MIN_TRIM or edges[1] < MIN_FULL_EDGE:  # one edge may be sky as white as the frame
        return None
    x, y = size[0] / small.width, size[1] / small.height
    return round(left * x), round(top * y), round((right - left) * x), round((bottom - top) * y)
