"""The reader for JPEG XL, which libjxl decodes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from PIL import Image

from simapp.media.metadata import names
from simapp.media.metadata.exif import exif_facts
from simapp.media.metadata.facts import Fact, opaque_facts
from simapp.media.metadata.xmp import xmp_facts
from simapp.media.readers.boxes import boxes, exif_in_box, other_box_facts
from simapp.media.readers.jpeg import JpegSource
from simapp.media.readers.jxl_header import HEADER_BYTES, read_header
from simapp.media.readers.source import ImageSource, metadata_carrier, reduced_to_eight_bits
from simapp.media.reduction import Reduction

COPIES_HELD = 4
MAX_METADATA_BYTES = 16 << 20
METADATA_BOXES = (b"Exif", b"xml ")
KNOWN_BOXES = (b"JXL ", b"ftyp", b"jxll", b"jxli", b"jxlc", b"jxlp", b"jbrd", b"jhgm", b"brob", *METADATA_BOXES)


class JxlSource(ImageSource):
    """A JPEG XL file, which may be a JPEG that was packed without loss."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._boxes = [(b"jxlc", memoryview(data))] if data.startswith(b"\xff") else list(boxes(data))
        # Each part of a split codestream begins with its number.
        parts = (body[4:] if kind == b"jxlp" else body for kind, body in self._boxes if kind in (b"jxlc", b"jxlp"))
        self._header = read_header(b"".join(part[:HEADER_BYTES] for part in parts))
        super().__init__("JPEG XL", self._header.size, self._header.depth)
        self._jpeg: JpegSource | None = None
        if self._header.animated:
            self.unshown.add(names.ANIMATION)

    def prepare(self, reduction: Reduction) -> int:
        """Give the memory of a full decode, which is the only kind that the codec offers."""
        return self.size[0] * self.size[1] * COPIES_HELD

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the picture. A JPEG that was packed without loss is unpacked, and read as that JPEG."""
        was_jpeg, shape, decoded, profile, _ = _decode(self._data)
        if was_jpeg:
            jpeg = JpegSource(bytes(decoded))
            self._jpeg = jpeg
            self.size = jpeg.size
            self.metadata_image = jpeg.metadata_image
            self.jpeg_settings = jpeg.jpeg_settings
            jpeg.prepare(reduction)
            return jpeg.load(reduction)

        image = _as_image(decoded, shape.mode, (shape.width, shape.height))
        alpha_channels = 1 if image.has_transparency_data else 0
        if self._header.extra_channels > alpha_channels:
            self.unshown.add(names.LAYERS)
        self.metadata_image = metadata_carrier(exif=exif_in_box(self._metadata(b"Exif")), icc_profile=bytes(profile))
        return reduced_to_eight_bits(image, reduction)

    @property
    def orientation(self) -> int:
        """No rotation, as the codec applies it. Only a JPEG that is unpacked still has its own."""
        return self._jpeg.orientation if self._jpeg else 1

    def further_pictures(self) -> bytes:
        """Its gain map, or the pictures that were appended to the JPEG that it was made from."""
        return self._jpeg.further_pictures() if self._jpeg else self._metadata(b"jhgm")

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in its boxes, and in the JPEG that it was made from."""
        if self._jpeg:
            yield from self._jpeg.recorded_facts()
        yield from exif_facts(exif_in_box(self._metadata(b"Exif")))
        yield from xmp_facts(self._metadata(b"xml "))
        for kind, body in self._boxes:
            if kind == b"brob" and bytes(body[:4]) not in METADATA_BOXES:
                yield from opaque_facts(names.OTHER, body)
        if not self._data.startswith(b"\xff"):
            yield from other_box_facts(self._data, KNOWN_BOXES)

    def _metadata(self, wanted: bytes) -> bytes:
        for kind, body in self._boxes:
            if kind == wanted:
                return bytes(body)
            if kind == b"brob" and body[:4] == wanted:
                import brotli

                with suppress(brotli.error):
                    return brotli.Decompressor().process(bytes(body[4:]), output_buffer_limit=MAX_METADATA_BYTES)
                return bytes(body)
        return b""


def _decode(data: bytes) -> Any:
    from pillow_jxl import Decoder

    try:
        return Decoder()(data)
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's way to fail, which is no Exception
            raise
        raise ValueError(str(error)) from error


def _as_image(samples: bytes, mode: str, size: tuple[int, int]) -> Image.Image:
    """The codec gives colour in 8 bits, and grey as deep as it was stored."""
    if mode.startswith("F"):
        return Image.frombytes("F", size, samples)
    sample_bytes = len(samples) // (2 * size[0] * size[1]) if mode == "LA" else 1
    if sample_bytes > 1:
        shares = np.frombuffer(samples, np.uint16) / 65535 if sample_bytes == 2 else np.frombuffer(samples, np.float32)
        samples = (shares.clip(0, 1) * 255).round().astype(np.uint8).tobytes()
    return Image.frombytes(mode, size, samples)
