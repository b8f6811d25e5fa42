"""Limits on a picture's size, which are checked before any memory is set aside for it."""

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
