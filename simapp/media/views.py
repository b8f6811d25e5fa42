"""Render a file as a model's input, as a crop to search for, or as a preview for the page."""

import math

import numpy as np
from PIL import Image, ImageOps

from simapp.media.decode import decode_pixels
from simapp.media.fingerprint import as_jpeg, shrink_to_fit
from simapp.models import Box

MODEL_SIDE = 224
# A model's input is resized from a decode that is somewhat larger.
MODEL_DECODE_SIDE = MODEL_SIDE * 3 // 2
PREVIEW_SIDE = 1600
MAX_CROP_SIDE = 1024
PREVIEW_QUALITY = 90
HIGH_QUALITY = 97
# Browsers give up on much larger pictures.
MAX_PREVIEW_SIDE = 16_000


def model_input(data: bytes, squashed: bool = False) -> np.ndarray:
    """Decode a file to the square of pixels that an encoder takes: its centre crop, or all of it `squashed`."""
    image = decode_pixels(data, MODEL_DECODE_SIDE, short_side=MODEL_DECODE_SIDE)
    size = (MODEL_SIDE, MODEL_SIDE)
    if squashed:
        return np.asarray(image.resize(size, Image.Resampling.BICUBIC))
    return np.asarray(ImageOps.fit(image, size, Image.Resampling.BICUBIC))


def crop_as_jpeg(data: bytes, size: tuple[int, int], box: Box) -> bytes:
    """Crop a box out of a picture of this full `size`, as a JPEG that is no larger than a search can use."""
    left, top, width, height = box
    image = decode_pixels(data, max(size) * MAX_CROP_SIDE // max(width, height, MAX_CROP_SIDE))
    scale_x = image.width / size[0]
    scale_y = image.height / size[1]
    right = math.ceil((left + width) * scale_x)
    bottom = math.ceil((top + height) * scale_y)
    crop = image.crop((int(left * scale_x), int(top * scale_y), right, bottom))
    return as_jpeg(shrink_to_fit(crop, MAX_CROP_SIDE), HIGH_QUALITY)


def preview(data: bytes, side: int = PREVIEW_SIDE) -> bytes:
    """Render a file as a JPEG that any browser shows, with at most `side` pixels on its long side."""
    quality = PREVIEW_QUALITY if side <= PREVIEW_SIDE else HIGH_QUALITY
    return as_jpeg(shrink_to_fit(decode_pixels(data, side), side), quality)
