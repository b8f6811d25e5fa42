"""Other views of one picture, for training without labels."""

import cv2
import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from simapp.media.views import MODEL_SIDE

WHITE, WHITE_EDGE = 240, 0.9


def augmented(pixels: np.ndarray, background: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Hues stay and nothing is mirrored: another colour or reversed print is another object."""
    outside = white_surround(pixels)
    turn = cv2.getRotationMatrix2D((MODEL_SIDE / 2, MODEL_SIDE / 2), rng.uniform(-20, 20), rng.uniform(1, 1.5))
    turn[:, 2] += rng.uniform(-0.12, 0.12, 2) * MODEL_SIDE
    if outside is not None:
        pixels = np.where(outside[..., None], background, pixels)
    image = Image.fromarray(cv2.warpAffine(pixels, turn, pixels.shape[1::-1], borderMode=cv2.BORDER_REFLECT))
    for enhancer in (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color):
        image = enhancer(image).enhance(rng.uniform(0.7, 1.3))
    view = np.array(image.filter(ImageFilter.GaussianBlur(max(0, rng.uniform(-1.5, 2)))))
    if rng.random() < 0.5:
        (height, width), (top, left) = rng.integers(20, 80, 2), rng.integers(0, MODEL_SIDE - 20, 2)
        view[top : top + height, left : left + width] = background[top : top + height, left : left + width]
    return view


def white_surround(pixels: np.ndarray) -> np.ndarray | None:
    """Where the backdrop of a studio shot is, or None for any other picture."""
    white = pixels.min(axis=2) >= WHITE
    if np.mean([white[:, 0], white[:, -1]]) < WHITE_EDGE and np.mean([white[0], white[-1]]) < WHITE_EDGE:
        return None
    _, areas = cv2.connectedComponents(np.pad(white, 1, constant_values=True).astype(np.uint8), connectivity=4)
    outside = areas[1:-1, 1:-1] == areas[0, 0]
    return outside if outside.mean() < 0.9 else None  # a page of text has no object on it
