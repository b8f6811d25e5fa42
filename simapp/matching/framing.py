"""Name what a placement did to the frame: turned, stretched, cropped or bordered."""

from dataclasses import dataclass

import cv2
import numpy as np

from simapp.matching.alignment import corners, covered_share, in_pixels, pixel_grid
from simapp.matching.match_image import MatchImage
from simapp.models import Edit, Side

INSIDE = 0.97
MIN_OVERLAP = 0.3


@dataclass(frozen=True)
class Framing:
    edits: frozenset[Edit]
    source: Side | None = None
    whole: bool = False  # both show the same frame
    plausible: bool = True  # an editor would do this; otherwise the camera moved


def read_framing(a: MatchImage, b: MatchImage, placement: np.ndarray) -> Framing:
    shape_a, shape_b = (a.details.height, a.details.width), (b.details.height, b.details.width)
    whole = is_whole_frame(placement, a.working.shape, b.working.shape)
    linear = in_pixels(np.round(placement) if whole else placement, shape_a, shape_b)[:2, :2]
    edits = _turns_and_stretch(linear, slack=0.01 + 1 / min(*shape_a, *shape_b))
    if whole:
        return Framing(frozenset(edits), whole=True)

    of_b, of_a = covered_share(placement), covered_share(np.linalg.inv(placement))
    border_a = of_a < INSIDE and _has_border(a.working, np.linalg.inv(placement))
    border_b = of_b < INSIDE and _has_border(b.working, placement)
    if border_a or border_b:
        source: Side | None = None if border_a == border_b else "b" if border_a else "a"
        cropped = (of_a < INSIDE and not border_a) or (of_b < INSIDE and not border_b)
        edits |= {Edit.BORDERED, Edit.CROPPED} if cropped else {Edit.BORDERED}
        return Framing(frozenset(edits), None if cropped else source)

    # Two frames of one size that nearly coincide are what a hand-held burst looks like.
    nudged = shape_a == shape_b and min(of_a, of_b) > 0.85
    if max(of_a, of_b) >= INSIDE:
        return Framing(
            frozenset({*edits, Edit.CROPPED}), "a" if np.linalg.det(placement) ** 2 > 1 else "b", plausible=not nudged
        )
    two_crops = not edits and not nudged and max(of_a, of_b) > MIN_OVERLAP
    return Framing(frozenset({*edits, Edit.CROPPED}), plausible=two_crops)


def is_whole_frame(placement: np.ndarray, shape_a: tuple[int, ...], shape_b: tuple[int, ...]) -> bool:
    """Within a pixel, which is what rounding a reduced size can cost."""
    exact = np.round(placement)
    if sorted(map(tuple, corners(exact))) != [(0, 0), (0, 1), (1, 0), (1, 1)]:
        return False
    stray = np.abs(corners(placement) - corners(exact)) * shape_b[1::-1]
    return bool(stray.max() * min(1, max(shape_a) / max(shape_b)) < 1.2)


def _turns_and_stretch(linear: np.ndarray, slack: float) -> set[Edit]:
    edits = set()
    left, scales, right = np.linalg.svd(linear)
    turn = left @ right
    if np.linalg.det(turn) < 0:
        edits.add(Edit.MIRRORED)
    if abs(turn[0, 1]) > np.sin(np.radians(0.25)) or (turn[0, 0] < 0 and turn[1, 1] < 0):
        edits.add(Edit.ROTATED)
    if scales[0] / scales[1] > 1 + slack:
        edits.add(Edit.STRETCHED)
    return edits


def _has_border(outer: np.ndarray, placement: np.ndarray) -> bool:
    """Whether the inner picture ends at a plain colour. Around a crop, the scene simply goes on."""
    grey = cv2.cvtColor(outer, cv2.COLOR_RGB2GRAY)
    outline = (corners(placement) @ pixel_grid(grey.shape)[:2, :2] - 0.5).round().astype(np.int32)
    inner = cv2.fillConvexPoly(np.zeros_like(grey), outline, 1)

    def grown(pixels: int) -> np.ndarray:
        kernel = np.ones((2 * abs(pixels) + 1,) * 2, np.uint8)
        return (cv2.dilate if pixels > 0 else cv2.erode)(inner, kernel) > 0

    around, within = grey[grown(6) & ~grown(2)], grey[grown(-1) & ~grown(-4)]
    if around.size == 0 or within.size == 0:
        return False
    colour = np.median(around)
    plain_around, plain_within = (np.mean(np.abs(strip - colour) <= 6) for strip in (around, within))
    return bool(plain_around > 0.85 and plain_within < plain_around - 0.25)
