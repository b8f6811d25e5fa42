"""What the decoder asks of a format, and the answers for those that Pillow reads unaided."""

import io
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from PIL import Image, ImageFile

from simapp.imaging import colour, metadata
from simapp.imaging.limits import check_size
from simapp.imaging.reduction import STRIP_PIXELS, Reduction, Size, strip_rows
from simapp.imaging.spaces import Space

FORMAT_NAMES = {"MPO": "JPEG", "HEIF": "HEIC", "WEBP": "WebP"}
# Copies of the picture that these codecs hold while they work, with Pillow's own.
COPIES_HELD = {"HEIF": 2, "AVIF": 3, "WEBP": 4}


@dataclass(frozen=True)
class JpegRecipe:
    """Enough to compress other pixels the way that this file was."""

    tables: dict[int, list[int]]
    subsampling: int


class Source(ABC):
    """A file whose header has been read. Call `prepare`, then `load`, and only then ask for its metadata."""

    def __init__(self, format_name: str, size: Size, depth: int = 8, frames: int = 1) -> None:
        check_size(size)
        self.format, self.size, self.depth, self.frames = format_name, size, depth, frames
        self.space: Space | None = None
        self.recipe: JpegRecipe | None = None
        # Names of what the file holds and `load` does not show.
        self.unshown: set[str] = set()
        # Its `info` and tags are the file's metadata. Its pixels mean nothing.
        self.described = Image.new("RGB", (0, 0))

    @abstractmethod
    def prepare(self, reduction: Reduction) -> int:
        """Choose the cheapest way to such a picture. Give the memory that it will take, in pixels of four bytes."""

    @abstractmethod
    def load(self, reduction: Reduction) -> Image.Image:
        """L, RGB, RGBA or CMYK, in the file's own colours and not yet turned upright."""

    @cached_property
    def tags(self) -> metadata.Tags:
        return metadata.tags_of(self.described)

    @property
    def orientation(self) -> int:
        return metadata.orientation(self.tags)

    def further_pictures(self) -> bytes:
        """The bytes of a second eye, a depth map or a gain map, where the format keeps them apart."""
        return b""


class PillowSource(Source):
    def __init__(self, image: Image.Image, frame: int = 0) -> None:
        if frame:
            image.seek(frame)
        name = FORMAT_NAMES.get(image.format or "", image.format or "")
        super().__init__(name, image.size, metadata.bit_depth(image), metadata.frame_count(image))
        self.described = self._image = image

    def prepare(self, reduction: Reduction) -> int:
        if reduction.long_side:
            self._image.draft(None, reduction.least(self.size))
        return self._image.width * self._image.height * COPIES_HELD.get(self._image.format or "", 1)

    def load(self, reduction: Reduction) -> Image.Image:
        self._image.load()
        return reduced_to_eight_bits(self._image, reduction)


def open_with_pillow(data: bytes, *formats: str) -> ImageFile.ImageFile:
    """The formats are named, because Pillow would also hand EPS files to Ghostscript."""
    return Image.open(io.BytesIO(data), formats=formats)


def reduced_to_eight_bits(image: Image.Image, reduction: Reduction) -> Image.Image:
    white = colour.white_level(image)
    needs_no_copy = image.mode in colour.PLAIN_MODES and not image.has_transparency_data
    if needs_no_copy or image.width * image.height <= STRIP_PIXELS:
        return reduction.apply(colour.to_eight_bits(image, white))
    strips = (image.crop((0, top, image.width, bottom)) for top, bottom in strip_rows(image.size))
    return reduction.apply_to_strips((colour.to_eight_bits(strip, white) for strip in strips), image.size)
