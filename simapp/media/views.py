"""Pictures made for a model or for the eye."""

import math

import numpy as np
from PIL import Image, ImageOps

from simapp.media.decode import decode_pixels
from simapp.media.fingerprint import as_jpeg, fitted
from simapp.models import Box

MODEL_SIDE = 224
PREVIEW_SIDE, PART_SIDE = 1600, 1024
# Browsers give up on much larger pictures.
LARGEST_SIDE = 16_000


def model_input(data: bytes, squashed: bool = False) -> np.ndarray:
    """The centre square, or the whole picture pressed into a square."""
    image, size = decode_pixels(data, MODEL_SIDE * 3 // 2, short_side=MODEL_SIDE * 3 // 2), (MODEL_SIDE, MODEL_SIDE)
    bicubic = Image.Resampling.BICUBIC
    return np.asarray(image.resize(size, bicubic) if squashed else ImageOps.fit(image, size, bicubic))


def part_of(data: bytes, size: tuple[int, int], box: Box) -> bytes:
    """A box of the picture as a file of its own, no larger than a search can use."""
    left, top, width, height = box
    image = decode_pixels(data, max(size) * PART_SIDE // max(width, height, PART_SIDE))
    x, y = image.width / size[0], image.height / size[1]
    part = image.crop((int(left * x), int(top * y), math.ceil((left + width) * x), math.ceil((top + height) * y)))
    return as_jpeg(fitted(part, PART_SIDE), quality=97)


def preview(data: bytes, side: int = PREVIEW_SIDE) -> bytes:
    return as_jpeg(fitted(decode_pixels(data, side), side), quality=90 if side <= PREVIEW_SIDE else 97)
