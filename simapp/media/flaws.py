"""Detect blur, bad exposure, a tiny size and a blank picture, as they show in a thumbnail."""

import numpy as np
from PIL import Image, ImageFilter

from simapp.formats import DESIGN_FORMATS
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
BLOWN_LEVEL = 245  # in all three channels
MIN_BLOWN_SHARE = 0.08  # of the picture
INK_TOLERANCE = 20  # how far a channel may stray within one printed colour
MIN_CLIPPED_SHARE_BESIDE_INK = 0.04
MIN_BACKDROP_SHARE = 0.98  # of the left and right edges

# Blank: one colour, apart from grain and uneven light. The limits are in levels of any one channel.
GRAIN_RADIUS = 1.5
LIGHTING_RADIUS = 12
MAX_BLANK_DETAIL = 7
MAX_BLANK_RANGE = 32
MIN_BLANK_SIDE = 8  # in pixels; a thinner strip of one colour is a rule or a spacer


def flaws(small: Image.Image, details: ImageInfo) -> list[Flaw]:
    """Find a picture's flaws from its thumbnail and its details.

    A video or a design file has none: one frame or page says little of it, and a drawing has no focus or exposure.
    """
    if details.is_video or details.format in DESIGN_FORMATS:
        return []
    is_blank = _is_blank(small)
    grey = small.convert("L")
    found = []
    if not is_blank and _edge_sharpness(grey) < MIN_EDGE_SHARPNESS:
        found.append(Flaw.BLURRED)
    if not details.transparent and _is_underexposed(grey):
        found.append(Flaw.DARK)
    if not details.transparent and _is_overexposed(small):
        found.append(Flaw.BRIGHT)
    if max(details.width, details.height) < TINY_SIDE:
        found.append(Flaw.TINY)
    if is_blank:
        found.append(Flaw.BLANK)
    return found


def _is_blank(image: Image.Image) -> bool:
    """Whether it shows nothing, as an empty page or a shot with the lens cap on does. One word is something."""
    if min(image.size) < MIN_BLANK_SIDE:
        return False
    smooth = image.convert("RGB").filter(ImageFilter.GaussianBlur(GRAIN_RADIUS))
    if any(np.ptp(channel) > MAX_BLANK_RANGE for channel in smooth.getextrema()):
        return False
    lighting = smooth.filter(ImageFilter.GaussianBlur(LIGHTING_RADIUS))
    return bool(np.abs(np.asarray(smooth, np.int16) - np.asarray(lighting)).max() <= MAX_BLANK_DETAIL)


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
    """Whether much of the picture is clipped: to white in its highlights, and in single channels of many colours.

    Each alone is common in sound pictures. Paper and studio backdrops are white, cream paper and bright inks clip
    one channel, and screenshots do both in flat colours.
    """
    rgb = np.asarray(image)[::2, ::2].astype(np.int16)
    pixels = rgb[:-1, :-1]
    red, green, blue = pixels.transpose(2, 0, 1)
    clipped = np.maximum(np.maximum(red, green), blue) >= CLIPPED_LEVEL
    darkest_channel = np.minimum(np.minimum(red, green), blue)
    coloured = darkest_channel < WHITE_LEVEL
    if not coloured.any() or clipped.mean() < MAX_CLIPPED_SHARE:
        return False
    blown = darkest_channel >= BLOWN_LEVEL
    is_on_backdrop = blown[:, [0, -1]].mean() >= MIN_BACKDROP_SHARE
    if is_on_backdrop or blown.mean() < MIN_BLOWN_SHARE or clipped[coloured].mean() <= MAX_CLIPPED_COLOUR_SHARE:
        return False
    step_down = np.abs(rgb[1:, :-1, 1] - green)
    step_right = np.abs(rgb[:-1, 1:, 1] - green)
    flat = np.minimum(step_down, step_right) <= 1
    if flat[coloured].mean() >= MAX_FLAT_COLOUR_SHARE:
        return False
    return _clips_several_colours(pixels[coloured], clipped[coloured])


def _clips_several_colours(pixels: np.ndarray, clipped: np.ndarray) -> bool:
    """Whether pixels are still clipped once the main clipped colour, which may be a paper or an ink, is left out."""
    ink = np.median(pixels[clipped], axis=0)
    others = np.abs(pixels - ink).max(axis=1) > INK_TOLERANCE
    return bool((clipped & others).sum() > MIN_CLIPPED_SHARE_BESIDE_INK * others.sum())
