"""Save a picture with a modern codec, to see whether that causes the errors which another file has."""

import io

import numpy as np
from PIL import Image

from simapp.matching.resave.sampling import LUMA_WEIGHTS
from simapp.media.decode import decode_pixels

MIN_QUALITY = 10
MAX_QUALITY = 99
COMMON_QUALITY = 75
# The search ends once the logs of the two errors are this near, if the agreement is still this far from enough.
SIMILAR_ERROR = 0.15
MAX_GAIN_WHEN_SIMILAR = 0.15
SINGLE_THREADED_X265 = {"x265:pools": "none", "x265:frame-threads": "1"}


def error_agreement(source: np.ndarray, copy: np.ndarray, format_name: str, enough: float) -> float:
    """How nearly this format makes the errors in `source` that `copy` has: 1 if they are equal, and 0 if unrelated.

    The quality setting is not stored in the file, so it is searched for by the size of the error. The search ends early
    at an agreement that is `enough`.
    """
    wanted = _error(source, copy)
    best = 0.0
    lowest, highest, quality = MIN_QUALITY, MAX_QUALITY, COMMON_QUALITY
    while lowest <= highest:
        made = _error(source, np.asarray(decode_pixels(_saved(Image.fromarray(source), format_name, quality))))
        made_size, wanted_size = made.var() + 1e-6, wanted.var() + 1e-6
        best = max(best, float(2 * np.mean(made * wanted) / (made_size + wanted_size)))
        is_hopeless = abs(np.log(made_size / wanted_size)) < SIMILAR_ERROR and best < enough - MAX_GAIN_WHEN_SIMILAR
        if best > enough or is_hopeless:
            break
        if made_size > wanted_size:
            lowest = quality + 1
        else:
            highest = quality - 1
        quality = (lowest + highest) // 2
    return best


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
