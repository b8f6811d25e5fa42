"""A decoded picture together with what its bytes say about how it was encoded."""

from functools import cached_property

from PIL import Image

from simapp.media.decode import UPRIGHT, decode
from simapp.media.readers import open_source
from simapp.media.readers.source import open_with_pillow
from simapp.media.reduction import Reduction

LOSSLESS_FORMATS = ("PNG", "GIF", "BMP", "PPM", "PSD")
# These choose a transform for each block, so they leave no fixed lattice as JPEG does.
ADAPTIVE_FORMATS = ("WebP", "AVIF", "HEIC", "JPEG XL")
RIFF_HEADER_BYTES = 12
CHUNK_HEADER_BYTES = 8


class Encoded:
    """One file of a pair, decoded in full."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.picture = decode(data)
        self.image = self.picture.image
        self.details = self.picture.details
        self.jpeg_settings = self.picture.jpeg_settings

    @cached_property
    def lossless(self) -> bool:
        """Whether the last save is known to have kept every pixel."""
        if self.details.format == "WebP":
            return _is_lossless_webp(self.data)
        if self.details.format == "TIFF":
            compression = open_with_pillow(self.data, "TIFF").info.get("compression", "")
            return "jpeg" not in compression and compression != "webp"
        return self.details.format in LOSSLESS_FORMATS

    @property
    def adaptive(self) -> bool:
        """Whether a lossy codec other than JPEG may have written it."""
        return self.details.format in ADAPTIVE_FORMATS and self.jpeg_settings is None and not self.lossless

    @cached_property
    def cmyk(self) -> bool:
        """Whether it holds print separations."""
        if self.details.format == "JPEG":
            return self.jpeg_settings is None
        return self.details.format == "TIFF" and open_with_pillow(self.data, "TIFF").mode == "CMYK"

    @cached_property
    def unconverted(self) -> Image.Image:
        """The upright picture in the file's own colour space, as its encoder saw it."""
        source = open_source(self.data)
        whole = Reduction()
        source.prepare(whole)
        image = source.load(whole)
        turn = UPRIGHT.get(self.picture.orientation)
        return image if turn is None else image.transpose(turn)


def _is_lossless_webp(data: bytes) -> bool:
    start = RIFF_HEADER_BYTES
    while (name := data[start : start + 4]) not in (b"VP8L", b"VP8 ", b""):
        length = int.from_bytes(data[start + 4 : start + CHUNK_HEADER_BYTES], "little")
        start += CHUNK_HEADER_BYTES + length + length % 2
    return name == b"VP8L"
