"""Convert pictures between every pair of formats, and count how often the proof names the right file as the source."""

import io
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401  (importing it registers the format)
from common import images_in, parser, report
from PIL import Image, ImageDraw

from simapp.indexing.pictures import sha256_of
from simapp.matching.match_image import MatchImage
from simapp.matching.prove import prove
from simapp.media.decode import decode_pixels
from simapp.media.fingerprint import fingerprint

FORMATS: dict[str, tuple[str, dict[str, Any]]] = {
    "PNG": ("PNG", {}),
    "GIF": ("GIF", {}),
    "CMYK TIFF": ("TIFF", {}),
    "JPEG in TIFF": ("TIFF", {"compression": "jpeg", "quality": 85}),
    "JPEG 60": ("JPEG", {"quality": 60}),
    "JPEG 90": ("JPEG", {"quality": 90}),
    "JPEG 100": ("JPEG", {"quality": 100, "subsampling": 0}),
    "WebP 75": ("WEBP", {"quality": 75}),
    "WebP 95": ("WEBP", {"quality": 95}),
    "AVIF 70": ("AVIF", {"quality": 70}),
    "HEIC 50": ("HEIF", {"quality": 50}),
    "JPEG XL 85": ("JXL", {"quality": 85}),
}
# BMP, PPM, plain TIFF and lossless WebP decode to the very pixels that PNG does.
SCALES = {"same size": 1, "shrunk": 0.6, "enlarged": 1.5}
SIZE = (320, 240)


def masters(data: Path, count: int, rng: random.Random) -> Iterator[tuple[str, Image.Image]]:
    """Pictures that carry no trace of an earlier save. Shrinking a photo removes those."""
    for path in rng.sample(images_in(data / "photos"), count):
        yield "photos", scaled(Image.open(path).convert("RGB"), 0.65)
    for path in rng.sample(images_in(data / "screenshots"), count):
        yield "screenshots", Image.open(path).convert("RGB").crop((0, 0, *SIZE))
    for _ in range(count):
        canvas = Image.new("RGB", (3 * SIZE[0], 3 * SIZE[1]), "white")
        for _ in range(25):
            left, top, side = (rng.randrange(20, 600) for _ in range(3))
            shape = left, top, left + side // 2, top + side // 3
            ImageDraw.Draw(canvas).ellipse(shape, f"hsv({rng.randrange(360)}, 60%, 90%)", "black", 5)
        yield "drawings", scaled(canvas, 1 / 3)


def scaled(image: Image.Image, factor: float) -> Image.Image:
    """The picture at another size, without its metadata."""
    size = round(image.width * factor), round(image.height * factor)
    return Image.fromarray(np.asarray(image.resize(size, Image.Resampling.LANCZOS)))


def saved(image: Image.Image, name: str) -> bytes:
    """The picture in one of `FORMATS`."""
    kind, options = FORMATS[name]
    out = io.BytesIO()
    image.convert("CMYK" if name.startswith("CMYK") else "RGB").save(out, kind, **options)
    return out.getvalue()


def match_image(data: bytes) -> MatchImage:
    """A file as the proof takes it."""
    found, thumbnail = fingerprint(data)
    return MatchImage(sha256_of(data), found.details, thumbnail, lambda: data)


def outcome(source: bytes, copy: bytes) -> str:
    """`right` if the copy may go, `wrong` if the copy leads or replaces its source, and `both stay` otherwise."""
    proof = prove(match_image(source), match_image(copy))
    if decode_pixels(source) == decode_pixels(copy):
        return "same pixels"
    if proof.b_covers_a or proof.source == "b":
        return "wrong"
    return "right" if proof.a_covers_b else "both stay"


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--count", type=int, default=2, help="pictures of each kind")
    arguments = options.parse_args()
    pillow_heif.register_heif_opener()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, master in masters(arguments.data, arguments.count, random.Random(arguments.seed)):
        for first in FORMATS:
            source = saved(master, first)
            for (size, factor), second in product(SCALES.items(), FORMATS):
                found = outcome(source, saved(scaled(decode_pixels(source), factor), second))
                for row in ("all", f"all {kind}", f"all {size}", f"from {first}", f"to {second}"):
                    counts[row][found] += 1
                if found == "wrong":
                    report("wrong", f"{kind}, {first} to {second}, {size}")
    for row, found in sorted(counts.items()):
        report(row, dict(sorted(found.items())))
