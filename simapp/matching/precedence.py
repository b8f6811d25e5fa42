"""Tell which of two copies should lead their group by what each one holds."""

import cv2
import numpy as np
from PIL import Image

from simapp.matching.alignment import in_pixels
from simapp.matching.match_image import MatchImage
from simapp.matching.resave.pair import greater_side
from simapp.matching.resave.sampling import Tiles
from simapp.media import metadata
from simapp.models import ImageInfo, Side

BEYOND_DISPLAY = frozenset({metadata.HDR, metadata.FURTHER_PICTURES})
MIN_RESOLUTION_GAIN = 1.2
DETAIL_SAMPLE_SIDE = 768
# Resampling filters let through some detail just beyond the limit of a resolution.
FILTER_ROLL_OFF = 1.1
# How much more fine detail than its own enlarged thumbnail a picture needs, to be no enlargement.
MIN_DETAIL_GAIN = 1.9
# Soft filters and unknown codecs leave up to this share of the detail that begins an octave lower.
LEAKED_DETAIL = 0.25


def is_beyond_display(details: ImageInfo) -> bool:
    """Whether a file has HDR, a gain map or depth data, which an export renders into the picture."""
    return not BEYOND_DISPLAY.isdisjoint(details.extras)


def master_of_export(a: ImageInfo, b: ImageInfo) -> Side | None:
    """The file with further frames, HDR or depth data, if only one has them. An export drops these and adds none."""
    return greater_side(*((file.frames > 1, is_beyond_display(file)) for file in (a, b)))


def was_pasted(inner: MatchImage, outer: MatchImage, transform: np.ndarray) -> bool:
    """Whether `inner` has detail that its place in `outer` is too small to hold, so that it is no crop of it.

    `transform` goes from `inner` to `outer`.
    """
    shapes = ((file.details.height, file.details.width) for file in (inner, outer))
    scale = float(np.sqrt(abs(np.linalg.det(in_pixels(transform, *shapes)))))
    if scale > 1 / MIN_RESOLUTION_GAIN:
        return False
    file = inner.file
    side = min(DETAIL_SAMPLE_SIDE, *file.size) // 2 * 2
    left, top = ((length - side) // 2 for length in file.size)
    sample = Image.fromarray(file.pixels[top : top + side, left : left + side])
    thumbnail = sample.resize((max(1, round(side * scale)),) * 2, Image.Resampling.LANCZOS)
    actual, enlarged = (Tiles(np.asarray(image)[None]) for image in (sample, thumbnail.resize(sample.size)))
    limit = FILTER_ROLL_OFF * scale
    if file.jpeg_settings:
        of_enlargement = _detail_beyond(enlarged.off_grid().saved_as(file.jpeg_settings), limit)
    else:
        of_enlargement = LEAKED_DETAIL * _detail_beyond(actual, limit / 2)
    return _detail_beyond(actual, limit) > MIN_DETAIL_GAIN * of_enlargement


def _detail_beyond(tile: Tiles, scale: float) -> float:
    """The root mean square of the frequencies that a picture at this scale cannot hold."""
    power = cv2.dct(tile.luma[0]) ** 2
    held = round(len(power) * scale)
    power[:held, :held] = 0
    return float(np.sqrt(power.mean()))
