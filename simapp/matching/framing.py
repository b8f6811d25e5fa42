"""Name what a transform does to the frame: turned, stretched, cropped or bordered."""

from dataclasses import dataclass

import cv2
import numpy as np

from simapp.matching.alignment import corners, covered_share, in_pixels, pixel_grid
from simapp.media.arrays import to_grey
from simapp.models import Edit, ImageInfo, Side

# A picture lies inside another from this share of its area.
INSIDE = 0.97
MIN_OVERLAP = 0.3
# Two frames of one size that share more than this are what a hand-held burst looks like.
BURST_OVERLAP = 0.85
MIN_ROTATION_DEGREES = 0.25
# The least that a hand moves a camera between two shots. Cropping and resizing leave these at zero.
MIN_SHAKE_DEGREES = 0.07
MIN_SHAKE_STRETCH = 0.005
MIN_SHAKE_PIXELS = 0.75
# Between pictures of different sizes, rounding hides a movement below this share of the frame.
MIN_SHAKE_SHARE = 0.01
MAX_ASPECT_GAP = 0.005


@dataclass(frozen=True)
class Framing:
    """What lies between the frames of two pictures."""

    edits: frozenset[Edit]
    source: Side | None = None
    is_whole: bool = False  # both show the same frame
    is_plausible: bool = True  # an editor would do this; otherwise the camera moved


def read_framing(a: ImageInfo, b: ImageInfo, working: tuple[np.ndarray, np.ndarray], transform: np.ndarray) -> Framing:
    """Name the edits of the frame that a transform amounts to. `working` holds the pixels of both pictures."""
    pixels_a, pixels_b = working
    is_whole = is_whole_frame(transform, pixels_a.shape, pixels_b.shape)
    edits = _turns_and_stretch(a, b, np.round(transform) if is_whole else transform)
    if is_whole:
        return Framing(frozenset(edits), is_whole=True)

    of_b, of_a = covered_share(transform), covered_share(np.linalg.inv(transform))
    border_a = of_a < INSIDE and _has_border(pixels_a, np.linalg.inv(transform))
    border_b = of_b < INSIDE and _has_border(pixels_b, transform)
    if border_a or border_b:
        is_cropped = (of_a < INSIDE and not border_a) or (of_b < INSIDE and not border_b)
        if is_cropped:
            return Framing(frozenset({*edits, Edit.BORDERED, Edit.CROPPED}))
        unbordered: Side = "b" if border_a else "a"
        return Framing(frozenset({*edits, Edit.BORDERED}), None if border_a and border_b else unbordered)

    is_nudged = _shape(a) == _shape(b) and min(of_a, of_b) > BURST_OVERLAP
    if max(of_a, of_b) >= INSIDE:
        wider: Side = "a" if abs(np.linalg.det(transform)) > 1 else "b"
        return Framing(frozenset({*edits, Edit.CROPPED}), wider, is_plausible=not is_nudged)
    are_two_crops = not edits and not is_nudged and max(of_a, of_b) > MIN_OVERLAP
    return Framing(frozenset({*edits, Edit.CROPPED}), is_plausible=are_two_crops)


def is_whole_frame(transform: np.ndarray, shape_a: tuple[int, ...], shape_b: tuple[int, ...]) -> bool:
    """Whether the frames coincide within a pixel, which is what rounding a reduced size can cost."""
    exact = np.round(transform)
    if sorted(map(tuple, corners(exact))) != [(0, 0), (0, 1), (1, 0), (1, 1)]:
        return False
    offsets = np.abs(corners(transform) - corners(exact)) * shape_b[1::-1]
    return bool(offsets.max() * min(1, max(shape_a) / max(shape_b)) < 1.2)


def is_stretched(a: ImageInfo, b: ImageInfo) -> bool:
    """Whether the aspect ratios of two pictures differ by more than rounding explains."""
    return bool(abs(np.log(a.width * b.height / (a.height * b.width))) > np.log1p(_rounding_slack(a, b)))


def camera_has_moved(a: ImageInfo, b: ImageInfo, transform: np.ndarray) -> bool:
    """Whether a transform between two frames of one aspect ratio is likelier to come from a camera than from a crop.

    That is any turn or foreshortening, or a shift at the very same scale. An editor who crops a picture and brings it
    back to its size changes only the scale and the position.
    """
    aspect_a, aspect_b = (max(_shape(details)) / min(_shape(details)) for details in (a, b))
    if abs(np.log(aspect_a / aspect_b)) > MAX_ASPECT_GAP:
        return False
    has_one_pixel_count = a.pixels == b.pixels
    offset = np.abs(corners(transform) - corners(np.round(transform))).max()
    if offset < (MIN_SHAKE_PIXELS / max(_shape(b)) if has_one_pixel_count else MIN_SHAKE_SHARE):
        return False
    rotation, (longer, shorter) = _rotation_and_scales(a, b, transform)
    is_turned = np.abs(rotation).min() > np.sin(np.radians(MIN_SHAKE_DEGREES))
    is_foreshortened = longer / shorter > 1 + MIN_SHAKE_STRETCH
    is_shifted = has_one_pixel_count and abs(np.sqrt(longer * shorter) - 1) < MIN_SHAKE_STRETCH
    return bool(is_turned or is_foreshortened or is_shifted)


def _turns_and_stretch(a: ImageInfo, b: ImageInfo, transform: np.ndarray) -> set[Edit]:
    edits = set()
    rotation, (longer, shorter) = _rotation_and_scales(a, b, transform)
    if np.linalg.det(rotation) < 0:
        edits.add(Edit.MIRRORED)
    is_half_turn = rotation[0, 0] < 0 and rotation[1, 1] < 0
    if abs(rotation[0, 1]) > np.sin(np.radians(MIN_ROTATION_DEGREES)) or is_half_turn:
        edits.add(Edit.ROTATED)
    if longer / shorter > 1 + _rounding_slack(a, b):
        edits.add(Edit.STRETCHED)
    return edits


def _rotation_and_scales(a: ImageInfo, b: ImageInfo, transform: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The polar decomposition of a transform between the files' pixels. The rotation may include a mirror."""
    left, scales, right = np.linalg.svd(in_pixels(transform, _shape(a), _shape(b))[:2, :2])
    return left @ right, scales


def _rounding_slack(a: ImageInfo, b: ImageInfo) -> float:
    return 0.01 + 1 / min(*_shape(a), *_shape(b))


def _shape(details: ImageInfo) -> tuple[int, int]:
    return details.height, details.width


def _has_border(outer: np.ndarray, transform: np.ndarray) -> bool:
    """Whether the inner picture ends at a plain colour. Around a crop, the scene simply goes on."""
    grey = to_grey(outer)
    outline = (corners(transform) @ pixel_grid(grey.shape)[:2, :2] - 0.5).round().astype(np.int32)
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
