"""PPM, PGM and PBM. Pillow would unpack a deep one sample by sample, in Python."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from simapp.imaging.readers.source import PillowSource, open_with_pillow
from simapp.imaging.reduction import Reduction, strip_rows


class NetpbmSource(PillowSource):
    def __init__(self, data: bytes) -> None:
        super().__init__(image := open_with_pillow(data, "PPM"))
        codec, _, start, arguments = image.tile[0]
        self._white = int(arguments[-1]) if isinstance(arguments, tuple) and codec != "raw" else 255
        self.depth = max(self.depth, self._white.bit_length())
        self._samples = memoryview(data)[start:] if codec == "ppm" or data.startswith(b"P6") else None

    def prepare(self, reduction: Reduction) -> int:
        return super().prepare(reduction) if self._samples is None else reduction.pixels_held_for_strips(self.size)

    def load(self, reduction: Reduction) -> Image.Image:
        if self._samples is None:
            return super().load(reduction)
        return reduction.apply_to_strips(self._strips(self._samples), self.size)

    def _strips(self, samples: memoryview) -> Iterator[Image.Image]:
        sample = np.dtype(">u2" if self._white > 255 else "u1")
        shape = (self.size[1], self.size[0], 3) if self._image.mode == "RGB" else self.size[::-1]
        count = int(np.prod(shape))
        if len(samples) < count * sample.itemsize:
            raise EOFError("truncated")
        values = np.frombuffer(samples, sample, count).reshape(shape)
        codes = (np.arange(256**sample.itemsize) * (255 / self._white)).round().clip(0, 255).astype(np.uint8)
        return (Image.fromarray(codes[values[top:bottom]]) for top, bottom in strip_rows(self.size))
