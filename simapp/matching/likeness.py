"""Decide whether two pictures are the same to the eye, when they are too degraded for a proof.

It looks at the thumbnails, at a scale that crude resizing, palettes and generations of JPEG leave intact. The pictures
must align and correlate there, and nothing may show another shot or other content.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from simapp.matching.alignment import coefficients, covered_share
from simapp.matching.backdrop import changed_surroundings, without_backdrops
from simapp.matching.framing import camera_has_moved, is_whole_frame
from simapp.matching.overlay import Overlay, Refinement, overlay, refine
from simapp.matching.pair import ImagePair
from simapp.media.arrays import shrink_to_area
from simapp.media.filters import band, blur, dilate, erode
from simapp.models import Proof, Relation, Side

COARSE_AREA = 60_000
# All lengths are in pixels of the coarse views.
DETAIL_BAND = (1.2, 3.6)
SHAPE_BAND = (2.5, 6)
WINDOW = 15
MAX_PARALLAX = 0.62
# A first refinement is repeated if it moved the picture by more than this, and given up beyond that parallax.
MAX_FINAL_CORRECTION = 0.5
HOPELESS_PARALLAX = 1.5
# The sigmas with which the sharper picture is blurred, until the log of the ratio of fine to broad detail agrees.
BLURS = (0.7, 1, 1.4, 2, 2.8, 4, 5.6)
MAX_SHARPNESS_GAP = 0.25
# Sharpening stays below this gap, so beyond it the other picture was blurred or enlarged from a thumbnail.
MIN_BLUR_GAP = 1.4
# Energies of detail in a window, in grey levels squared.
FAINT_DETAIL = 4
CLEAR_DETAIL = 12
MIN_DETAILED_PIXELS = 1500
MIN_CORRELATION = 0.91
MAX_CONFLICTING_CORRELATION = 0.6
MAX_CONFLICTING_SHAPE_CORRELATION = 0.8
# As shares of the detailed area.
MAX_CONFLICT = 0.04
MAX_CLEAN_CONFLICT = 0.02
EXCUSABLE_CONFLICT_WEIGHT = 0.2
# Two pictures are clean if they correlate this well, and less than this share of them is a changed backdrop.
CLEAN_CORRELATION = 0.99
MIN_CHANGED_SURROUNDINGS = 0.05
# Where one picture has this many times the other's energy, something was added and nothing replaced.
MIN_ADDED_ENERGY = 4
# Credits and logos lie within this share of the picture from its edge.
MARGIN = 0.16
MIN_OVERLAP = 0.5


@dataclass(frozen=True)
class Agreement:
    """How well two aligned pictures agree."""

    correlation: float  # the median, in the windows in which both have detail
    conflict: float  # the share of the detail in which they show different things
    is_clean: bool  # they are so alike elsewhere that no degradation explains a conflict


def prove_likeness(pair: ImagePair) -> Proof | None:
    """A `likely` relation if the two pictures look the same, and otherwise None."""
    # What degradation hides in a document may be the one digit that matters.
    if pair.are_documents:
        return None
    guesses = list(pair.aligner.loose_guesses())
    a, b = (shrink_to_area(image.thumbnail_pixels(), COARSE_AREA) for image in (pair.a, pair.b))
    attempts = [(a, b, guess) for guess in guesses]
    if redrawn := without_backdrops(a, b):
        others = [guess for guess in guesses if not np.array_equal(guess, np.eye(3))]
        attempts += [(*redrawn, guess) for guess in (np.eye(3), *others)]
    for x, y, guess in attempts:
        transform = _looks_the_same(x, y, guess)
        if transform is None:
            continue
        if _is_another_shot(pair, transform):
            return None
        return Proof(Relation.LIKELY, transform=coefficients(transform), source=_much_sharper(a, b, transform))
    return None


def _looks_the_same(a: np.ndarray, b: np.ndarray, guess: np.ndarray) -> np.ndarray | None:
    """The refined transform, if the pictures agree under it."""
    refinement = _refine(a, b, guess)
    if refinement and refinement.correction > MAX_FINAL_CORRECTION and refinement.parallax < HOPELESS_PARALLAX:
        refinement = _refine(a, b, refinement.transform)
    if refinement is None or refinement.parallax > MAX_PARALLAX:
        return None
    transform = refinement.transform
    aligned = overlay(a, b, transform)
    if aligned is None or max(covered_share(transform), covered_share(np.linalg.inv(transform))) < MIN_OVERLAP:
        return None
    agreement = measure_agreement(aligned)
    max_conflict = MAX_CLEAN_CONFLICT if agreement.is_clean else MAX_CONFLICT
    return transform if agreement.correlation >= MIN_CORRELATION and agreement.conflict <= max_conflict else None


def measure_agreement(aligned: Overlay) -> Agreement:
    """Correlate two aligned pictures in a window around each pixel. A changed frame or backdrop does not count."""
    surroundings = changed_surroundings(aligned)
    inside = erode(aligned.shared, 9) & ~dilate(surroundings, WINDOW)
    greys = _equally_sharp(aligned).greys
    xx, yy, correlation = _correlate(greys, inside, DETAIL_BAND)
    weaker, stronger = np.minimum(xx, yy), np.maximum(xx, yy)
    in_both = inside & (weaker > FAINT_DETAIL)
    if np.count_nonzero(in_both) < MIN_DETAILED_PIXELS:
        return Agreement(0, 0, is_clean=False)

    typical = float(np.median(correlation[in_both]))

    conflicts = inside & (stronger > CLEAR_DETAIL) & (correlation < MAX_CONFLICTING_CORRELATION)
    # Aliasing spoils a fine texture, and leaves the shapes as they were.
    _, _, broad_correlation = _correlate(greys, inside, SHAPE_BAND)
    conflicts &= broad_correlation < MAX_CONFLICTING_SHAPE_CORRELATION
    is_clean = bool(typical > CLEAN_CORRELATION and surroundings.mean() < MIN_CHANGED_SURROUNDINGS)

    # Copies suffer most near their edges, where frames are cut off, and cut-outs meet their backdrop.
    near_edge = ~erode(aligned.shared, 2 * round(MARGIN * min(inside.shape)) + 1)
    # A caption is added to one picture. A thing that moved is missing from each in one place.
    additions = (conflicts & (own > MIN_ADDED_ENERGY * other) for own, other in ((xx, yy), (yy, xx)))
    is_added = max(additions, key=np.count_nonzero)
    weights = conflicts.astype(np.float32)
    weights[is_added & near_edge] = 0
    if not is_clean:
        weights[is_added | near_edge] *= EXCUSABLE_CONFLICT_WEIGHT
    return Agreement(typical, float(weights.sum() / np.count_nonzero(in_both)), is_clean)


def _correlate(
    greys: tuple[np.ndarray, np.ndarray], inside: np.ndarray, sigmas: tuple[float, float]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For the window around each pixel: the energy of each picture in a band, and their correlation."""
    x, y = (band(grey, *sigmas) * inside for grey in greys)
    xx, yy, xy = (cv2.blur(product, (WINDOW, WINDOW)) for product in (x * x, y * y, x * y))
    return xx, yy, xy / np.sqrt(np.abs(xx * yy) + 1e-6)


def _is_another_shot(pair: ImagePair, transform: np.ndarray) -> bool:
    """Whether a hand-held camera moved between the two, or each has sensor noise of its own."""
    a, b = pair.a, pair.b
    if not (a.is_graphic and b.is_graphic) and camera_has_moved(a.details, b.details, transform):
        return True
    is_frame_on_frame = np.array_equal(transform.round(), np.eye(3)) and is_whole_frame(
        transform, a.small.shape, b.small.shape
    )
    if not (is_frame_on_frame and pair.has_one_pixel_count):
        return False
    grain = pair.as_resaves.grain
    return grain is not None and grain.is_even and pair.as_resaves.are_two_exposures()


def _much_sharper(a: np.ndarray, b: np.ndarray, transform: np.ndarray) -> Side | None:
    """The side that should lead, if the other is so blurred beside it that its size cannot matter."""
    aligned = overlay(a, b, transform)
    assert aligned is not None
    gap = _sharpness(aligned.greys[0]) - _sharpness(aligned.greys[1])
    if abs(gap) < MIN_BLUR_GAP:
        return None
    return "a" if gap > 0 else "b"


def _refine(a: np.ndarray, b: np.ndarray, transform: np.ndarray) -> Refinement | None:
    aligned = overlay(a, b, transform)
    return refine(_equally_sharp(aligned)) if aligned else None


def _equally_sharp(aligned: Overlay) -> Overlay:
    """The overlay in grey, with the sharper picture blurred until it has as little fine detail as the other."""
    a, b = aligned.greys
    of_a, of_b = _sharpness(a), _sharpness(b)
    if of_a - of_b > MAX_SHARPNESS_GAP:
        a = _blur_to(a, of_a, of_b)
    elif of_b - of_a > MAX_SHARPNESS_GAP:
        b = _blur_to(b, of_b, of_a)
    return replace(aligned, a=a, b=b)


def _blur_to(grey: np.ndarray, own_sharpness: float, sharpness: float) -> np.ndarray:
    closest, smallest_gap = grey, own_sharpness - sharpness
    for sigma in BLURS:
        blurred = blur(grey.astype(np.float32), sigma)
        gap = _sharpness(blurred) - sharpness
        if abs(gap) < smallest_gap:
            closest, smallest_gap = blurred, abs(gap)
        if gap < 0:
            break
    return closest


def _sharpness(grey: np.ndarray) -> float:
    """The log of the ratio of fine to broad detail."""
    broad = band(cv2.pyrDown(grey.astype(np.float32)), 1.9, 4)
    return float(np.log((np.mean(band(grey, 1, 2) ** 2) + 1e-6) / (np.mean(broad**2) + 1e-6)))
