"""One file of a pair: its pixels at full resolution, and what its bytes say about how it was encoded."""

from functools import cached_property

import numpy as np

from simapp.media.arrays import size_of
from simapp.media.decode import decode, explained_failures
from simapp.media.fingerprint import DECODE_SIDE
from simapp.media.readers import open_source
from simapp.media.readers.source import JpegSettings, open_with_pillow
from simapp.media.reduction import Size
from simapp.media.stored_picture import StoredPicture, decode_stored
from simapp.models import ImageInfo

LOSSLESS_FORMATS = ("PNG", "GIF", "BMP", "PPM", "PSD")
# These choose a transform for each block, so they leave no fixed lattice as JPEG does.
ADAPTIVE_FORMATS = ("WebP", "AVIF", "HEIC", "JPEG XL")
RIFF_HEADER_BYTES = 12
CHUNK_HEADER_BYTES = 8


class DecodedFile:
    """A file's bytes, which are decoded when its pixels are first needed."""

    def __init__(self, data: bytes, details: ImageInfo) -> None:
        self.data = data
        self.details = decode(data, DECODE_SIDE).details if details.is_outdated else details
        self._picture: StoredPicture | None = None

    @property
    def picture(self) -> StoredPicture:
        """The full decode."""
        if self._picture is None:
            self._picture = decode_stored(self.data)
        return self._picture

    @property
    def pixels(self) -> np.ndarray:
        """The upright RGB values, in the colour space of `picture`."""
        return self.picture.pixels

    @property
    def size(self) -> Size:
        """The upright width and height."""
        return size_of(self.pixels)

    @property
    def jpeg_settings(self) -> JpegSettings | None:
        """Its quantisation tables and subsampling, if it is a JPEG in grey or RGB."""
        return self.picture.jpeg_settings

    @property
    def nbytes(self) -> int:
        """The memory that it takes now."""
        return len(self.data) + (self._picture.nbytes if self._picture else 0)

    @cached_property
    def is_lossless(self) -> bool:
        """Whether its format stores pixels exactly, so that the last save added no noise."""
        if self.details.format == "WebP":
            return _is_lossless_webp(self.data)
        if self.details.format == "TIFF":
            compression = open_with_pillow(self.data, "TIFF").info.get("compression", "")
            return "jpeg" not in compression and compression != "webp"
        return self.details.format in LOSSLESS_FORMATS

    @property
    def is_adaptive(self) -> bool:
        """Whether a lossy codec other than JPEG may have written it."""
        return self.details.format in ADAPTIVE_FORMATS and self.jpeg_settings is None and not self.is_lossless

    def compressed_pixels(self) -> bytes | None:
        """The file without its metadata, for the formats in which the two can be parted. This decodes nothing."""
        with explained_failures(self.data):
            return open_source(self.data).compressed_pixels()

    def further_pictures(self) -> bytes:
        """The bytes of a second eye, a depth map or a gain map."""
        if self._picture:
            return self._picture.further_pictures
        with explained_failures(self.data):
            return open_source(self.data).further_pictures()

    def comparable_with(self, other: "DecodedFile", pixels: np.ndarray) -> np.ndarray:
        """Bring some of this file's pixels into a colour space that it shares with another.

        A save that keeps the profile works on the stored values, so those are compared as they are.
        """
        space = self.picture.space
        return pixels if space == other.picture.space else space.to_srgb(pixels)


def _is_lossless_webp(data: bytes) -> bool:
    start = RIFF_HEADER_BYTES
    while (name := data[start : start + 4]) not in (b"VP8L", b"VP8 ", b""):
        length = int.from_bytes(data[start + 4 : start + CHUNK_HEADER_BYTES], "little")
        start += CHUNK_HEADER_BYTES + length + length % 2
    return name == b"VP8L"
