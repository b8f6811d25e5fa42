"""Decode a file at full resolution for an exact comparison, with no conversion that the comparison may not need."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from simapp.media import colour
from simapp.media.arrays import size_of, turn_upright
from simapp.media.decode import explained_failures, governing_space
from simapp.media.readers import open_source
from simapp.media.readers.source import ImageSource, JpegSettings
from simapp.media.reduction import strip_rows
from simapp.media.spaces import Space


@dataclass(frozen=True)
class ColourSpace:
    """What a picture's RGB values mean: an ICC profile or a named space. With neither, they are sRGB."""

    profile: bytes | None = None
    named: Space | None = None

    def to_srgb(self, pixels: np.ndarray) -> np.ndarray:
        """Convert RGB values in this space, in an array of any shape that ends in (column, RGB)."""
        if self == SRGB:
            return pixels
        rows = pixels.reshape(-1, *pixels.shape[-2:])
        converted = np.empty_like(rows)
        for top, bottom in strip_rows(size_of(rows)):
            converted[top:bottom], _ = colour.to_srgb(Image.fromarray(rows[top:bottom]), self.profile, self.named)
        return converted.reshape(pixels.shape)


SRGB = ColourSpace()


@dataclass(frozen=True)
class StoredPicture:
    """A file's upright pixels, and what its bytes say about how they were saved."""

    pixels: np.ndarray  # RGB; anything transparent lies on a backdrop
    space: ColourSpace  # of the pixels: the file's own if it is opaque RGB, and otherwise sRGB
    alpha: np.ndarray | None
    inks: np.ndarray | None  # the four separations of a CMYK file
    orientation: int  # as the file has it; it is already applied
    jpeg_settings: JpegSettings | None
    further_pictures: bytes  # a second eye, a depth map or a gain map

    @property
    def nbytes(self) -> int:
        """The memory that it takes."""
        return sum(array.nbytes for array in (self.pixels, self.alpha, self.inks) if array is not None)


def decode_stored(data: bytes) -> StoredPicture:
    """Decode a whole file. Raises `Unreadable` with the reason if that fails."""
    with explained_failures(data):
        source = open_source(data)
        values, mode = source.load_array()
        space = _colour_space(source)
        saved_with = source.orientation, source.jpeg_settings, source.further_pictures()
        orientation = source.orientation
        del source  # it may hold a second copy of the pixels
        values = turn_upright(values, orientation)
        if mode == "RGB":
            return StoredPicture(values, space, None, None, *saved_with)
        image = Image.frombuffer(mode, size_of(values), values, "raw", mode, 0, 1)
        image, alpha = colour.to_srgb(image, space.profile, space.named)
        inks = values if mode == "CMYK" else None
        return StoredPicture(colour.as_array(image), SRGB, np.asarray(alpha) if alpha else None, inks, *saved_with)


def _colour_space(source: ImageSource) -> ColourSpace:
    profile = source.metadata_image.info.get("icc_profile")
    if not isinstance(profile, bytes) or colour.profile_name(profile).startswith("sRGB"):
        profile = None
    return ColourSpace(profile, governing_space(source))
