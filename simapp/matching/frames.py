"""Compare every frame of two animations, or every page of two documents."""

import io
from collections.abc import Iterator

from PIL import Image, ImageSequence

from simapp.matching.encoding import Encoded
from simapp.matching.fidelity import find_mismatch
from simapp.matching.match_image import MatchImage
from simapp.media import colour
from simapp.media.decode import UPRIGHT
from simapp.media.limits import check_size
from simapp.media.readers.source import open_with_pillow


def frames_agree(a: MatchImage, b: MatchImage) -> bool:
    """Whether two files that open alike also go on alike. A still agrees with any animation that it opens."""
    if a.details.frames == 1 or b.details.frames == 1:
        return True
    if a.details.frames != b.details.frames:
        return False
    pairs = zip(_frames(a.full()), _frames(b.full()), strict=True)
    try:
        return all(_match(x, y) for x, y in pairs)
    except Exception:  # a later frame is damaged or too large, and each codec has its own ways to say so
        return False


def _frames(file: Encoded) -> Iterator[Image.Image]:
    """Each frame in turn, from one open file: a frame may be drawn over all those before it."""
    turn = UPRIGHT.get(file.picture.orientation)
    for frame in ImageSequence.Iterator(_opened(file)):
        check_size(frame.size)
        plain = colour.to_eight_bits(frame.copy(), colour.white_level(frame))
        shown = colour.to_srgb(plain, file.picture.profile, None)[0]
        yield shown if turn is None else shown.transpose(turn)


def _opened(file: Encoded) -> Image.Image:
    if file.details.format == "HEIC":
        from pillow_heif import HeifImageFile

        return HeifImageFile(io.BytesIO(file.data))
    return open_with_pillow(file.data, file.details.format.upper())


def _match(a: Image.Image, b: Image.Image) -> bool:
    if a.size == b.size:
        return a == b or find_mismatch(a, b, resized=False) is None
    small, large = sorted((a, b), key=lambda image: image.width * image.height)
    return find_mismatch(small, large.resize(small.size, Image.Resampling.LANCZOS), resized=True) is None
