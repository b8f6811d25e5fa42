"""The close look that a removal needs: every pixel of two equal-sized pictures, in colour."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

import cv2
import numpy as np
from PIL import Image

from simapp.media.filters import blur, cell_peaks, local_contrast

CELL = 16
TILE = 512


class Mismatch(Enum):
    DETAIL = auto()  # one place differs: a digit, a retouched spot
    COLOUR = auto()


def find_mismatch(a: Image.Image, b: Image.Image, resized: bool) -> Mismatch | None:
    """Compression errs everywhere alike, so a place that errs much more than its peers was changed."""
    fine, broad, contrast, colour, colour_contrast = np.hstack([_measure(x, y) for x, y in tiles(a, b)])
    # Formats store colour at half size, which smears it along coloured edges and, where it clips, shifts the light.
    usual_colour = _usual(colour, colour_contrast)
    smear = np.minimum(0.15 * colour_contrast, 3 * usual_colour)
    # Resizing filters disagree in proportion to the strength of an edge.
    slack = 0.5 * smear + (0.04 * contrast if resized else 0)
    if (fine > np.minimum(3 + 3.5 * _usual(fine, contrast) + slack, 14 + 0.2 * contrast)).any():
        return Mismatch.DETAIL
    if (broad > np.minimum(2.5 + 3.5 * _usual(broad, contrast) + 0.4 * slack, 8 + 0.06 * contrast)).any():
        return Mismatch.DETAIL
    if (colour > np.minimum(3 + 5 * usual_colour, 20) + smear).any():
        return Mismatch.COLOUR
    return None


def _usual(error: np.ndarray, contrast: np.ndarray) -> float:
    """The median error where the picture is busiest."""
    return float(np.median(error[contrast >= 0.5 * np.quantile(contrast, 0.99)]))


def tiles(a: Image.Image, b: Image.Image) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Piece by piece, so that memory does not grow with the picture."""
    xs, ys = (np.linspace(0, side, max(1, side // TILE) + 1).astype(int).tolist() for side in a.size)
    for top, bottom in pairwise(ys):
        for left, right in pairwise(xs):
            x, y = (np.asarray(image.crop((left, top, right, bottom))) for image in (a, b))
            yield cv2.cvtColor(x, cv2.COLOR_RGB2YCrCb), cv2.cvtColor(y, cv2.COLOR_RGB2YCrCb)


def _measure(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    planes = list(zip(cv2.split(a), cv2.split(b), strict=True))
    light, red, blue = (x.astype(np.float32) - y for x, y in planes)
    contrast, *colour_contrasts = (np.minimum(local_contrast(x), local_contrast(y)) for x, y in planes)
    colour = np.maximum(np.abs(blur(red, 2)), np.abs(blur(blue, 2)))
    maps = np.abs(blur(light, 1)), np.abs(blur(light, 3)), contrast, colour, np.maximum(*colour_contrasts)
    return np.stack([cell_peaks(values, CELL).ravel() for values in maps])
