"""Limits on a picture's size, which are checked before memory is set aside for it, and the settings of Pillow."""

import warnings
from functools import cache

from PIL import Image

from simapp.config import MAX_PIXELS
from simapp.errors import Unreadable

# Memory and time grow with each side as well as with the area. libpng stops at the same length.
MAX_SIDE = 1_000_000


class TooManyPixels(Unreadable):
    """The header claims a picture beyond one of the limits."""

    def __init__(self, message: str = f"larger than the limit of {MAX_PIXELS // 1_000_000} megapixels") -> None:
        super().__init__(message)


def check_size(size: tuple[int, int]) -> None:
    """Raise `TooManyPixels` unless a picture of this width and height may be decoded."""
    if size[0] * size[1] > MAX_PIXELS:
        raise TooManyPixels
    if max(size) > MAX_SIDE:
        raise TooManyPixels(f"longer than the limit of {MAX_SIDE:,} pixels on a side")


@cache
def configure_pillow() -> None:
    """Set Pillow's pixel limit to ours and silence its warnings, when this process first opens a user's file.

    Pillow takes neither setting per call, and other threads may be decoding at any time, so they are never put back.
    """
    # Pillow refuses at twice this figure. Its check has to stay on: GIF, APNG and WebP make a canvas as they open.
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
    warnings.filterwarnings("ignore", module=r"PIL\.")  # broken metadata is common and harmless
