"""Two pictures that are being compared, with what several steps of a proof need to know about both."""

from functools import cached_property

import numpy as np

from simapp.matching.alignment import Aligner
from simapp.matching.documents import MIN_WRITING_SHARE
from simapp.matching.framing import is_stretched
from simapp.matching.match_image import MatchImage
from simapp.matching.resave.pair import ResavePair

# The root mean square difference of two pictures' swatches that even the harshest save stays below, in grey levels.
MAX_SWATCH_GAP = 8


class ImagePair:
    """Pictures a and b, of which a has at least as many pixels."""

    def __init__(self, a: MatchImage, b: MatchImage) -> None:
        self.a = a
        self.b = b

    @property
    def has_one_pixel_count(self) -> bool:
        """Whether both have the same number of pixels."""
        return self.a.details.pixels == self.b.details.pixels

    @property
    def are_documents(self) -> bool:
        """Whether they are mostly writing, in which the smallest difference is other content."""
        geometric_mean = (self.a.writing_share * self.b.writing_share) ** 0.5  # a few blobs in one can pass for words
        return geometric_mean > MIN_WRITING_SHARE

    @cached_property
    def may_be_resave(self) -> bool:
        """Whether their thumbnails leave it open that one is the other saved again."""
        return may_be_resave(self.a, self.b)

    @cached_property
    def aligner(self) -> Aligner:
        """The source of guesses at how a lies on b."""
        return Aligner(self.a, self.b)

    @cached_property
    def as_resaves(self) -> ResavePair:
        """The two files at full resolution, frame on frame."""
        return ResavePair(self.a.file, self.b.file, is_graphic=self.a.is_graphic or self.are_documents)

    @property
    def working(self) -> tuple[np.ndarray, np.ndarray]:
        """Both at the size at which regions are compared. A possible re-save is decoded only once, in full."""
        return self.a.working(self.may_be_resave), self.b.working(self.may_be_resave)


def may_be_resave(a: MatchImage, b: MatchImage) -> bool:
    """Whether two pictures have one aspect ratio, and about the same colours in the same places."""
    if is_stretched(a.details, b.details):
        return False
    gap = np.subtract(a.swatches, b.swatches, dtype=np.float32)
    return bool(np.mean(gap**2) < MAX_SWATCH_GAP**2)
