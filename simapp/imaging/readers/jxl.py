"""JPEG XL."""

from contextlib import suppress
from typing import Any

import numpy as np
from PIL import Image

from simapp.imaging import metadata
from simapp.imaging.readers.boxes import boxes
from simapp.imaging.readers.jpeg import JpegSource
from simapp.imaging.readers.jxl_header import HEADER_BYTES, read_header
from simapp.imaging.readers.source import Source, reduced_to_eight_bits
from simapp.imaging.reduction import Reduction

COPIES_HELD = 4
MOST_METADATA_BYTES = 16 << 20


class JxlSource(Source):
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._boxes = [(b"jxlc", memoryview(data))] if data.startswith(b"\xff") else list(boxes(data))
        # Each part of a split codestream begins with its number.
        parts = (body[4 * (kind == b"jxlp") :] for kind, body in self._boxes if kind in (b"jxlc", b"jxlp"))
        self._header = read_header(b"".join(part[:HEADER_BYTES] for part in parts))
        super().__init__("JPEG XL", self._header.size, self._header.depth)
        self._jpeg: JpegSource | None = None
        if self._header.animated:
            self.unshown.add(metadata.ANIMATION)
        if any(kind == b"jhgm" for kind, _ in self._boxes):
            self.unshown.add(metadata.FURTHER_PICTURES)

    def prepare(self, reduction: Reduction) -> int:
        return self.size[0] * self.size[1] * COPIES_HELD

    def load(self, reduction: Reduction) -> Image.Image:
        was_jpeg, shape, decoded, profile, _ = _decode(self._data)
        if was_jpeg:
            self._jpeg = jpeg = JpegSource(bytes(decoded))
            self.size, self.described, self.recipe = jpeg.size, jpeg.described, jpeg.recipe
            self.unshown |= jpeg.unshown
            jpeg.prepare(reduction)
            return jpeg.load(reduction)

        image = _as_image(decoded, shape.mode, (shape.width, shape.height))
        if self._header.extra_channels > image.has_transparency_data:
            self.unshown.add(metadata.LAYERS)
        exif = self._metadata(b"Exif")
        if not exif.startswith((b"II", b"MM")):  # the standard puts an offset first, which some writers leave out
            exif = exif[4 + int.from_bytes(exif[:4]) :]
        self.described = Image.new(image.mode, (0, 0))
        self.described.info = {"exif": exif, "xmp": self._metadata(b"xml "), "icc_profile": bytes(profile) or None}
        return reduced_to_eight_bits(image, reduction)

    @property
    def orientation(self) -> int:
        """The codec turns the picture itself, unless it gives back the JPEG that the file was made from."""
        return self._jpeg.orientation if self._jpeg else 1

    def further_pictures(self) -> bytes:
        return self._jpeg.further_pictures() if self._jpeg else self._metadata(b"jhgm")

    def _metadata(self, wanted: bytes) -> bytes:
        for kind, body in self._boxes:
            if kind == wanted:
                return bytes(body)
            if kind == b"brob" and body[:4] == wanted:
                import brotli

                with suppress(brotli.error):
                    return brotli.Decompressor().process(bytes(body[4:]), output_buffer_limit=MOST_METADATA_BYTES)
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
    if mode == "LA" and (sample_bytes := len(samples) // (2 * size[0] * size[1])) > 1:
        shares = np.frombuffer(samples, np.uint16) / 65535 if sample_bytes == 2 else np.frombuffer(samples, np.float32)
        samples = (shares.clip(0, 1) * 255).round().astype(np.uint8).tobytes()
    return Image.frombytes(mode, size, samples)
