"""PPM, PGM and PBM. Pillow would unpack a deep one sample by sample, in Python."""

import re
from collections.abc import Iterator

import numpy as np
from PIL import Image

from simapp.media.metadata import names
from simapp.media.metadata.facts import Fact
from simapp.media.metadata.trailer import trailer_facts
from simapp.media.metadata.values import text_facts
from simapp.media.readers.source import PillowSource, open_with_pillow
from simapp.media.reduction import Reduction, strip_rows


class NetpbmSource(PillowSource):
    """The first picture of a Netpbm file."""

    def __init__(self, data: bytes) -> None:
        image = open_with_pillow(data, "PPM")
        super().__init__(image)
        codec, _, start, arguments = image.tile[0]
        self._data = data
        self._header_bytes = start
        self._white = int(arguments[-1]) if isinstance(arguments, tuple) and codec != "raw" else 255
        self.depth = max(self.depth, self._white.bit_length())
        self._samples = memoryview(data)[start:] if codec == "ppm" or data.startswith(b"P6") else None

    def prepare(self, reduction: Reduction) -> int:
        """Give the memory that the decode takes, which is little for a picture that is read in strips."""
        return super().prepare(reduction) if self._samples is None else reduction.pixels_held_for_strips(self.size)

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode deep and colour pictures in strips, straight from their samples, and the rest with Pillow."""
        if self._samples is None:
            return super().load(reduction)
        return reduction.apply_to_strips(self._strips(self._samples), self.size)

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in its comments, and in anything after its pixels."""
        is_text = self._data.startswith((b"P1", b"P2", b"P3"))
        for comment in re.findall(rb"#(.*)", self._data if is_text else self._data[: self._header_bytes]):
            yield from text_facts(names.CAPTION, comment)
        if not is_text:
            pixel_bytes = (self.size[0] * self._bits_per_pixel() + 7) // 8 * self.size[1]
            yield from trailer_facts(memoryview(self._data)[self._header_bytes + pixel_bytes :])

    def _bits_per_pixel(self) -> int:
        if self._image.mode == "1":
            return 1
        if self._image.mode == "F":
            return 32
        sample_bits = 16 if self.depth > 8 else 8
        return sample_bits * len(self._image.getbands())

    def _strips(self, samples: memoryview) -> Iterator[Image.Image]:
        sample = np.dtype(">u2" if self._white > 255 else "u1")
        shape = (self.size[1], self.size[0], 3) if self._image.mode == "RGB" else self.size[::-1]
        count = int(np.prod(shape))
        if len(samples) < count * sample.itemsize:
            raise EOFError("truncated")
        values = np.frombuffer(samples, sample, count).reshape(shape)
        codes = (np.arange(256**sample.itemsize) * (255 / self._white)).round().clip(0, 255).astype(np.uint8)
        return (Image.fromarray(codes[values[top:bottom]]) for top, bottom in strip_rows(self.size))
