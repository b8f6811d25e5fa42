"""Of two saves of one picture, tell which came first and which holds all that the other does."""

from dataclasses import dataclass

from simapp.matching.resave.decoded_file import DecodedFile
from simapp.matching.resave.derivation import Derivation, Evidence
from simapp.models import Side

# In grey levels: what an unknown resampling filter may add to the error of an enlargement.
ENLARGEMENT_SLACK = 2


@dataclass(frozen=True)
class Lineage:
    """Which file the other was made from, and whether the pixels of each can stand in for the other's."""

    source: Side | None = None
    a_covers_b: bool = False
    b_covers_a: bool = False


IN_DOUBT = Lineage()


def trace_equal_pixels(a: DecodedFile, b: DecodedFile, largest_difference: float) -> Lineage | None:
    """The lineage of two files with the same pixels, or None if their pixels differ by more than rounding."""
    if largest_difference == 0:
        # A lossy save does not hit given pixels exactly, so a lossless file that equals one is its export.
        if a.is_lossless == b.is_lossless:
            return Lineage(None, a_covers_b=True, b_covers_a=True)
        return Lineage("b" if a.is_lossless else "a", a_covers_b=True, b_covers_a=True)
    if a.is_lossless and b.is_lossless and a.details.depth != b.details.depth and largest_difference <= 1:
        a_is_deeper = a.details.depth > b.details.depth
        return Lineage("a" if a_is_deeper else "b", a_covers_b=a_is_deeper, b_covers_a=not a_is_deeper)
    return None


def trace_by_evidence(forward: Derivation, backward: Derivation) -> Lineage:
    """Decide between b from a (`forward`) and a from b (`backward`), where a has at least as many pixels.

    A file covers the other only if the evidence for its being the source is the stronger.
    """
    for_a, for_b = forward.direct_evidence(backward), backward.direct_evidence(forward)
    if for_a == for_b == Evidence.NONE:
        for_a = forward.circumstantial_evidence(backward)
        if not forward.is_resized:  # any soft picture looks like an enlargement of its thumbnail
            for_b = backward.circumstantial_evidence(forward)
        if for_a and for_b:
            return IN_DOUBT
    # A source may carry the lattice of an older generation, which a harsh copy of it can hit by chance.
    likelier, other = (forward, backward) if for_a > for_b else (backward, forward)
    if for_a == for_b or other.repeats_better_than(likelier):
        return IN_DOUBT
    if for_a > for_b:
        return Lineage("a", a_covers_b=for_a > Evidence.SQUEEZED)
    if not forward.is_resized:
        return Lineage("b", b_covers_a=for_b > Evidence.SQUEEZED)
    # An enlargement may have been given new detail.
    return Lineage("b", b_covers_a=backward.gap < 1.3 * backward.expected_loss + ENLARGEMENT_SLACK)
