"""The steps of a proof in their order, from the cheapest and surest to the most tolerant."""

from dataclasses import replace
from datetime import datetime, timedelta

from simapp.formats import AI, DESIGN_FORMATS, RAW, SVG
from simapp.matching.alignment import Aligner, coefficients
from simapp.matching.damage import prove_damage
from simapp.matching.edits import prove_aligned
from simapp.matching.frames import frames_agree
from simapp.matching.likeness import prove_likeness
from simapp.matching.match_image import MatchImage
from simapp.matching.overlay import overlay, refine
from simapp.matching.pair import ImagePair
from simapp.matching.precedence import is_beyond_display, master_of_export
from simapp.matching.resave.pair import prove_by_compressed_pixels
from simapp.matching.videos import prove_videos
from simapp.models import IDENTITY, UNRELATED, Edit, ImageInfo, Proof, Relation, Side

# Capture times further apart than this may differ because someone corrected the clock.
MIN_CLOCK_CORRECTION = timedelta(minutes=1)
# Tone mapping is local, so it can look like any of these.
EDITS_OF_EXPORT = {Edit.RECOLOURED, Edit.FILTERED, Edit.MARKED}


def prove(a: MatchImage, b: MatchImage) -> Proof:
    """How picture b relates to picture a. The answer does not depend on which of the two is given first."""
    if (a.details.pixels, a.sha256) < (b.details.pixels, b.sha256):
        return prove(b, a).reversed()
    if a.video or b.video:
        return prove_videos(a.video, b.video) if a.video and b.video else UNRELATED
    pair = ImagePair(a, b)
    if a.details.format in DESIGN_FORMATS or b.details.format in DESIGN_FORMATS:
        return _prove_with_design(pair)
    proof = _prove_across_times(pair) if _have_other_times(a.details, b.details) else _prove_as_shown(pair)
    if not proof.is_copy or not frames_agree(a, b):
        return UNRELATED
    if proof.relation is not Relation.LIKELY and (a.details.format == RAW) != (b.details.format == RAW):
        # However well it matches the preview, a picture is one development of the sensor's data among many.
        source: Side = "a" if a.details.format == RAW else "b"
        return Proof(Relation.EDITED, proof.how or (Edit.RECOLOURED,), proof.transform, source)
    master = master_of_export(a.details, b.details)
    if master is None:
        return proof
    may_be_tone_mapped = is_beyond_display((a if master == "a" else b).details) and set(proof.how) <= EDITS_OF_EXPORT
    if proof.source is None or proof.relation is Relation.RESAVED or may_be_tone_mapped:
        return replace(proof, source=master)
    return proof


def best_transform(a: MatchImage, b: MatchImage) -> tuple[float, ...] | None:
    """How two pictures that are no copies line up best, for showing them on top of each other."""
    for guess in Aligner(a, b).guesses():
        aligned = overlay(a.thumbnail_pixels(), b.thumbnail_pixels(), guess)
        refinement = refine(aligned) if aligned else None
        if refinement:
            return coefficients(refinement.transform)
    return None


def _prove_as_shown(pair: ImagePair) -> Proof:
    if proof := _prove_same_pixels(pair):
        return proof
    if pair.a.is_featureless or pair.b.is_featureless:  # nothing to align, or to tell noise from
        return UNRELATED
    if proof := _prove_exact_resave(pair) or prove_damage(pair.a, pair.b):
        return proof
    for guess in pair.aligner.guesses():
        if proof := prove_aligned(pair, guess):
            return proof
    return prove_likeness(pair) or UNRELATED


def _prove_with_design(pair: ImagePair) -> Proof:
    """Only a rendering of a design file's first page is compared, so nothing is proved to be a re-save of it."""
    a, b = pair.a, pair.b
    if a.is_featureless or b.is_featureless or min(a.details.frames, b.details.frames) > 1:
        return UNRELATED
    proof = _prove_as_shown(pair)
    if not proof.is_copy:
        return UNRELATED
    # A picture is an export of a drawing, but a PDF may as well have been made from the picture.
    source: Side | None = None
    if a.details.format in (SVG, AI) and b.details.format not in DESIGN_FORMATS:
        source = "a"
    elif b.details.format in (SVG, AI) and a.details.format not in DESIGN_FORMATS:
        source = "b"
    relation = Relation.LIKELY if proof.relation is Relation.RESAVED else proof.relation
    return Proof(relation, proof.how, proof.transform, source)


def _prove_across_times(pair: ImagePair) -> Proof:
    """Two capture times mean two shots, unless a clock was corrected and the pixels show that beyond doubt."""
    first, second = (datetime.fromisoformat(image.details.taken or "") for image in (pair.a, pair.b))
    if abs(first - second) < MIN_CLOCK_CORRECTION or not pair.may_be_resave:
        return UNRELATED
    if pair.a.is_featureless or pair.b.is_featureless:
        return UNRELATED
    if proof := _prove_same_pixels(pair):
        return proof
    if proof := _prove_exact_resave(pair):
        return Proof(Relation.LIKELY, transform=IDENTITY, source=proof.source)
    return UNRELATED


def _prove_same_pixels(pair: ImagePair) -> Proof | None:
    """A proof that accepts only the very same pixels. Files with the same compressed data are not even decoded."""
    a, b = pair.a, pair.b
    if not (pair.has_one_pixel_count and pair.may_be_resave):
        return None
    if a.thumbnail == b.thumbnail and (proof := prove_by_compressed_pixels(a.file, b.file)):
        return proof
    if pair.as_resaves.has_equal_pixels and isinstance(pair.as_resaves.outcome, Proof):
        return pair.as_resaves.outcome
    return None


def _prove_exact_resave(pair: ImagePair) -> Proof | None:
    """A proof for a save that can be repeated exactly, which needs no alignment and leaves no room for another shot."""
    if pair.may_be_resave and pair.as_resaves.is_exact and isinstance(pair.as_resaves.outcome, Proof):
        return pair.as_resaves.outcome
    return None


def _have_other_times(a: ImageInfo, b: ImageInfo) -> bool:
    """An export may drop the fraction of a second, which makes no other shot of it."""
    return bool(a.taken and b.taken and not (a.taken.startswith(b.taken) or b.taken.startswith(a.taken)))
