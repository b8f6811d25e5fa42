"""A query picture, from the library or from outside it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from cachetools import FIFOCache

from simapp.matching.match_image import MatchImage
from simapp.media.borders import inner_box
from simapp.media.fingerprint import open_thumbnail
from simapp.media.verified_file import VideoFile
from simapp.models import Box, Fingerprint, ImageInfo, Proof

MAX_CACHED_PARTS = 8


@dataclass(eq=False)
class Query:
    """A picture to search with or to compare. It keeps what `QueryLoader` has worked out about it."""

    sha256: str
    details: ImageInfo
    hashes: np.ndarray
    thumbnail: bytes
    read: Callable[[], bytes]
    fingerprint: Fingerprint | None = None  # only of a picture that did not come from the catalog
    video: VideoFile | None = None  # if it is a video, for which `read` gives the poster frame
    features: dict[str, np.ndarray] = field(default_factory=dict)  # by backbone
    proofs: dict[int, Proof] = field(default_factory=dict)  # by content
    parts: FIFOCache[Box, "Query"] = field(default_factory=lambda: FIFOCache(MAX_CACHED_PARTS))

    @cached_property
    def match_image(self) -> MatchImage:
        """The picture in the form that proofs and keypoint matching take."""
        return MatchImage(self.sha256, self.details, self.thumbnail, self.read, self.video)

    @cached_property
    def box_inside_border(self) -> Box | None:
        """Where the picture lies inside its plain border, or None if it has no such border."""
        return inner_box(open_thumbnail(self.thumbnail), (self.details.width, self.details.height))
