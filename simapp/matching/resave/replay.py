"""Save a picture with a modern codec, to see whether that causes the errors which another file has."""

import io

import numpy as np
from PIL import Image

from simapp.matching.resave.sampling import LUMA_WEIGHTS
from simapp.media.decode import decode_pixels

MIN_QUALITY = 10
MAX_QUALITY = 99
COMMON_QUALITY = 75
SINGLE_THREADED_X265 = {"x265:pools": "none", "x265:frame-threads": "1"}


def makes_same_errors(source: np.ndarray, copy: np.ndarray, format_name: str, min_agreement: float) -> bool:
    """Whether this format makes the errors in `source` that `copy` has. Agreement is 1 if equal and 0 if unrelated.

    The quality setting is not stored in the file, so it is searched for by the size of the error.
    """
    wanted = _error(source, copy)
    lowest, highest, quality = MIN_QUALITY, MAX_QUALITY, COMMON_QUALITY
    while lowest <= highest:
        made = _error(source, np.asarray(decode_pixels(_saved(Image.fromarray(source), format_name, quality))))
        if 2 * np.mean(made * wanted) > min_agreement * (made.var() + wanted.var()):
            return True
        if made.var() > wanted.var():
            lowest = quality + 1
        else:
            highest = quality - 1
        quality = (lowest + highest) // 2
    return False


def _error(source: np.ndarray, copy: np.ndarray) -> np.ndarray:
    difference = np.subtract(copy, source, dtype=np.float32) @ LUMA_WEIGHTS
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
        image.save(out, format_name.upper(), quality=quality)
    return out.getvalue()
