"""Test pictures, made from scikit-image's bundled photos."""

import io
import os
from functools import cache
from importlib.resources import files

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageDraw, ImageFont
from PIL.ExifTags import Base

pillow_heif.register_heif_opener()
SOURCES = {
    "cat": "chelsea.png",
    "coffee": "coffee.png",
    "astronaut": "astronaut.png",
    "rocket": "rocket.jpg",
    "motorcycle": "motorcycle_left.png",
    "motorcycle2": "motorcycle_right.png",
    "galaxies": "hubble_deep_field.jpg",
    "coins": "coins.png",
}


@cache
def _loaded(name, side):
    image = Image.open(io.BytesIO((files("skimage") / "data" / SOURCES[name]).read_bytes())).convert("RGB")
    image.thumbnail((side, side), Image.LANCZOS)
    return Image.fromarray(np.asarray(image))


def photo(name="cat", side=400):
    return _loaded(name, side).copy()


def pattern(seed, size=(160, 120)):
    """A detailed picture that is like no other."""
    rng = np.random.default_rng(seed)
    layers = [Image.fromarray(rng.integers(0, 256, (n, n, 3), np.uint8)).resize(size, Image.BICUBIC) for n in (5, 24)]
    return Image.blend(*layers, 0.4)


def save(image, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, **{"quality": 92, **options})
    return path


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def copy(source, target):
    """A byte copy that is newer than its source."""
    write(target, source.read_bytes())
    os.utime(target, ns=(source.stat().st_mtime_ns + 10**9,) * 2)
    return target


def scaled(image, factor):
    return image.resize((round(image.width * factor), round(image.height * factor)), Image.LANCZOS)


def cropped(image):
    return image.crop((image.width // 5, image.height // 6, image.width * 9 // 10, image.height * 7 // 8))


def grainy(image, seed, strength=3):
    noise = np.random.default_rng(seed).normal(0, strength, (image.height, image.width, 1))
    return Image.fromarray((np.asarray(image) + noise).round().clip(0, 255).astype(np.uint8))


def written_on(image, text, place=(30, 40), size=30, colour="white"):
    image = image.copy()
    ImageDraw.Draw(image).text(place, text, colour, ImageFont.load_default(size))
    return image


def on_a_shelf(item, shelf):
    """One of several look-alike boxes, in front of a photo that draws the eye away from it."""
    rng = np.random.default_rng([item, shelf])
    scene = photo(list(SOURCES)[shelf], 420).rotate(rng.uniform(-25, 25)).resize((224, 224), box=(90, 50, 300, 230))
    box = Image.new("RGBA", (84, 110), f"hsv({item * 40}, 70%, 85%)")
    box = written_on(box, "ABCDEFGHIJ"[item], (18, 20), 64).rotate(rng.uniform(-20, 20), Image.BICUBIC, expand=True)
    scene.paste(box, tuple(rng.integers(45, 65, 2).tolist()), box)
    return grainy(scene, item * 10 + shelf)


def receipt(total):
    page = Image.new("RGB", (500, 700), "white")
    lines = ["CORNER SHOP", *(f"Item number {n} ........ {n * 7 % 10}.50" for n in range(18)), f"Total {total}"]
    for row, line in enumerate(lines):
        page = written_on(page, line, (40, 30 + 30 * row), 13, "black")
    return page


def exif(taken="2020:05:17 10:30:00", fraction=None, gps=False, **tags):
    block = Image.Exif()
    block[Base.Make], block[Base.Model] = "Acme", "Acme One"
    block.update({Base[name]: value for name, value in tags.items()})
    block.get_ifd(ExifTags.IFD.Exif)[Base.DateTimeOriginal] = taken
    if fraction:
        block.get_ifd(ExifTags.IFD.Exif)[Base.SubsecTimeOriginal] = fraction
    if gps:
        block.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (48.0, 8.0, 0.0), 3: "E", 4: (11.0, 34.0, 0.0)})
    return block


def xmp(inner):
    return f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:Description>{inner}</rdf:Description></x:xmpmeta>'.encode()


KEYWORD = xmp("<dc:subject><rdf:Bag><rdf:li>holiday</rdf:li></rdf:Bag></dc:subject>")


def pasted(part, scene, corner):
    scene = scene.copy()
    scene.paste(part, corner)
    return scene
