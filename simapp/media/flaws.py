"""Detect blur, bad exposure and a tiny size, as they show in a picture's thumbnail."""

import numpy as np
from PIL import Image, ImageFilter

from simapp.models import Flaw, ImageInfo

TINY_SIDE = 160

# Blur. An edge's rise over one pixel is compared with its rise over `LONG_STEP` pixels.
MIN_EDGE_SHARPNESS = 0.22
LONG_STEP = 7
MIN_EDGE_CONTRAST = 12
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))  # down and right
DIAGONAL_EXPONENT = 0.8  # how the rise grows with the length of a step
PIXELS_PER_STRONG_EDGE = 400
DENOISE_RADIUS = 0.6

# Underexposure: next to no pixel is as light as a highlight.
MIN_HIGHLIGHT_LEVEL = 72
MIN_HIGHLIGHT_SHARE = 0.002

# Overexposure.
CLIPPED_LEVEL = 250
WHITE_LEVEL = 225
MAX_CLIPPED_SHARE = 0.35  # of the picture
MAX_CLIPPED_COLOUR_SHARE = 0.14  # of its pixels that are not white
MAX_FLAT_COLOUR_SHARE = 0.55  # likewise


def flaws(small: Image.Image, details: ImageInfo) -> list[Flaw]:
    """Find a picture's flaws from its thumbnail and its details. One frame says nothing of a video's."""
    if details.is_video:
        return []
    grey = small.convert("L")
    found = []
    if _edge_sharpness(grey) < MIN_EDGE_SHARPNESS:
        found.append(Flaw.BLURRED)
    if _is_underexposed(grey):
        found.append(Flaw.DARK)
    if not details.transparent and _is_overexposed(small):
        found.append(Flaw.BRIGHT)
    if max(details.width, details.height) < TINY_SIDE:
        found.append(Flaw.TINY)
    return found


def _edge_sharpness(grey: Image.Image) -> float:
    """How much of the strongest edges' rise comes within one pixel, in the worst direction.

    The strongest edges alone count, so a sharp subject before a soft background passes. Shake smears one direction.
    """
    values = np.asarray(grey.filter(ImageFilter.GaussianBlur(DENOISE_RADIUS)), np.int16)[2:-2, 2:-2]
    if min(values.shape) <= 2 * LONG_STEP:
        return 1
    ratios = []
    for down, right in DIRECTIONS:
        whole_rise = _strongest_rise(values, LONG_STEP * down, LONG_STEP * right)
        if whole_rise > MIN_EDGE_CONTRAST:
            ratio = _strongest_rise(values, down, right) / whole_rise
            ratios.append(ratio / np.hypot(down, right) ** DIAGONAL_EXPONENT)
    return min(ratios, default=1)


def _strongest_rise(values: np.ndarray, down: int, right: int) -> float:
    """The mean of the largest differences between pixels that lie this far apart, in every second row."""
    height, width = values.shape
    start = values[: height - down : 2, max(0, -right) : width - max(0, right)]
    end = values[down::2, max(0, right) : width - max(0, -right)]
    rises = np.abs(start - end).ravel()
    count = max(1, len(rises) // PIXELS_PER_STRONG_EDGE)
    return float(np.partition(rises, -count)[-count:].mean())


def _is_underexposed(grey: Image.Image) -> bool:
    highlights = sum(grey.histogram()[MIN_HIGHLIGHT_LEVEL:])
    return highlights < MIN_HIGHLIGHT_SHARE * grey.width * grey.height


def _is_overexposed(image: Image.Image) -> bool:
    """Whether much of the picture is clipped, in its coloured parts too.

    Paper and studio backdrops are white as well, but only too much light also clips single channels of the rest.
    Screenshots do that in flat colours, and do not count.
    """
    rgb = np.asarray(image)[::2, ::2].astype(np.int16)
    red, green, blue = rgb[:-1, :-1].transpose(2, 0, 1)
    clipped = np.maximum(np.maximum(red, green), blue) >= CLIPPED_LEVEL
    coloured = np.minimum(np.minimum(red, green), blue) < WHITE_LEVEL
    if not coloured.any() or clipped.mean() < MAX_CLIPPED_SHARE:
        return False
    step_down = np.abs(rgb[1:, :-1, 1] - green)
    step_right = np.abs(rgb[:-1, 1:, 1] - green)
    flat = np.minimum(step_down, step_right) <= 1
    return bool(clipped[coloured].mean() > MAX_CLIPPED_COLOUR_SHARE and flat[coloured].mean() < MAX_FLAT_COLOUR_SHARE)
