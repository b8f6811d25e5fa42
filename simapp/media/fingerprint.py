"""Fingerprint a picture or a video: one reduced decode gives its perceptual hashes, its details and its thumbnail."""

import hashlib
import io
from pathlib import Path

import numpy as np
from PIL import Image

from simapp.formats import DESIGN_FORMATS
from simapp.media.decode import decode
from simapp.media.video import open_video
from simapp.models import Fingerprint

# A 12-megapixel JPEG decodes to 500 pixels at its cheapest scale, which then needs no resizing.
DECODE_SIDE = 400
THUMBNAIL_SIDE = 512
PIXEL_DIGEST_BYTES = 16
# `imagehash.phash` shrinks its input to this size with the same filter, so shrinking it first changes no bit.
HASH_INPUT_SIZE = (32, 32)
HASHES = 8


def fingerprint(data: bytes) -> tuple[Fingerprint, bytes]:
    """Compute the fingerprint and the JPEG thumbnail of a file's bytes."""
    picture = decode(data, DECODE_SIDE)
    # Design files that render alike may differ in all that is not shown, so only the same bytes give the same digest.
    is_design = picture.details.format in DESIGN_FORMATS
    pixel_digest = hashlib.sha256(data if is_design else picture.image.tobytes()).digest()[:PIXEL_DIGEST_BYTES]
    thumbnail = shrink_to_fit(picture.image, THUMBNAIL_SIDE)
    return Fingerprint(picture.details, _perceptual_hashes(thumbnail), pixel_digest), as_jpeg(thumbnail)


def fingerprint_video(path: Path, sha256: str) -> tuple[Fingerprint, bytes]:
    """Compute the fingerprint and the JPEG thumbnail of a video, from its poster frame and the frames around it."""
    with open_video(path) as video:
        length = video.measure_length()
        poster, frames = video.poster(length)
        thumbnail = video.picture(poster, THUMBNAIL_SIDE)
        around = [frames[index] for index in np.linspace(0, len(frames) - 1, HASHES - 1).round().astype(int)]
        hashes = _hashes([thumbnail, *(video.picture(frame, 4 * HASH_INPUT_SIZE[0]) for frame in around)])
        details = video.details(poster, length, path.stat().st_size)
    # One frame cannot show that two videos have the same pixels, so only the same bytes give the same digest.
    return Fingerprint(details, hashes, bytes.fromhex(sha256)[:PIXEL_DIGEST_BYTES]), as_jpeg(thumbnail)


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
    upright = image.convert("L").resize(HASH_INPUT_SIZE, Image.Resampling.LANCZOS)
    return _hashes([upright] + [upright.transpose(method) for method in Image.Transpose])


def _hashes(images: list[Image.Image]) -> bytes:
    import imagehash  # on first use: it loads SciPy, which a rescan that finds nothing new does not need

    return np.packbits([imagehash.phash(image).hash for image in images]).tobytes()
