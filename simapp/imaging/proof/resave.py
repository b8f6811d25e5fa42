"""Check at full resolution whether two pictures with the same frame differ in nothing but how they were saved."""

import math
from dataclasses import replace

from PIL import Image

from simapp.imaging import formats, metadata
from simapp.imaging.decode import Picture
from simapp.imaging.proof import lineage
from simapp.imaging.proof.fidelity import Mismatch, find_mismatch
from simapp.records import IDENTITY, Details, Proof, Relation

NEVER_COMPARED = frozenset({metadata.LAYERS, metadata.ANIMATION, metadata.HDR})


def prove_resave(a: Picture, b: Picture) -> Proof | Mismatch:
    if math.prod(a.image.size) < math.prod(b.image.size):
        found = prove_resave(b, a)
        return found.reversed() if isinstance(found, Proof) else found

    if mismatch := _mismatch_at_size_of(b, a):
        return mismatch
    if a.image.size == b.image.size:
        traced = lineage.trace_same_size(a, b)
    elif lineage.is_enlargement(a, b) and not _mismatch_at_size_of(a, b):
        traced = lineage.Lineage("b", a_covers_b=not lineage.is_coarser(a, b), b_covers_a=True)
    else:
        traced = lineage.Lineage("a", a_covers_b=not lineage.is_coarser(a, b), b_covers_a=False)

    proof = Proof(
        Relation.RESAVED,
        transform=IDENTITY,
        source=traced.source,
        a_covers_b=traced.a_covers_b and _can_hold(a, b),
        b_covers_a=traced.b_covers_a and _can_hold(b, a),
    )
    if _richness(a.details) != _richness(b.details) and a.image.size == b.image.size:
        return replace(proof, source="a" if _richness(a.details) > _richness(b.details) else "b")
    return proof


def _mismatch_at_size_of(target: Picture, other: Picture) -> Mismatch | None:
    def mismatch(x: Image.Image, y: Image.Image) -> Mismatch | None:
        if x.size == y.size:
            return None if x == y else find_mismatch(x, y, resized=False)
        return find_mismatch(x, y.resize(x.size, Image.Resampling.LANCZOS), resized=True)

    if target.alpha and other.alpha and mismatch(target.alpha.convert("RGB"), other.alpha.convert("RGB")):
        return Mismatch.DETAIL
    return mismatch(target.image, other.image)


def _can_hold(kept: Picture, removed: Picture) -> bool:
    """Nothing stands in for what was not compared, and a RAW file's preview stands in for nothing."""
    if _holds_more_than_it_shows(removed.details) or kept.details.format == formats.RAW:
        return False
    if metadata.FURTHER_PICTURES in removed.details.extras and (
        metadata.FURTHER_PICTURES not in kept.details.extras or kept.further_pictures != removed.further_pictures
    ):
        return False
    return kept.details.transparent >= removed.details.transparent


def _holds_more_than_it_shows(details: Details) -> bool:
    return (
        details.frames > 1
        or details.depth > 8
        or details.format in (formats.RAW, formats.PSD)
        or not NEVER_COMPARED.isdisjoint(details.extras)
    )


def _richness(details: Details) -> tuple[bool, ...]:
    further = metadata.FURTHER_PICTURES in details.extras
    return details.frames > 1, _holds_more_than_it_shows(details), further, details.transparent
