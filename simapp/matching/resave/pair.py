"""Check at full resolution whether two pictures of one framing differ in nothing but how they were saved."""

from functools import cached_property

import cv2
import numpy as np

from simapp import formats
from simapp.matching.resave import lineage
from simapp.matching.resave.bias import find_bias
from simapp.matching.resave.decoded_file import DecodedFile
from simapp.matching.resave.derivation import Derivation
from simapp.matching.resave.exposures import Grain, are_two_exposures, measure_grain
from simapp.matching.resave.fidelity import Mismatch, find_mismatch, has_outlier
from simapp.matching.resave.sampling import LANCZOS, save_as_jpeg
from simapp.media import metadata
from simapp.media.arrays import turn_as_stored, turn_upright
from simapp.models import IDENTITY, ImageInfo, Proof, Relation, Side

SAMPLED_ROW_STEP = 61
NEVER_COMPARED = frozenset({metadata.LAYERS, metadata.ANIMATION, metadata.HDR})


class ResavePair:
    """The questions about two files as saves of one picture. Each is answered once. `a` has at least b's pixels."""

    def __init__(self, a: DecodedFile, b: DecodedFile, is_graphic: bool) -> None:
        self.a = a
        self.b = b
        self._is_graphic = is_graphic

    @cached_property
    def forward(self) -> Derivation:
        """The hypothesis that b was made from a."""
        return Derivation(self.a, self.b)

    @cached_property
    def backward(self) -> Derivation:
        """The hypothesis that a was made from b."""
        return Derivation(self.b, self.a)

    @cached_property
    def has_equal_pixels(self) -> bool:
        """Whether the two decode to the very same colours."""
        return self._largest_difference == 0

    @cached_property
    def is_exact(self) -> bool:
        """Whether resizing one picture and saving it as the other was saved gives that other."""
        return self.has_equal_pixels or self.forward.replays_exactly or self.backward.replays_exactly

    @cached_property
    def grain(self) -> Grain | None:
        """The finest detail that each has and the other lacks. None if their sizes differ, or too little shows."""
        return measure_grain(self.forward) if self.a.size == self.b.size else None

    def are_two_exposures(self, is_edited: bool = False) -> bool:
        """Whether each has grain of its own that no save explains, as two shots from a tripod have."""
        return self.grain is not None and are_two_exposures(self.grain, self.forward, self.backward, is_edited)

    @cached_property
    def outcome(self) -> Proof | Mismatch:
        """A proof that the two are saves of one picture, perhaps with a slight edit, or else how one place differs."""
        a, b = self.a, self.b
        if mismatch := self._find_mismatch(self.forward):
            return mismatch
        if self._is_graphic and not self.has_equal_pixels and self._repeated_save_differs():
            return Mismatch.DETAIL
        traced = lineage.trace_equal_pixels(a, b, self._largest_difference)
        if traced is None:
            traced = lineage.trace_by_evidence(self.forward, self.backward)
            if edit := find_bias(self.forward, self.backward):
                return Proof(Relation.EDITED, (edit,), IDENTITY, traced.source)

        a_covers_b = traced.a_covers_b and _can_hold(a, b) and _keeps_separations(a, b)
        b_covers_a = traced.b_covers_a and _can_hold(b, a) and _keeps_separations(b, a)
        if b_covers_a and a.size != b.size:
            b_covers_a = not self._find_mismatch(self.backward)
        # An export with the very pixels of its source replaces it only if the choice could go either way.
        if traced.source == "a":
            b_covers_a &= a_covers_b
        elif traced.source == "b":
            a_covers_b &= b_covers_a
        source = traced.source
        if source is None and a.size == b.size:
            source = greater_side(_richness(a), _richness(b))
        return Proof(Relation.RESAVED, (), IDENTITY, source, a_covers_b, b_covers_a)

    @cached_property
    def _largest_difference(self) -> float:
        """In levels of one channel. It is infinite if the sizes differ, or a few rows show more than rounding."""
        a, b = self.a, self.b
        if a.size != b.size:
            return np.inf

        def in_rows(step: int) -> float:
            own, others = a.comparable_with(b, a.pixels[::step]), b.comparable_with(a, b.pixels[::step])
            return cv2.norm(own, others, cv2.NORM_INF)

        return in_rows(1) if in_rows(SAMPLED_ROW_STEP) <= 1 else np.inf

    def _find_mismatch(self, derivation: Derivation) -> Mismatch | None:
        """Look for a place in which the supposed copy differs from its source, at the copy's own resolution."""
        source, copy = derivation.source, derivation.copy
        if source.picture.alpha is not None and copy.picture.alpha is not None:
            own = cv2.cvtColor(copy.picture.alpha, cv2.COLOR_GRAY2RGB)
            others = LANCZOS.resize(cv2.cvtColor(source.picture.alpha, cv2.COLOR_GRAY2RGB), copy.size)
            if find_mismatch(own, others, derivation.is_resized):
                return Mismatch.DETAIL
        if self.has_equal_pixels:
            return None
        expected = derivation.resized_source(exactly=self._is_graphic)
        return find_mismatch(copy.comparable_with(source, copy.pixels), expected, derivation.is_resized)

    def _repeated_save_differs(self) -> bool:
        """In small print, a changed digit can hide in the noise of a JPEG. Repeating the save takes the noise away."""
        is_forward = self.forward.is_resized or self.forward.replay_error <= self.backward.replay_error
        derivation = self.forward if is_forward else self.backward
        source, copy = derivation.source, derivation.copy
        if copy.jpeg_settings is None:
            return False
        as_stored = turn_as_stored(derivation.resized_source(exactly=True), copy.picture.orientation)
        repeated = turn_upright(save_as_jpeg(as_stored, copy.jpeg_settings), copy.picture.orientation)
        return has_outlier(copy.comparable_with(source, copy.pixels), repeated)


def prove_by_compressed_pixels(a: DecodedFile, b: DecodedFile) -> Proof | None:
    """Prove, without decoding, that two files differ only in their metadata. None if their bytes do not show that.

    The caller must know that the metadata does not make them look different, as a profile or an orientation can.
    """
    compressed = a.compressed_pixels()
    if compressed is None or compressed != b.compressed_pixels():
        return None
    source = greater_side((_holds_more_than_it_shows(a.details),), (_holds_more_than_it_shows(b.details),))
    return Proof(Relation.RESAVED, (), IDENTITY, source, _can_hold(a, b), _can_hold(b, a))


def greater_side(a: tuple[bool, ...], b: tuple[bool, ...]) -> Side | None:
    """The side that has the first of several merits which only one side has."""
    if a == b:
        return None
    return "a" if a > b else "b"


def _richness(file: DecodedFile) -> tuple[bool, ...]:
    """Of two saves of one size, the one with layers, more bits, separations or transparency leads."""
    return _holds_more_than_it_shows(file.details), file.picture.inks is not None, file.details.transparent


def _holds_more_than_it_shows(details: ImageInfo) -> bool:
    """Whether part of the picture is out of reach of a comparison of its decoded pixels."""
    return (
        details.frames > 1
        or details.depth > 8
        or details.format in (formats.RAW, formats.PSD)
        or not NEVER_COMPARED.isdisjoint(details.extras)
    )


def _can_hold(kept: DecodedFile, removed: DecodedFile) -> bool:
    """Nothing stands in for what was not compared, and a RAW file's preview stands in for nothing."""
    if _holds_more_than_it_shows(removed.details) or kept.details.format == formats.RAW:
        return False
    if metadata.FURTHER_PICTURES in removed.details.extras and (
        metadata.FURTHER_PICTURES not in kept.details.extras or kept.further_pictures() != removed.further_pictures()
    ):
        return False
    return kept.details.transparent >= removed.details.transparent


def _keeps_separations(kept: DecodedFile, removed: DecodedFile) -> bool:
    """Many separations give one colour, so no picture in RGB tells which a CMYK file has."""
    own, others = kept.picture.inks, removed.picture.inks
    return others is None or (own is not None and np.array_equal(own, others))
