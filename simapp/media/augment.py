"""Data augmentation: random views of one picture, for training without labels."""

import cv2
import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from simapp.media.views import MODEL_SIDE

MAX_ROTATION_DEGREES = 20
MAX_ZOOM = 1.5
MAX_SHIFT = 0.12  # as a share of the side
JITTER_RANGE = (0.7, 1.3)  # of brightness, contrast and saturation
BLUR_RADIUS_RANGE = (-1.5, 2)  # a negative draw leaves the view sharp
OCCLUSION_CHANCE = 0.5
MIN_OCCLUSION_SIDE = 20
MAX_OCCLUSION_SIDE = 80

MIN_WHITE_LEVEL = 240
# A studio shot has two opposite edges of which this share is white.
MIN_WHITE_EDGE = 0.9
# With more white than this it is a page of text, which has no object on it.
MAX_BACKDROP_SHARE = 0.9


def random_view(pixels: np.ndarray, background: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Make a random view of a model's input: moved, jittered, blurred, and perhaps partly hidden.

    `background` is another picture, which replaces a white backdrop and fills the hidden part. Hues stay and nothing
    is mirrored: another colour or reversed print is another object.
    """
    backdrop = _white_backdrop(pixels)
    if backdrop is not None:
        pixels = np.where(backdrop[..., None], background, pixels)
    image = Image.fromarray(_random_affine(pixels, rng))
    for enhancer in (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color):
        image = enhancer(image).enhance(rng.uniform(*JITTER_RANGE))
    blur_radius = max(0, rng.uniform(*BLUR_RADIUS_RANGE))
    view = np.array(image.filter(ImageFilter.GaussianBlur(blur_radius)))
    if rng.random() < OCCLUSION_CHANCE:
        height, width = rng.integers(MIN_OCCLUSION_SIDE, MAX_OCCLUSION_SIDE, 2)
        top, left = rng.integers(0, MODEL_SIDE - MIN_OCCLUSION_SIDE, 2)
        hidden = np.s_[top : top + height, left : left + width]
        view[hidden] = background[hidden]
    return view


def _random_affine(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    degrees = rng.uniform(-MAX_ROTATION_DEGREES, MAX_ROTATION_DEGREES)
    zoom = rng.uniform(1, MAX_ZOOM)
    transform = cv2.getRotationMatrix2D((MODEL_SIDE / 2, MODEL_SIDE / 2), degrees, zoom)
    transform[:, 2] += rng.uniform(-MAX_SHIFT, MAX_SHIFT, 2) * MODEL_SIDE
    height, width = pixels.shape[:2]
    return cv2.warpAffine(pixels, transform, (width, height), borderMode=cv2.BORDER_REFLECT)


def _white_backdrop(pixels: np.ndarray) -> np.ndarray | None:
    """A mask of the backdrop of a studio shot, or None for any other picture."""
    white = pixels.min(axis=2) >= MIN_WHITE_LEVEL
    left_and_right = np.mean([white[:, 0], white[:, -1]])
    top_and_bottom = np.mean([white[0], white[-1]])
    if left_and_right < MIN_WHITE_EDGE and top_and_bottom < MIN_WHITE_EDGE:
        return None
    # A white frame joins all the white that touches an edge into one component.
    framed = np.pad(white, 1, constant_values=True).astype(np.uint8)
    _, components = cv2.connectedComponents(framed, connectivity=4)
    backdrop = components[1:-1, 1:-1] == components[0, 0]
    return backdrop if backdrop.mean() < MAX_BACKDROP_SHARE else None
