"""Fingerprint a picture: one reduced decode gives its perceptual hashes, its details and its thumbnail."""

import hashlib
import io

import numpy as np
from PIL import Image

from simapp.media.decode import decode
from simapp.models import Fingerprint

# A 12-megapixel JPEG decodes to 500 pixels at its cheapest scale, which then needs no resizing.
DECODE_SIDE = 400
THUMBNAIL_SIDE = 512
PIXEL_DIGEST_BYTES = 16
# `imagehash.phash` shrinks its input to this size with the same filter, so shrinking it first changes no bit.
HASH_INPUT_SIZE = (32, 32)


def fingerprint(data: bytes) -> tuple[Fingerprint, bytes]:
    """Compute the fingerprint and the JPEG thumbnail of a file's bytes."""
    picture = decode(data, DECODE_SIDE)
    pixel_digest = hashlib.sha256(picture.image.tobytes()).digest()[:PIXEL_DIGEST_BYTES]
    thumbnail = shrink_to_fit(picture.image, THUMBNAIL_SIDE)
    return Fingerprint(picture.details, _perceptual_hashes(thumbnail), pixel_digest), as_jpeg(thumbnail)


def shrink_to_fit(image: Image.Image, side: int) -> Image.Image:
    """Shrink an image so that its long side is at most `side`. A smaller one is not enlarged."""
    scale = side / max(image.size)
    if scale >= 1:
        return image
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.BICUBIC)


def as_jpeg(image: Image.Image, quality: int = 85) -> bytes:
    """Encode an image as a JPEG in memory."""
    out = io.BytesIO()
    image.save(out, "JPEG", quality=quality)
    return out.getvalue()


def open_thumbnail(thumbnail: bytes) -> Image.Image:
    """Open a thumbnail that `fingerprint` made. A user's file must go through `decode` instead."""
    return Image.open(io.BytesIO(thumbnail))


def _perceptual_hashes(image: Image.Image) -> bytes:
    """The 64-bit pHash of the upright image, then that of each flip and rotation in the order of `Image.Transpose`."""
    import imagehash  # on first use: it loads SciPy, which a rescan that finds nothing new does not need

    upright = image.convert("L").resize(HASH_INPUT_SIZE, Image.Resampling.LANCZOS)
    orientations = [upright] + [upright.transpose(method) for method in Image.Transpose]
    return np.packbits([imagehash.phash(oriented).hash for oriented in orientations]).tobytes()
