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
    place, font = (image.width * 0.06, image.height * 0.84), ImageFont.load_default(image.width // 14)
    ImageDraw.Draw(signed).text(place, "sample", "white", font, stroke_width=1, stroke_fill="black")
    return signed


EDITS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "cropped": lambda image: ImageOps.crop(image, (image.width // 5, image.height // 8) * 2),
    "grey": ImageOps.grayscale,
    "mirrored": ImageOps.mirror,
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.3),
    "framed": lambda image: ImageOps.expand(image, image.width // 12, "white"),
    "signed": _signed,
}
EDITED = {
    "cat": ["cropped", "grey", "signed"],
    "coffee": ["mirrored", "framed"],
    "astronaut": ["cropped"],
    "rocket": ["brighter"],
}
SHOT_AT = 1_600_000_000


def make_demo_library(folder: Path) -> Path:
    """Made once, so that a clean-up of it lasts."""
    if folder.exists():
        return folder
    partial = folder.with_name(f"{folder.name}.part")
    camera, edits, shared, backup = places = [partial / name for name in ("Camera", "Edits", "Shared", "Backup")]
    for place in places:
        place.mkdir(parents=True, exist_ok=True)
    for name, source in PHOTOS.items():
        with (files("skimage") / "data" / source).open("rb") as file:
            photo = Image.open(file).convert("RGB")
        original = camera / f"{name}.jpg"
        photo.save(original, quality=95)
        os.utime(original, (SHOT_AT, SHOT_AT))
        for edit in EDITED.get(name, []):
            EDITS[edit](photo).save(edits / f"{name} {edit}.jpg", quality=90)
        if name in EDITED:
            ImageOps.scale(photo, 0.6).save(shared / f"{name} small.jpg", quality=75)
            shutil.copy(original, backup)
    return partial.rename(folder)
