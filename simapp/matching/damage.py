"""Recognise a copy that was decoded from a broken file and saved again, so that its end is one flat colour."""

from dataclasses import replace

import cv2
import numpy as np

from simapp.matching.documents import is_graphic
from simapp.matching.framing import is_stretched
from simapp.matching.match_image import MatchImage
from simapp.matching.overlay import overlay
from simapp.matching.regions import compare_regions
from simapp.media.arrays import resize, size_of
from simapp.models import IDENTITY, Edit, Proof, Relation

# What decoders show for missing data: zero coefficients, zero RGB and zero YCbCr.
GREY_FILL = (128, 128, 128)
FILLS = (GREY_FILL, (0, 0, 0), (0, 135, 0))
FILL_TOLERANCE = 12
MAX_FLAT_RANGE = 5
# The share of the flat end in which the whole picture must show something else.
MIN_MISSING = 0.1
# Shares of the picture's height.
MIN_LOST = 0.02
MIN_INTACT = 0.1
# The data breaks off within a row of blocks, which is this many pixels high in the largest case.
BROKEN_ROW = 16
MAX_INTACT_DIFFERENCE = 4
MIN_MATCH = 0.95
MIN_AGREEING = 0.8


def prove_damage(a: MatchImage, b: MatchImage) -> Proof | None:
    """A proof that one picture is the other with its end missing, or None."""
    if _is_damaged_copy(b, a):
        return Proof(Relation.EDITED, (Edit.DAMAGED,), IDENTITY, "a")
    if _is_damaged_copy(a, b):
        return Proof(Relation.EDITED, (Edit.DAMAGED,), IDENTITY, "b")
    return None


def _is_damaged_copy(copy: MatchImage, whole: MatchImage) -> bool:
    if is_stretched(copy.details, whole.details):
        return False
    # A picture that is shown turned ends at another side.
    for turns in range(4):
        lost = _flat_end(np.rot90(copy.small, turns))
        is_candidate = MIN_LOST < lost < 1 - MIN_INTACT and lost > MIN_LOST + _flat_end(np.rot90(whole.small, turns))
        if is_candidate and _starts_alike(copy, whole, turns, lost) and _rest_agrees(copy, whole, turns, lost):
            return True
    return False


def _flat_end(grey: np.ndarray) -> float:
    """The share of the rows at the bottom that have one tone throughout."""
    differs = np.abs(grey.astype(np.int16) - grey[-1, 0]).max(axis=1) > MAX_FLAT_RANGE
    return float(differs[::-1].argmax() / len(grey)) if differs.any() else 1


def _starts_alike(copy: MatchImage, whole: MatchImage, turns: int, lost: float) -> bool:
    """A first look at the small views, which spares most pictures with a plain end their decode."""
    difference = np.rot90(cv2.absdiff(copy.small, resize(whole.small, size_of(copy.small))), turns)
    return bool(difference[: round(len(difference) * (1 - lost) / 2) + 1].mean() < MAX_INTACT_DIFFERENCE)


def _rest_agrees(copy: MatchImage, whole: MatchImage, turns: int, lost: float) -> bool:
    aligned = overlay(copy.working(), whole.working(), np.eye(3))
    if aligned is None:
        return False
    shared = aligned.shared.copy()
    pixels, grey, rows = (np.rot90(values, turns) for values in (aligned.a, aligned.greys[0], shared))
    intact = round(len(pixels) * (1 - lost - MIN_LOST)) - BROKEN_ROW
    if intact < BROKEN_ROW:
        return False
    # In a document or a screenshot, a blank end is ordinary content unless it has the decoder's grey.
    fills = [GREY_FILL] if is_graphic(np.ascontiguousarray(grey[:intact])) else FILLS
    if np.abs(pixels[-1].mean(axis=0) - np.array(fills)).max(axis=1).min() > FILL_TOLERANCE:
        return False
    # A dark or plain foreground is flat in both, only a little more so after compression.
    missing = np.rot90(cv2.absdiff(*aligned.greys), turns)[-max(1, round(len(pixels) * lost)) :]
    if np.mean(missing > FILL_TOLERANCE) < MIN_MISSING:
        return False
    rows[intact:] = False  # a view of `shared`
    regions = compare_regions(replace(aligned, shared=shared))
    return regions.match > MIN_MATCH and regions.agreeing > MIN_AGREEING and not regions.changed
