"""Save a small part of a picture with a modern codec, to see whether that causes the errors which another file has."""

import io

import numpy as np
from PIL import Image

from simapp.imaging.decode import decode_pixels
from simapp.imaging.proof.sampling import LUMA_WEIGHTS

SEARCH_STEPS = 5
SINGLE_THREADED_X265 = {"preset": "faster", "x265:pools": "none", "x265:frame-threads": "1"}


def error_agreement(source: Image.Image, copy: Image.Image, format_name: str) -> float:
    """How alike the errors of `copy` are to those that this format makes in `source`: 1 if equal, 0 if unrelated.

    The quality setting is not stored in the file, so it is searched for by the size of the error.
    """
    wanted = _error(source, copy)
    low, high, best = 0, 100, 0.0
    for _ in range(SEARCH_STEPS):
        quality = (low + high + 1) // 2
        made = _error(source, decode_pixels(_saved(source, format_name, quality)))
        best = max(best, float(2 * np.mean(made * wanted) / max(1e-6, made.var() + wanted.var())))
        if made.var() > wanted.var():
            low = quality
        else:
            high = quality
    return best


def _error(source: Image.Image, copy: Image.Image) -> np.ndarray:
    difference = np.asarray(copy) @ LUMA_WEIGHTS - np.asarray(source) @ LUMA_WEIGHTS
    return difference - difference.mean()


def _saved(image: Image.Image, format_name: str, quality: int) -> bytes:
    out = io.BytesIO()
    if format_name == "HEIC":
        import pillow_heif

        pillow_heif.encode("RGB", image.size, image.tobytes(), out, quality=quality, enc_params=SINGLE_THREADED_X265)
    elif format_name == "JPEG XL":
        import pillow_jxl  # noqa: F401  (importing it registers the format)

        image.save(out, "JXL", quality=quality, num_threads=1)
    else:
        image.save(out, format_name.upper(), quality=quality, max_threads=1)
    return out.getvalue()
