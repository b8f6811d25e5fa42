"""A picture that is asked about, from the library or from outside it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from simapp.matching.match_image import MatchImage
from simapp.models import Box, Fingerprint, ImageInfo, Proof


@dataclass(eq=False)
class Query:
    sha256: str
    details: ImageInfo
    hashes: np.ndarray
    thumbnail: bytes
    read: Callable[[], bytes]
    fingerprint: Fingerprint | None = None  # only of a picture that did not come from the catalog
    features: dict[str, np.ndarray] = field(default_factory=dict)
    proofs: dict[int, Proof] = field(default_factory=dict)
    parts: dict[Box, "Query"] = field(default_factory=dict)
    untrimmed: bool = True  # until it has been looked at for a border
    inner: Box | None = None

    @cached_property
    def match_image(self) -> MatchImage:
        return MatchImage(self.details, self.thumbnail, self.read)
