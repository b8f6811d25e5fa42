"""Turn and resize pictures that are held as arrays of (row, column) or (row, column, RGB)."""

import cv2
import numpy as np

from simapp.media.readers.source import SIDEWAYS_ORIENTATIONS
from simapp.media.reduction import Size

# For each EXIF orientation, OpenCV's code for the flip that is needed once a sideways picture has been transposed.
FLIP_CODES = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}


def size_of(pixels: np.ndarray) -> Size:
    """A picture's width and height."""
    return pixels.shape[1], pixels.shape[0]


def turn_upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Apply an EXIF orientation."""
    if orientation in SIDEWAYS_ORIENTATIONS:
        turned = cv2.transpose(pixels)
        return cv2.flip(turned, FLIP_CODES[orientation], dst=turned) if orientation in FLIP_CODES else turned
    return cv2.flip(pixels, FLIP_CODES[orientation]) if orientation in FLIP_CODES else pixels


def turn_as_stored(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Undo an EXIF orientation. Only the quarter turns are not their own inverse."""
    return turn_upright(pixels, {6: 8, 8: 6}.get(orientation, orientation))


def halve(pixels: np.ndarray) -> np.ndarray:
    """Average each square of four pixels."""
    return cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def resize(pixels: np.ndarray, size: Size) -> np.ndarray:
    """Resize a picture: by averaging if it shrinks, and with a cubic filter if it grows."""
    width, height = size
    # OpenCV halves a picture several times as fast as it shrinks one by any other factor.
    while pixels.shape[1] >= 2 * width and pixels.shape[0] >= 2 * height and not np.mod(size_of(pixels), 2).any():
        pixels = halve(pixels)
    if size_of(pixels) == size:
        return pixels
    shrinks = width <= pixels.shape[1] and height <= pixels.shape[0]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


def rescale(pixels: np.ndarray, scale: float) -> np.ndarray:
    """Resize a picture by a factor."""
    width, height = size_of(pixels)
    return resize(pixels, (max(1, round(width * scale)), max(1, round(height * scale))))


def shrink_to_area(pixels: np.ndarray, area: int) -> np.ndarray:
    """Shrink a picture to about this many pixels. A smaller one is left as it is."""
    width, height = size_of(pixels)
    return rescale(pixels, min(1, (area / (width * height)) ** 0.5))


def to_grey(pixels: np.ndarray) -> np.ndarray:
    """The brightness of an RGB picture."""
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def brightest_channel(pixels: np.ndarray) -> np.ndarray:
    """The largest of each pixel's three values. NumPy takes ten times as long for this."""
    red, green, blue = cv2.split(pixels)
    return cv2.max(cv2.max(red, green), blue)
