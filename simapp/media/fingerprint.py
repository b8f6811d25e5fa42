"""The pixel pass: one reduced decode gives the hashes, the details and the thumbnail."""

import hashlib
import io

import numpy as np
from PIL import Image

from simapp.media.decode import decode
from simapp.models import Fingerprint

# A 12-megapixel JPEG decodes to 500 pixels at its cheapest scale, which then needs no resizing.
DECODE_SIDE, THUMBNAIL_SIDE = 400, 512
HASH_SIDE = 32
# The first 8 rows of the cosine transform.
COSINES = np.cos(np.pi * np.arange(8)[:, None] * (np.arange(HASH_SIDE) + 0.5) / HASH_SIDE)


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


def opened(thumbnail: bytes) -> Image.Image:
    return Image.open(io.BytesIO(thumbnail))


def _hashes(image: Image.Image) -> bytes:
    """The bits of `imagehash.phash`, without the third of a second that importing it costs each decoder."""
    tiny = np.asarray(image.convert("L").resize((HASH_SIDE, HASH_SIDE), Image.Resampling.LANCZOS), float)
    # In the order of `Image.Transpose`, after the upright one.
    turned = tiny[:, ::-1], tiny[::-1], tiny.T[::-1], tiny[::-1, ::-1], tiny.T[:, ::-1], tiny.T, tiny.T[::-1, ::-1]
    # Rounded, or the noise of arithmetic would set the bits of a flat picture.
    waves = (COSINES @ np.array([tiny, *turned]) @ COSINES.T).round(6).reshape(8, 64)
    return np.packbits(waves > np.sort(waves)[:, 31:33].sum(axis=1, keepdims=True) / 2).tobytes()
