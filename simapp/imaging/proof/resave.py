"""Check at full resolution whether two pictures with the same frame differ in nothing but how they were saved."""

from dataclasses import replace

from PIL import Image

from simapp.imaging.decode import Picture
from simapp.imaging.proof import lineage
from simapp.imaging.proof.fidelity import Mismatch, find_mismatch
from simapp.records import IDENTITY, Details, Proof, Relation


def prove_resave(a: Picture, b: Picture) -> Proof | Mismatch:
    if a.details.pixels < b.details.pixels:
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
        a_covers_b=traced.a_covers_b and _can_hold(a.details, b.details),
        b_covers_a=traced.b_covers_a and _can_hold(b.details, a.details),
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


def _can_hold(kept: Details, removed: Details) -> bool:
    """Further frames and bits beyond the eighth are never compared, so nothing stands in for them."""
    return removed.frames == 1 and removed.depth <= 8 and kept.transparent >= removed.transparent


def _richness(details: Details) -> tuple[bool, bool, bool]:
    return details.frames > 1, details.depth > 8, details.transparent
