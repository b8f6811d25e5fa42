"""A small library to try the app on: scikit-image's bundled photos, and edits of them."""

import os
import shutil
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps

PHOTOS = {
    "astronaut": "astronaut.png",
    "cat": "chelsea.png",
    "coffee": "coffee.png",
    "rocket": "rocket.jpg",
    "motorcycle": "motorcycle_left.png",
    "motorcycle from the right": "motorcycle_right.png",
    "galaxies": "hubble_deep_field.jpg",
    "photographer": "camera.png",
    "coins": "coins.png",
    "bricks": "brick.png",
    "grass": "grass.png",
    "gravel": "gravel.png",
    "moon": "moon.png",
    "clock": "clock_motion.png",
}


def _signed(image: Image.Image) -> Image.Image:
    signed = image.copy()
    bottom_left = (image.width * 0.06, image.height * 0.84)
    font = ImageFont.load_default(image.width // 14)
    ImageDraw.Draw(signed).text(bottom_left, "sample", "white", font, stroke_width=1, stroke_fill="black")
    return signed


def _cropped(image: Image.Image) -> Image.Image:
    margin_x = image.width // 5
    margin_y = image.height // 8
    return ImageOps.crop(image, (margin_x, margin_y, margin_x, margin_y))


EDITS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "cropped": _cropped,
    "grey": ImageOps.grayscale,
    "mirrored": ImageOps.mirror,
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.3),
    "framed": lambda image: ImageOps.expand(image, image.width // 12, "white"),
    "signed": _signed,
}
EDITS_BY_PHOTO = {
    "cat": ["cropped", "grey", "signed"],
    "coffee": ["mirrored", "framed"],
    "astronaut": ["cropped"],
    "rocket": ["brighter"],
}
ORIGINALS_MODIFIED_AT = 1_600_000_000  # seconds since 1970, so that the originals are older than their copies


def make_demo_library(folder: Path) -> Path:
    """Fill a new folder with the demo pictures, and return it. An existing one is left, so that a clean-up lasts."""
    if folder.exists():
        return folder
    unfinished = folder.with_name(f"{folder.name}.part")
    camera = unfinished / "Camera"
    edits = unfinished / "Edits"
    shared = unfinished / "Shared"
    backup = unfinished / "Backup"
    for subfolder in (camera, edits, shared, backup):
        subfolder.mkdir(parents=True, exist_ok=True)
    for name, source in PHOTOS.items():
        with (files("skimage") / "data" / source).open("rb") as file:
            photo = Image.open(file).convert("RGB")
        original = camera / f"{name}.jpg"
        photo.save(original, quality=95)
        os.utime(original, (ORIGINALS_MODIFIED_AT, ORIGINALS_MODIFIED_AT))
        for edit in EDITS_BY_PHOTO.get(name, []):
            EDITS[edit](photo).save(edits / f"{name} {edit}.jpg", quality=90)
        if name in EDITS_BY_PHOTO:
            ImageOps.scale(photo, 0.6).save(shared / f"{name} small.jpg", quality=75)
            shutil.copy(original, backup)
    return unfinished.rename(folder)
