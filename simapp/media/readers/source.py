"""`ImageSource`, the interface that every format's reader implements, and its implementation on Pillow."""

import io
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image, ImageFile

from simapp.media import colour
from simapp.media.limits import check_size, configure_pillow
from simapp.media.metadata import names
from simapp.media.metadata.facts import Fact
from simapp.media.metadata.tags import Tags, bit_depth, frame_count, orientation, tags_of
from simapp.media.reduction import STRIP_PIXELS, Reduction, Size, strip_rows
from simapp.media.spaces import Space

FORMAT_NAMES = {"HEIF": "HEIC", "WEBP": "WebP"}
# Copies of the picture that these codecs hold while they work, with Pillow's own.
COPIES_HELD = {"HEIF": 2, "AVIF": 3, "WEBP": 4}
# The EXIF orientations that exchange width and height.
SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)


@dataclass(frozen=True)
class JpegSettings:
    """A JPEG's quantisation tables and chroma subsampling, with which other pixels can be compressed the same way."""

    tables: dict[int, list[int]]
    subsampling: int


class ImageSource(ABC):
    """A file whose header has been read. Call `prepare`, then `load`, and only then ask for its metadata."""

    def __init__(self, format_name: str, size: Size, depth: int = 8, frames: int = 1) -> None:
        check_size(size)
        self.format = format_name
        self.size = size
        self.depth = depth
        self.frames = frames
        self.space: Space | None = None
        self.jpeg_settings: JpegSettings | None = None
        # Names of what the file holds and `load` does not show.
        self.unshown: set[str] = set()
        # An image that carries the file's ICC profile in `info`, and its EXIF tags. Its pixels mean nothing.
        self.metadata_image = metadata_carrier()

    @abstractmethod
    def prepare(self, reduction: Reduction) -> int:
        """Choose the cheapest way to decode at this reduction. Give the memory it takes, in pixels of four bytes."""

    @abstractmethod
    def load(self, reduction: Reduction) -> Image.Image:
        """Decode to L, RGB, RGBA or CMYK, in the file's own colours and not yet turned upright."""

    def load_array(self) -> tuple[np.ndarray, str]:
        """Prepare and load the whole picture. Give its values, and Pillow's name for their mode."""
        whole = Reduction()
        self.prepare(whole)
        image = self.load(whole)
        return colour.as_array(image), image.mode

    def compressed_pixels(self) -> bytes | None:
        """All the bytes that `load` decodes, without the metadata. None if this reader cannot part the two."""
        return None

    @cached_property
    def tags(self) -> Tags:
        """The file's EXIF tags."""
        return tags_of(self.metadata_image)

    @property
    def orientation(self) -> int:
        """The EXIF orientation that still has to be applied to what `load` gives."""
        return orientation(self.tags)

    def further_pictures(self) -> bytes:
        """The bytes of a second eye, a depth map or a gain map, where the format keeps them apart."""
        return b""

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in the file's metadata, and in anything appended to it."""
        return iter(())

    def facts(self) -> Iterator[Fact]:
        """Everything that the file holds beside the picture that `load` gives, except what is routine."""
        yield from self.recorded_facts()
        for name in self.unshown:
            yield Fact(name, "present")
        if further := self.further_pictures():
            yield Fact(names.FURTHER_PICTURES, further)


class PillowSource(ImageSource):
    """A picture that Pillow has opened."""

    def __init__(self, image: Image.Image) -> None:
        name = FORMAT_NAMES.get(image.format or "", image.format or "")
        super().__init__(name, image.size, bit_depth(image), frame_count(image))
        self._image = image
        self.metadata_image = image

    def prepare(self, reduction: Reduction) -> int:
        """Ask the codec for a smaller decode, where it offers one, and give the memory that it takes."""
        if reduction.long_side:
            self._image.draft(None, reduction.smallest_size(self.size))
        return self._image.width * self._image.height * COPIES_HELD.get(self._image.format or "", 1)

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the whole picture with Pillow, and then shrink it."""
        self._image.load()
        return reduced_to_eight_bits(self._image, reduction)


def metadata_carrier(mode: str = "RGB", **blocks: bytes | None) -> Image.Image:
    """An empty image from which Pillow reads these blocks: `exif`, `xmp` and `icc_profile`."""
    carrier = Image.new(mode, (0, 0))
    carrier.info = {name: block for name, block in blocks.items() if block}
    return carrier


def open_with_pillow(data: bytes, *formats: str) -> ImageFile.ImageFile:
    """Open a file as one of these formats. Left to choose, Pillow would also hand EPS files to Ghostscript."""
    configure_pillow()
    return Image.open(io.BytesIO(data), formats=formats)


def reduced_to_eight_bits(image: Image.Image, reduction: Reduction) -> Image.Image:
    """Convert an image to 8 bits and shrink it. A large one is converted in strips, so it is never held twice."""
    white = colour.white_level(image)
    needs_no_copy = image.mode in colour.PLAIN_MODES and not image.has_transparency_data
    if needs_no_copy or image.width * image.height <= STRIP_PIXELS:
        return reduction.apply(colour.to_eight_bits(image, white))
    strips = (image.crop((0, top, image.width, bottom)) for top, bottom in strip_rows(image.size))
    return reduction.apply_to_strips((colour.to_eight_bits(strip, white) for strip in strips), image.size)
