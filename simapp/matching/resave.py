"""Check at full resolution whether two pictures with the same frame differ in nothing but how they were saved."""

from PIL import Image

from simapp import formats
from simapp.matching import lineage
from simapp.matching.bias import find_bias
from simapp.matching.derivation import Derivation
from simapp.matching.encoding import Encoded
from simapp.matching.fidelity import Mismatch, find_mismatch
from simapp.matching.precedence import holds_more_than_it_shows, richer_file
from simapp.media import metadata
from simapp.media.decode import Picture
from simapp.models import IDENTITY, Proof, Relation


def prove_resave(a: Encoded, b: Encoded) -> Proof | Mismatch:
    """A proof that the two are saves of one picture, perhaps with a slight edit, or else how one place differs."""
    if a.details.pixels < b.details.pixels:
        found = prove_resave(b, a)
        return found.reversed() if isinstance(found, Proof) else found

    if mismatch := _mismatch_at_size_of(b.picture, a.picture):
        return mismatch
    traced = lineage.trace_equal_pixels(a, b)
    if traced is None:
        forward, backward = Derivation(a, b), Derivation(b, a)
        traced = lineage.trace(forward, backward)
        if edit := find_bias(forward, backward):
            return Proof(Relation.EDITED, (edit,), IDENTITY, traced.source)

    a_covers_b = traced.a_covers_b and _can_hold(a, b)
    b_covers_a = traced.b_covers_a and _can_hold(b, a)
    if b_covers_a and a.image.size != b.image.size:
        b_covers_a = not _mismatch_at_size_of(a.picture, b.picture)
    # An export with the very pixels of its source replaces it only if the choice could go either way.
    if traced.source == "a":
        b_covers_a &= a_covers_b
    elif traced.source == "b":
        a_covers_b &= b_covers_a
    return Proof(Relation.RESAVED, (), IDENTITY, traced.source or richer_file(a, b), a_covers_b, b_covers_a)


def is_exact_resave(a: Encoded, b: Encoded) -> bool:
    """Whether resizing one picture and saving it as the other was saved gives that other. This is quick to tell."""
    return any(Derivation(source, copy).replays_exactly for source, copy in ((a, b), (b, a)))


def _mismatch_at_size_of(target: Picture, other: Picture) -> Mismatch | None:
    def mismatch(x: Image.Image, y: Image.Image) -> Mismatch | None:
        if x.size == y.size:
            return None if x == y else find_mismatch(x, y, resized=False)
        return find_mismatch(x, y.resize(x.size, Image.Resampling.LANCZOS), resized=True)

    if target.alpha and other.alpha and mismatch(target.alpha.convert("RGB"), other.alpha.convert("RGB")):
        return Mismatch.DETAIL
    return mismatch(target.image, other.image)


def _can_hold(kept: Encoded, removed: Encoded) -> bool:
    """Nothing stands in for what was not compared, and a RAW file's preview stands in for nothing."""
    if holds_more_than_it_shows(removed.details) or kept.details.format == formats.RAW:
        return False
    if metadata.FURTHER_PICTURES in removed.details.extras and (
        metadata.FURTHER_PICTURES not in kept.details.extras
        or kept.picture.further_pictures != removed.picture.further_pictures
    ):
        return False
    # Many separations give one colour, so no picture in RGB tells which a CMYK file has.
    if removed.cmyk and not (kept.cmyk and kept.unconverted.tobytes() == removed.unconverted.tobytes()):
        return False
    return kept.details.transparent >= removed.details.transparent
