"""The steps of a proof, in order."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from simapp.formats import RAW
from simapp.matching import tone
from simapp.matching.alignment import placements
from simapp.matching.damage import prove_damage
from simapp.matching.exposures import are_two_exposures
from simapp.matching.fidelity import Mismatch
from simapp.matching.frames import frames_agree
from simapp.matching.framing import Framing, read_framing
from simapp.matching.match_image import MatchImage
from simapp.matching.overlay import Overlay, glance, overlay, refine
from simapp.matching.precedence import master_of_export, was_pasted
from simapp.matching.regions import Regions, compare_regions
from simapp.matching.resave import is_exact_resave, prove_resave
from simapp.matching.sharpness import equally_sharp, sharpness_gap
from simapp.models import UNRELATED, Edit, ImageInfo, Proof, Relation, Side

# Another shot of a still scene can be aligned almost as well as a crop, so a changed frame is held to more.
MAX_STRAY = {"whole": 0.45, "reframed": 0.2}
MIN_MATCH = {"whole": 0.95, "reframed": 0.985}
MIN_AT_A_GLANCE = 0.6
MIN_AGREEING = 0.8
MAX_CHANGED = 0.3
# By whether the sizes are equal: resizing softens a picture a little by itself.
MAX_SHARPNESS_GAP = {True: 0.1, False: 0.35}
MIN_CELLS = 12
# The mean difference in grey levels, for a save of any kind and for one that cut the file's size by this factor.
MAX_PLAIN_DIFFERENCE = 2
MAX_HARSH_DIFFERENCE = 8
MIN_HARSH_SAVING = 1.5
# Capture times further apart than this may differ because someone corrected the clock.
MIN_CLOCK_CORRECTION = timedelta(minutes=1)
# A harsh save of a small picture can look like these.
EDITS_LIKE_COMPRESSION = {Edit.RECOLOURED, Edit.FILTERED}
# Tone mapping is local, so it can look like any of these.
EDITS_OF_EXPORT = {Edit.RECOLOURED, Edit.FILTERED, Edit.MARKED}


def prove(a: MatchImage, b: MatchImage) -> Proof:
    """How picture b relates to picture a."""
    proof = _prove_as_shown(a, b)
    if not proof.is_copy:
        return proof
    if (a.details.format == RAW) != (b.details.format == RAW):
        # However well it matches the preview, a picture is one development of the sensor's data among many.
        source: Side = "a" if a.details.format == RAW else "b"
        return Proof(Relation.EDITED, proof.how or (Edit.RECOLOURED,), proof.transform, source)
    master = master_of_export(a.details, b.details)
    if master and (proof.source is None or set(proof.how) <= EDITS_OF_EXPORT):
        return replace(proof, source=master)
    return proof


def _prove_as_shown(a: MatchImage, b: MatchImage) -> Proof:
    if taken_apart(a.details, b.details):
        return _prove_equal(a, b) if _may_be_corrected_clock(a, b) else UNRELATED
    if a.featureless or b.featureless:  # nothing to align, or to tell noise from
        return _prove_equal(a, b) if a.featureless and b.featureless else UNRELATED
    if damaged := prove_damage(a, b):
        return damaged
    for guess in placements(a, b):
        if (proof := _check(a, b, guess)) is not None:
            return proof
    return UNRELATED


def likely_transform(a: MatchImage, b: MatchImage) -> tuple[float, ...] | None:
    """How two pictures that are no copies line up best, for showing them on top of each other."""
    for guess in placements(a, b):
        if (laid := overlay(a.working, b.working, guess)) and (refined := refine(laid)):
            return tuple(refined[0][:2].ravel().tolist())
    return None


def taken_apart(a: ImageInfo, b: ImageInfo) -> bool:
    """An export may drop the fraction of a second, which makes no other shot of it."""
    return bool(a.taken and b.taken and not (a.taken.startswith(b.taken) or b.taken.startswith(a.taken)))


def _may_be_corrected_clock(a: MatchImage, b: MatchImage) -> bool:
    if a.featureless or not np.array_equal(a.small, b.small):
        return False
    first, second = (datetime.fromisoformat(file.details.taken or "") for file in (a, b))
    return abs(first - second) >= MIN_CLOCK_CORRECTION


def _prove_equal(a: MatchImage, b: MatchImage) -> Proof:
    """A proof that accepts only the very same pixels."""
    if not _same_size(a, b):
        return UNRELATED
    x, y = a.full(), b.full()
    found = prove_resave(x, y) if x.image == y.image else None
    return found if isinstance(found, Proof) and frames_agree(a, b) else UNRELATED


def _check(a: MatchImage, b: MatchImage, guess: np.ndarray) -> Proof | None:
    """The proof that this placement gives, or None if it is not how the pictures lie."""
    if glance(a.small, b.small, guess) < MIN_AT_A_GLANCE:
        return None
    laid = overlay(a.working, b.working, guess)
    refined = refine(laid) if laid else None
    if refined is None or refined[1] > MAX_STRAY["whole"]:
        # Too few corners to follow, as in a sky or a tiny icon: it can still be a plain re-save.
        return _prove_plain(a, b, laid) if np.array_equal(guess, np.eye(3)) else None

    placement, stray = refined
    framing = read_framing(a, b, placement)
    kind = "whole" if framing.whole else "reframed"
    if not framing.plausible or stray > MAX_STRAY[kind] or not (laid := overlay(a.working, b.working, placement)):
        return None
    if framing.whole and abs(gap := sharpness_gap(laid)) > MAX_SHARPNESS_GAP[_same_size(a, b)]:
        laid, framing = equally_sharp(laid, gap), replace(framing, edits=framing.edits | {Edit.FILTERED})
    regions = compare_regions(laid)
    if regions.match < MIN_MATCH[kind] or regions.agreeing < MIN_AGREEING:
        return _prove_plain(a, b, laid) if framing.whole and not framing.edits else None
    if not framing.whole and regions.cells < MIN_CELLS:
        return None
    if not frames_agree(a, b):
        return UNRELATED
    return _name_changes(a, b, np.round(placement) if framing.whole else placement, framing, laid, regions)


def _prove_plain(a: MatchImage, b: MatchImage, laid: Overlay | None) -> Proof | None:
    """A re-save that the regions could not vouch for must be all but equal, or be repeated exactly."""
    if read_framing(a, b, np.eye(3)).edits:
        return None
    if laid and tone.is_recoloured(laid, laid.shared, graphic=False):
        return None
    difference = np.abs(np.subtract(*laid.greys, dtype=np.int16)).mean() if laid else 0
    # Frames of a burst are about equally large, and are turned down here without being decoded.
    smaller, larger = sorted((a.details.size, b.details.size))
    if difference > (MAX_HARSH_DIFFERENCE if larger > MIN_HARSH_SAVING * smaller else MAX_PLAIN_DIFFERENCE):
        return None
    x, y = a.full(), b.full()
    if difference > MAX_PLAIN_DIFFERENCE and not is_exact_resave(x, y):
        return None
    found = prove_resave(x, y)
    if not isinstance(found, Proof) or are_two_exposures(x, y):
        return None
    return found if frames_agree(a, b) else None


def _name_changes(
    a: MatchImage, b: MatchImage, placement: np.ndarray, framing: Framing, laid: Overlay, regions: Regions
) -> Proof:
    edits = set(framing.edits)
    source = _before_framing(a, b, placement, framing)
    if tone.is_recoloured(laid, regions.unchanged, regions.graphic):
        edits.add(Edit.RECOLOURED)
        source = source or tone.before_recolouring(laid, regions.unchanged)

    # A change of tones burns out a few highlights in ways that no curve predicts.
    changed = regions.changed > (0.01 if Edit.RECOLOURED in edits and not regions.graphic else 0)
    if np.array_equal(placement, np.eye(3)) and (edits <= EDITS_LIKE_COMPRESSION or _same_size(a, b)):
        x, y = a.full(), b.full()
        if edits and edits <= EDITS_LIKE_COMPRESSION and is_exact_resave(x, y):
            edits.clear()
        if are_two_exposures(x, y, recoloured=bool(edits)):
            return UNRELATED
        if not edits:
            found = prove_resave(x, y)
            if isinstance(found, Proof):
                return found
            if regions.graphic:
                return UNRELATED
            if not changed:
                edits.add(Edit.RECOLOURED if found is Mismatch.COLOUR else Edit.MARKED)
    if changed:
        # In a document, a changed place is other content. In a photo it is a mark, unless something moved.
        if regions.graphic or not regions.marked or regions.changed > MAX_CHANGED:
            return UNRELATED
        edits.add(Edit.MARKED)
        source = source or regions.unmarked
    proof = Proof(Relation.EDITED, tuple(edit for edit in Edit if edit in edits), source=source)
    return replace(proof, transform=tuple(placement[:2].ravel().tolist()))


def _before_framing(a: MatchImage, b: MatchImage, placement: np.ndarray, framing: Framing) -> Side | None:
    """A picture inside another is a crop of it, unless it is the sharper: then it was pasted in."""
    if Edit.CROPPED in framing.edits:
        if framing.source == "a" and was_pasted(b, a, np.linalg.inv(placement)):
            return "b"
        if framing.source == "b" and was_pasted(a, b, placement):
            return "a"
    return framing.source


def _same_size(a: MatchImage, b: MatchImage) -> bool:
    return a.details.pixels == b.details.pixels
