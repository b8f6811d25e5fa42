"""What is plainly wrong with a picture, as seen at the size of its thumbnail."""

import numpy as np
from PIL import Image, ImageFilter

from simapp.models import Flaw, ImageInfo

TINY_SIDE = 160
MIN_CRISPNESS, MIN_CONTRAST, LONG_STEP = 0.22, 12, 7
DARKEST_HIGHLIGHT = 72
CLIPPED, MAX_CLIPPED, MAX_BURNT, MAX_FLAT = 250, 0.35, 0.14, 0.55


def flaws(small: Image.Image, details: ImageInfo) -> list[Flaw]:
    grey = small.convert("L")
    found = {
        Flaw.BLURRED: _crispness(grey) < MIN_CRISPNESS,
        Flaw.DARK: sum(grey.histogram()[DARKEST_HIGHLIGHT:]) < 0.002 * grey.width * grey.height,
        Flaw.BRIGHT: not details.transparent and _is_burnt(np.asarray(small)[::2, ::2].astype(np.int16)),
        Flaw.TINY: max(details.width, details.height) < TINY_SIDE,
    }
    return [flaw for flaw, present in found.items() if present]


def _crispness(grey: Image.Image) -> float:
    """How much of the strongest edges' rise comes within one pixel, in the worst direction.

    The strongest edges alone count, so a sharp subject before a soft background passes. Shake smears one direction.
    """
    values = np.asarray(grey.filter(ImageFilter.GaussianBlur(0.6)), np.int16)[2:-2, 2:-2]
    if min(values.shape) <= 2 * LONG_STEP:
        return 1

    def rise(down: int, right: int) -> float:
        height, width = values.shape
        start = values[: height - down : 2, max(0, -right) : width - max(0, right)]
        end = values[down::2, max(0, right) : width - max(0, -right)]
        steps = np.abs(start - end).ravel()
        strongest = max(1, len(steps) // 400)
        return float(np.partition(steps, -strongest)[-strongest:].mean())

    ratios = [
        rise(down, right) / whole / np.hypot(down, right) ** 0.8
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        if (whole := rise(LONG_STEP * down, LONG_STEP * right)) > MIN_CONTRAST
    ]
    return min(ratios, default=1)


def _is_burnt(rgb: np.ndarray) -> bool:
    """Paper and studio backdrops are white too, but only too much light clips single channels of the rest as well.

    Screenshots do that in flat colours.
    """
    red, green, blue = rgb[:-1, :-1].transpose(2, 0, 1)
    clipped = np.maximum(np.maximum(red, green), blue) >= CLIPPED
    rest = np.minimum(np.minimum(red, green), blue) < CLIPPED - 25
    flat = np.minimum(np.abs(rgb[1:, :-1, 1] - green), np.abs(rgb[:-1, 1:, 1] - green)) <= 1
    if not rest.any() or clipped.mean() < MAX_CLIPPED:
        return False
    return bool(clipped[rest].mean() > MAX_BURNT and flat[rest].mean() < MAX_FLAT)
