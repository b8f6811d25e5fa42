"""Tell which of two copies should lead their group by what each one holds."""

import cv2
import numpy as np

from simapp.imaging import formats, metadata
from simapp.imaging.proof.alignment import in_pixels
from simapp.imaging.proof.encoding import Encoded
from simapp.imaging.proof.specimen import Specimen
from simapp.records import Details, Side

NEVER_COMPARED = frozenset({metadata.LAYERS, metadata.ANIMATION, metadata.HDR})
BEYOND_DISPLAY = frozenset({metadata.HDR, metadata.FURTHER_PICTURES})
MIN_RESOLUTION_GAIN = 1.2
DETAIL_SAMPLE_SIDE = 512
# Detail beyond the coarser picture's resolution, as a share of that in the octave below. An enlargement has less.
MIN_FINER_DETAIL = 0.5


def holds_more_than_it_shows(details: Details) -> bool:
    """Whether part of the picture is out of reach of a comparison of its decoded pixels."""
    return (
        details.frames > 1
        or details.depth > 8
        or details.format in (formats.RAW, formats.PSD)
        or not NEVER_COMPARED.isdisjoint(details.extras)
    )


def master_of_export(a: Details, b: Details) -> Side | None:
    """The file with further frames, HDR or depth data, if only one has them. An export drops these and adds none."""
    return _greater(*((file.frames > 1, not BEYOND_DISPLAY.isdisjoint(file.extras)) for file in (a, b)))


def richer_file(a: Encoded, b: Encoded) -> Side | None:
    """Of two saves of one size, the one with layers, more bits, separations or transparency."""
    if a.image.size != b.image.size:
        return None
    return _greater(*((holds_more_than_it_shows(file.details), file.cmyk, file.details.transparent) for file in (a, b)))


def was_pasted(inner: Specimen, outer: Specimen, placement: np.ndarray) -> bool:
    """Whether `inner` has detail that its place in `outer` is too small to hold, so that it is no crop of it.

    `placement` goes from `inner` to `outer`.
    """
    shapes = ((file.details.height, file.details.width) for file in (inner, outer))
    scale = float(np.sqrt(abs(np.linalg.det(in_pixels(placement, *shapes)))))
    if scale > 1 / MIN_RESOLUTION_GAIN:
        return False
    grey = np.asarray(inner.full().image.convert("L"))
    side = round(DETAIL_SAMPLE_SIDE / scale)
    top, left = (max(0, length - side) // 2 for length in grey.shape)
    sample = grey[top : top + side, left : left + side]
    fine, coarse = (_detail_beyond(sample, scale / octave) for octave in (1, 2))
    return fine > MIN_FINER_DETAIL * np.sqrt(max(0, coarse**2 - fine**2))


def _detail_beyond(grey: np.ndarray, scale: float) -> float:
    """The root mean square of the frequencies that a picture at this scale cannot hold."""
    height, width = (length // 2 * 2 for length in grey.shape)
    power = cv2.dct(grey[:height, :width].astype(np.float32)) ** 2
    power[: round(height * scale), : round(width * scale)] = 0
    return float(np.sqrt(power.mean()))


def _greater(a: tuple[bool, ...], b: tuple[bool, ...]) -> Side | None:
    return None if a == b else "a" if a > b else "b"
