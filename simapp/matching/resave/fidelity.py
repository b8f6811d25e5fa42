"""The close look that a removal needs: every pixel of two equal-sized pictures, in colour."""

from enum import Enum, auto
from itertools import pairwise

import cv2
import numpy as np

from simapp.media.arrays import halve, to_grey
from simapp.media.filters import blur, cell_peaks, local_contrast

CELL = 16
# The pictures are measured in strips of about this many pixels, which fit in the processor's cache.
STRIP_PIXELS = 1 << 18
MIN_STRIP_ROWS = 4 * CELL
# Errors are pooled as bytes, in this many steps to a grey level. A byte then still holds the highest tolerance.
FINE_STEPS = 3
BROAD_STEPS = 10
COLOUR_STEPS = 4
# Cells with at least this share of the highest contrast count as busy.
BUSY_SHARE = 0.5
# In grey levels: what it changes if one coefficient of a block is rounded the other way.
MAX_ROUNDING_ERROR = 7
# Where this share of the busy cells is equal to the last bit, far less is put down to rounding.
MIN_EQUAL_SHARE = 0.7
MAX_EXACT_ERROR = 2.5


class Mismatch(Enum):
    """How two pictures differ in one place."""

    DETAIL = auto()  # a digit, a retouched spot
    COLOUR = auto()


def find_mismatch(a: np.ndarray, b: np.ndarray, is_resized: bool) -> Mismatch | None:
    """Look for a changed place. Compression errs everywhere alike, so a change errs much more than its peers.

    Each tolerance, in grey levels, is a floor plus a multiple of the usual error, and has a ceiling.
    """
    fine, broad, contrast, colour, colour_contrast = _measure(a, b)
    # Formats store colour at half size, which smears it along coloured edges and, where it clips, shifts the light.
    usual_colour = _usual_error(colour, colour_contrast)
    smear = np.minimum(0.15 * colour_contrast, 3 * usual_colour)
    # Resizing filters disagree in proportion to the strength of an edge.
    slack = 0.5 * smear + (0.04 * contrast if is_resized else 0)
    if (fine > np.minimum(3 + 3.5 * _usual_error(fine, contrast) + slack, 14 + 0.2 * contrast)).any():
        return Mismatch.DETAIL
    if (broad > np.minimum(2.5 + 3.5 * _usual_error(broad, contrast) + 0.4 * slack, 8 + 0.06 * contrast)).any():
        return Mismatch.DETAIL
    if (colour > np.minimum(3 + 5 * usual_colour, 20) + smear).any():
        return Mismatch.COLOUR
    return None


def has_outlier(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two pictures that should be all but equal differ in one place by more than rounding explains."""
    fine, _, contrast, _, _ = _measure(a, b)
    if np.mean(fine[_is_busy(contrast)] == 0) > MIN_EQUAL_SHARE:  # the same JPEG library wrote both
        return bool(fine.max() > MAX_EXACT_ERROR)
    return bool(fine.max() > MAX_ROUNDING_ERROR + 5 * _usual_error(fine, contrast))


def _measure(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    rows = max(MIN_STRIP_ROWS, STRIP_PIXELS // a.shape[1] // CELL * CELL)
    edges = [*range(0, max(1, len(a) - rows + 1), rows), len(a)]
    return np.hstack([_measure_cells(a[top:bottom], b[top:bottom]) for top, bottom in pairwise(edges)])


def _usual_error(error: np.ndarray, contrast: np.ndarray) -> float:
    """The median error where the picture is busiest."""
    return float(np.median(error[_is_busy(contrast)]))


def _is_busy(contrast: np.ndarray) -> np.ndarray:
    return contrast >= BUSY_SHARE * np.quantile(contrast, 0.99)


def _measure_cells(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Five rows of peaks, a column for each cell: fine error, broad error, contrast, colour error, colour contrast.

    The errors are blurred with sigmas of 1, 3 and 2 pixels. The last two are measured at half size, to save time.
    """
    a, b = _pad_to_even_size(a), _pad_to_even_size(b)
    grey_a, grey_b = to_grey(a), to_grey(b)
    fine = _blurred_difference(grey_a, grey_b)
    broad = blur(halve(fine), 1.4)
    contrast = np.minimum(local_contrast(grey_a), local_contrast(grey_b))

    errors, contrasts = [], []
    (_, *chroma_a), (_, *chroma_b) = (cv2.split(cv2.cvtColor(halve(pixels), cv2.COLOR_RGB2YCrCb)) for pixels in (a, b))
    for x, y in zip(chroma_a, chroma_b, strict=True):
        errors.append(_peak_errors(_blurred_difference(x, y), CELL // 2, COLOUR_STEPS))
        contrasts.append(np.minimum(local_contrast(x, 4), local_contrast(y, 4)))
    peaks = [
        _peak_errors(fine, CELL, FINE_STEPS),
        _peak_errors(broad, CELL // 2, BROAD_STEPS),
        cell_peaks(contrast, CELL),
        np.maximum(*errors),
        cell_peaks(np.maximum(*contrasts), CELL // 2),
    ]
    return np.stack([cells.ravel() for cells in peaks], dtype=np.float32)


def _blurred_difference(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(cv2.subtract(a, b, dtype=cv2.CV_32F), (5, 5), 1)


def _peak_errors(errors: np.ndarray, cell: int, steps: int) -> np.ndarray:
    return cell_peaks(cv2.convertScaleAbs(errors, alpha=steps), cell) / steps


def _pad_to_even_size(pixels: np.ndarray) -> np.ndarray:
    bottom, right = pixels.shape[0] % 2, pixels.shape[1] % 2
    return cv2.copyMakeBorder(pixels, 0, bottom, 0, right, cv2.BORDER_REFLECT_101) if bottom or right else pixels
