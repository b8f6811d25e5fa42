"""Prove that two pictures agree under one transform, and name the edits that lie between them."""

from dataclasses import replace

import cv2
import numpy as np

from simapp.matching import tone
from simapp.matching.alignment import coefficients
from simapp.matching.framing import Framing, is_stretched, read_framing
from simapp.matching.overlay import Overlay, overlay, refine
from simapp.matching.pair import ImagePair
from simapp.matching.precedence import was_pasted
from simapp.matching.regions import Regions, compare_regions
from simapp.matching.resave.fidelity import Mismatch
from simapp.matching.sharpness import equalise_sharpness, sharpness_gap
from simapp.media.filters import band, cell_means
from simapp.media.fingerprint import THUMBNAIL_SIDE
from simapp.models import UNRELATED, Edit, Proof, Relation, Side

# Another shot of a still scene can be aligned almost as well as a crop, so a changed frame is held to more.
MAX_PARALLAX = 0.45
MAX_REFRAMED_PARALLAX = 0.2
MIN_MATCH = 0.95
MIN_REFRAMED_MATCH = 0.985
MIN_REFRAMED_CELLS = 12
# Shares of the cells that show detail.
MIN_AGREEING_IN_THUMBNAILS = 0.6
MIN_AGREEING = 0.8
MAX_MARKED = 0.3
MAX_BURNT_OUT = 0.01
# Resizing softens a picture a little by itself.
MAX_SHARPNESS_GAP = 0.1
MAX_RESIZED_SHARPNESS_GAP = 0.35
# The mean difference in grey levels, for a re-save that has too little detail to be aligned.
MAX_PLAIN_DIFFERENCE = 2
# From this match, the pictures are so clean that no degradation can explain a changed place.
CLEAN_MATCH = 0.99
# A change in a larger share of the cells than this shows in the thumbnails too.
MAX_HIDDEN_CHANGE = 0.1


def prove_aligned(pair: ImagePair, guess: np.ndarray) -> Proof | None:
    """The proof that this transform gives: a copy, or `UNRELATED` for other content that only this step can see.

    None means that nothing was proved either way.
    """
    if _share_agreeing_in_thumbnails(pair, guess) < MIN_AGREEING_IN_THUMBNAILS:
        return None
    aligned = overlay(*pair.working, guess)
    refinement = refine(aligned) if aligned else None
    if refinement is None or refinement.parallax > MAX_PARALLAX:
        # Too few corners to follow, as in a sky or a tiny icon: it can still be a plain re-save.
        return _prove_plain(pair, aligned) if np.array_equal(guess, np.eye(3)) else None

    transform = refinement.transform
    framing = read_framing(pair.a.details, pair.b.details, pair.working, transform)
    if not framing.is_plausible or (not framing.is_whole and refinement.parallax > MAX_REFRAMED_PARALLAX):
        return None
    if refinement.correction:
        aligned = overlay(*pair.working, transform)
    if aligned is None:
        return None
    if framing.is_whole:
        transform = np.round(transform)
        gap = sharpness_gap(aligned)
        if abs(gap) > (MAX_SHARPNESS_GAP if pair.has_one_pixel_count else MAX_RESIZED_SHARPNESS_GAP):
            aligned = equalise_sharpness(aligned, gap)
            framing = replace(framing, edits=framing.edits | {Edit.FILTERED})

    regions = compare_regions(aligned, is_document=pair.are_documents)
    if regions.match < (MIN_MATCH if framing.is_whole else MIN_REFRAMED_MATCH) or regions.agreeing < MIN_AGREEING:
        return _prove_plain(pair, aligned) if framing.is_whole and not framing.edits else None
    if not framing.is_whole and regions.cells < MIN_REFRAMED_CELLS:
        return None
    return _name_edits(pair, transform, framing, aligned, regions)


def _share_agreeing_in_thumbnails(pair: ImagePair, transform: np.ndarray) -> float:
    """The share of two small grey views that looks alike, which rejects most guesses without a decode."""
    aligned = overlay(pair.a.small, pair.b.small, transform)
    if aligned is None:
        return 0
    x, y = band(aligned.a, 1, 3), band(aligned.b, 1, 3)
    xx, yy, xy = (cell_means(product, 8) for product in (x * x, y * y, x * y))
    detailed = (np.maximum(xx, yy) > 4) & (cell_means(aligned.shared, 8) > 0.99)
    return float(np.mean((xy > 0.85 * np.sqrt(xx * yy))[detailed])) if detailed.sum() > 8 else 1


def _prove_plain(pair: ImagePair, aligned: Overlay | None) -> Proof | None:
    """A re-save that the regions could not vouch for must be all but equal."""
    if is_stretched(pair.a.details, pair.b.details):
        return None
    if aligned and cv2.absdiff(*aligned.greys).mean() > MAX_PLAIN_DIFFERENCE:
        return None
    if aligned and tone.is_recoloured(aligned, aligned.shared, is_graphic=False):
        return None
    outcome = pair.as_resaves.outcome
    return outcome if isinstance(outcome, Proof) and not pair.as_resaves.are_two_exposures() else None


def _name_edits(
    pair: ImagePair, transform: np.ndarray, framing: Framing, aligned: Overlay, regions: Regions
) -> Proof | None:
    edits = set(framing.edits)
    source = _source_by_framing(pair, transform, framing)
    if tone.is_recoloured(aligned, regions.unchanged, regions.is_graphic):
        edits.add(Edit.RECOLOURED)
        source = source or _source_by_tones(pair, aligned, regions)

    # A change of tones burns out a few highlights in ways that no curve predicts.
    has_changed = regions.changed > (MAX_BURNT_OUT if Edit.RECOLOURED in edits and not regions.is_graphic else 0)
    if np.array_equal(transform, np.eye(3)):
        if pair.has_one_pixel_count and pair.as_resaves.are_two_exposures(is_edited=bool(edits)):
            return None
        # In small print, another digit and the ringing around it can pass for a slight change of tones.
        if edits and pair.are_documents and pair.may_be_resave and pair.as_resaves.outcome is Mismatch.DETAIL:
            return UNRELATED
        if not edits:
            outcome = pair.as_resaves.outcome
            if isinstance(outcome, Proof):
                return outcome
            if regions.is_graphic:
                return _other_content(pair, regions)
            if not has_changed:
                edits.add(Edit.RECOLOURED if outcome is Mismatch.COLOUR else Edit.MARKED)
    if has_changed:
        # In a document, a changed place is other content. In a photo it is a mark, unless something moved.
        if regions.is_graphic:
            return _other_content(pair, regions)
        if not regions.is_marked or regions.changed > MAX_MARKED:
            return None
        edits.add(Edit.MARKED)
        source = source or regions.unmarked
    return Proof(Relation.EDITED, tuple(edit for edit in Edit if edit in edits), coefficients(transform), source)


def _other_content(pair: ImagePair, regions: Regions) -> Proof | None:
    """Settle a changed place in a clean graphic here, if it is too large for its thumbnail to show such a place."""
    is_large = max(pair.a.details.width, pair.a.details.height) > THUMBNAIL_SIDE
    if not is_large or regions.changed >= MAX_HIDDEN_CHANGE:
        return None
    is_clean = regions.match > CLEAN_MATCH or (pair.may_be_resave and pair.as_resaves.is_exact)
    return UNRELATED if is_clean else None


def _source_by_tones(pair: ImagePair, aligned: Overlay, regions: Regions) -> Side | None:
    """An edit can drop colour and burn out highlights, but not the reverse.

    Fewer burnt-out pixels are weak evidence: shrinking, a palette and a lost colour profile all lead to them too.
    """
    if source := tone.more_colourful(aligned, regions.unchanged):
        return source
    source = tone.less_clipped(aligned, regions.unchanged)
    if source is None:
        return None
    own, other = (pair.a.details, pair.b.details) if source == "a" else (pair.b.details, pair.a.details)
    has_lost_metadata = (other.camera and not own.camera) or not set(other.extras) <= set(own.extras)
    return None if own.pixels < other.pixels or own.format == "GIF" or has_lost_metadata else source


def _source_by_framing(pair: ImagePair, transform: np.ndarray, framing: Framing) -> Side | None:
    """A picture inside another is a crop of it, unless it is the sharper: then it was pasted in."""
    if Edit.CROPPED in framing.edits:
        if framing.source == "a" and was_pasted(pair.b, pair.a, np.linalg.inv(transform)):
            return "b"
        if framing.source == "b" and was_pasted(pair.a, pair.b, transform):
            return "a"
    return framing.source
