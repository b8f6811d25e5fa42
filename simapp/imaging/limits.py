"""Refuse a picture that is too large, before any memory is set aside for it."""

from PIL import Image

from simapp.errors import Unreadable
from simapp.settings import MAX_PIXELS

# Pillow refuses at twice this figure. Its check has to stay on: GIF, APNG and WebP make a canvas as they open.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2


class TooManyPixels(Unreadable):
    def __init__(self, message: str = f"larger than the limit of {MAX_PIXELS // 1_000_000} megapixels") -> None:
        super().__init__(message)


def check_size(size: tuple[int, int]) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise TooManyPixels
