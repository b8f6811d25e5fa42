"""Pictures made for a model or for the eye."""

import math

import cv2
import numpy as np
from PIL import Image, ImageOps

from simapp.imaging.decode import decode_pixels
from simapp.imaging.fingerprint import as_jpeg, fitted
from simapp.imaging.proof.alignment import pixel_grid
from simapp.imaging.proof.overlay import blur, warped
from simapp.records import Box

MODEL_SIDE = 224
PREVIEW_SIDE, PART_SIDE = 1600, 1024
# Browsers give up on much larger pictures.
LARGEST_SIDE = 16_000
DIFFERENCE_SIDE = 2400
GLOW = (255, 176, 32)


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


def difference_map(a: bytes, b: bytes, transform: tuple[float, ...]) -> bytes:
    """Picture a, dimmed, glowing where b differs from it."""
    x, y = (np.asarray(fitted(decode_pixels(data, DIFFERENCE_SIDE), DIFFERENCE_SIDE)) for data in (a, b))
    size = x.shape[1], x.shape[0]
    to_a = pixel_grid(x.shape) @ np.linalg.inv(np.reshape([*transform, 0, 0, 1], (3, 3)))
    shared = cv2.warpAffine(np.ones(y.shape[:2], np.uint8), (to_a @ np.linalg.inv(pixel_grid(y.shape)))[:2], size)
    # Judged at the coarser of the two resolutions, or a smaller copy would glow along every edge.
    coarseness = max(1.0, float(np.linalg.norm(to_a[:2, 0])) / y.shape[1])
    gap = np.abs(blur(x.astype(np.float32) - warped(y, to_a, size), coarseness)).max(axis=2) * shared
    glow = np.clip((gap - 4) / 28, 0, 1)[..., None]
    dimmed = cv2.cvtColor(x, cv2.COLOR_RGB2GRAY)[..., None] * (0.12 + 0.23 * shared[..., None])
    return as_jpeg(Image.fromarray(np.uint8(dimmed * (1 - glow) + glow * GLOW)))
