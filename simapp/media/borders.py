"""Border detection: find the picture inside a plain frame or between black bars."""

import numpy as np
from PIL import Image

from simapp.models import Box

# How far a pixel may be from the border's colour, in levels of one channel, and still belong to the border.
TOLERANCE = 14
# A row or column in which more than this share of the pixels differs is part of the picture.
MAX_NOISE_SHARE = 0.02
# As shares of the whole: the least border that is worth trimming, and the smallest picture inside it.
MIN_TRIM = 0.04
MIN_INNER_SIDE = 0.2
MIN_INNER_PIXELS = 8
# The box lies this many pixels inside the edge, past what compression has smeared.
INSET = 2
# A framed picture is a full rectangle. Print, or a thing on white, has the margin's colour all along its edge.
MIN_FULL_EDGE = 0.6


def inner_box(small: Image.Image, size: tuple[int, int]) -> Box | None:
    """Find the box inside a picture's plain border, or None if there is nothing to trim.

    It looks at the thumbnail `small`, and answers in pixels of the full `size`.
    """
    pixels = np.asarray(small, np.int16)
    corners = pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
    if np.ptp(corners, axis=0).max() > TOLERANCE:
        return None
    differs = np.abs(pixels - np.median(corners, axis=0)).max(axis=2) > TOLERANCE
    columns = np.flatnonzero(differs.mean(axis=0) > MAX_NOISE_SHARE)
    rows = np.flatnonzero(differs.mean(axis=1) > MAX_NOISE_SHARE)
    if len(columns) < max(MIN_INNER_PIXELS, MIN_INNER_SIDE * small.width):
        return None
    if len(rows) < max(MIN_INNER_PIXELS, MIN_INNER_SIDE * small.height):
        return None

    left, right = columns[0] + INSET, columns[-1] + 1 - INSET
    top, bottom = rows[0] + INSET, rows[-1] + 1 - INSET
    inner = differs[top:bottom, left:right]
    edge_fullness = sorted(edge.mean() for edge in (inner[0], inner[-1], inner[:, 0], inner[:, -1]))
    trimmed = max(1 - np.ptp(columns) / small.width, 1 - np.ptp(rows) / small.height)
    if trimmed < MIN_TRIM or edge_fullness[1] < MIN_FULL_EDGE:  # one edge may be sky as white as the frame
        return None
    scale_x = size[0] / small.width
    scale_y = size[1] / small.height
    return round(left * scale_x), round(top * scale_y), round((right - left) * scale_x), round((bottom - top) * scale_y)
