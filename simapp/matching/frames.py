"""Compare every frame of two animations, or every page of two documents."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageSequence

from simapp.matching.match_image import MatchImage
from simapp.matching.resave.decoded_file import DecodedFile
from simapp.matching.resave.fidelity import find_mismatch
from simapp.matching.resave.sampling import LANCZOS
from simapp.media import colour
from simapp.media.arrays import size_of, turn_upright
from simapp.media.limits import check_size
from simapp.media.readers.source import open_with_pillow


def frames_agree(a: MatchImage, b: MatchImage) -> bool:
    """Whether two files that open alike also go on alike. A still agrees with any animation that it opens."""
    if a.details.frames == 1 or b.details.frames == 1:
        return True
    if a.details.frames != b.details.frames:
        return False
    pairs = zip(_frames(a.file), _frames(b.file), strict=True)
    try:
        return all(_match(x, y) for x, y in pairs)
    except Exception:  # a later frame is damaged or too large, and each codec has its own ways to say so
        return False


def _frames(file: DecodedFile) -> Iterator[np.ndarray]:
    """Each frame in turn, from one open file: a frame may be drawn over all those before it."""
    for frame in ImageSequence.Iterator(_opened(file)):
        check_size(frame.size)
        plain = colour.to_eight_bits(frame.copy(), colour.white_level(frame))
        shown, _ = colour.to_srgb(plain, frame.info.get("icc_profile"), None)
        yield turn_upright(np.asarray(shown), file.picture.orientation)


def _opened(file: DecodedFile) -> Image.Image:
    if file.details.format == "HEIC":
        from pillow_heif import HeifImageFile

        return HeifImageFile(io.BytesIO(file.data))
    return open_with_pillow(file.data, file.details.format.upper())


def _match(a: np.ndarray, b: np.ndarray) -> bool:
    small, large = sorted((a, b), key=np.size)
    return find_mismatch(small, LANCZOS.resize(large, size_of(small)), is_resized=a.shape != b.shape) is None
