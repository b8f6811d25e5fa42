"""Build a library of camera-sized photos, a third of them with a copy that a backup or a chat would leave."""

import io
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

CAMERA_SIZE = (4032, 3024)
MIN_CAMERA_PIXELS = 8_000_000
GRAIN = 3
CHAT_SIDE = 1600
EMPTY_COMMENT = b"\xff\xfe\x00\x02"


def as_jpeg(image: Image.Image, **options: object) -> bytes:
    """Encode a picture as a JPEG."""
    out = io.BytesIO()
    image.save(out, "JPEG", **options)
    return out.getvalue()


def camera_file(path: Path, rng: np.random.Generator, size: tuple[int, int] = CAMERA_SIZE) -> bytes:
    """A camera's own file as it is. A smaller photo is enlarged and given grain, so that it costs as much to decode."""
    image = Image.open(path)
    if image.width * image.height >= MIN_CAMERA_PIXELS:
        return path.read_bytes()
    large = np.asarray(ImageOps.fit(image.convert("RGB"), size, Image.BICUBIC), np.float32)
    large += GRAIN * rng.standard_normal((size[1], size[0], 1), np.float32)
    return as_jpeg(Image.fromarray(large.clip(0, 255).astype(np.uint8)), quality=93)


def with_other_metadata(data: bytes) -> bytes:
    """The same compressed pixels, with an empty comment after the application segments."""
    position = 2
    while 0xE0 <= data[position + 1] <= 0xEF:
        position += 2 + int.from_bytes(data[position + 2 : position + 4])
    return data[:position] + EMPTY_COMMENT + data[position:]


def recompressed(data: bytes) -> bytes:
    """Saved again at the same size, with its metadata."""
    image = Image.open(io.BytesIO(data))
    return as_jpeg(image, quality=82, exif=image.info.get("exif", b""), icc_profile=image.info.get("icc_profile"))


def sent_in_chat(data: bytes) -> bytes:
    """Shrunk, saved more harshly, and stripped of its metadata."""
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    image.thumbnail((CHAT_SIDE, CHAT_SIDE), Image.LANCZOS)
    return as_jpeg(Image.fromarray(np.asarray(image)), quality=75)


COPIES: list[tuple[str, Callable[[bytes], bytes]]] = [
    ("backup", bytes),
    ("chat", sent_in_chat),
    ("commented", with_other_metadata),
    ("recompressed", recompressed),
    ("chat", sent_in_chat),
]


def make_library(library: Path, sources: list[Path], seed: int) -> dict[Path, Path]:
    """Write the library, and give the original of each copy."""
    rng = np.random.default_rng(seed)
    kinds = cycle(COPIES)
    original_of = {}
    for number, source in enumerate(sources):
        original = library / "camera" / f"IMG_{number:04}.jpg"
        files = {original: camera_file(source, rng)}
        if number % 3 == 0:
            folder, make_copy = next(kinds)
            files[library / folder / original.name] = make_copy(files[original])
            original_of[library / folder / original.name] = original
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    return original_of
