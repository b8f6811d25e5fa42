"""The pixel pass: one reduced decode gives the hashes, the details and the thumbnail."""

import hashlib
import io

import imagehash
import numpy as np
from PIL import Image

from simapp.imaging.decode import decode
from simapp.records import Fingerprint

# A 12-megapixel JPEG decodes to 500 pixels at its cheapest scale, which then needs no resizing.
DECODE_SIDE, THUMBNAIL_SIDE = 400, 512


def fingerprint(data: bytes) -> tuple[Fingerprint, bytes]:
    """Give the fingerprint and the thumbnail."""
    picture = decode(data, DECODE_SIDE)
    look = hashlib.sha256(picture.image.tobytes()).digest()[:16]
    small = fitted(picture.image, THUMBNAIL_SIDE)
    return Fingerprint(picture.details, _hashes(small), look), as_jpeg(small)


def fitted(image: Image.Image, side: int) -> Image.Image:
    scale = side / max(image.size)
    if scale >= 1:
        return image
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.BICUBIC)


def as_jpeg(image: Image.Image, quality: int = 85) -> bytes:
    out = io.BytesIO()
    image.save(out, "JPEG", quality=quality)
    return out.getvalue()


def _hashes(image: Image.Image) -> bytes:
    tiny = image.convert("L").resize((32, 32), Image.Resampling.LANCZOS)
    orientations = [tiny, *(tiny.transpose(turn) for turn in Image.Transpose)]
    return b"".join(np.packbits(imagehash.phash(each).hash).tobytes() for each in orientations)
