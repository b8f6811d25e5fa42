"""PNG and APNG. A large still picture is inflated and shrunk strip by strip."""

import struct
import zlib
from collections.abc import Iterator
from itertools import takewhile

import numpy as np
from PIL import Image

from simapp.imaging import colour
from simapp.imaging.readers.source import PillowSource, open_with_pillow
from simapp.imaging.reduction import Reduction, strip_rows
from simapp.imaging.spaces import Space

SIGNATURE_BYTES = 8
# A smaller picture is quicker to decode whole.
STREAMED_PIXELS = 16_000_000
INPUT_STEP = 1 << 16
GREY = 0
CHANNELS = {GREY: 1, 2: 3, 3: 1, 4: 2, 6: 4}
# By the bytes of a pixel, a mode in which Pillow undoes the rows' filters and changes nothing else.
CARRIERS = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}


class PngSource(PillowSource):
    def __init__(self, data: bytes, frame: int) -> None:
        super().__init__(image := open_with_pillow(data, "PNG"), frame)
        self._packing = image.tile[0].args if image.tile else None
        self._data = data
        header = dict(takewhile(lambda chunk: chunk[0] != b"IDAT", self._chunks()))
        self._bits, self._colour_type = header[b"IHDR"][8:10]
        if len(code_points := header.get(b"cICP", b"")) == 4:
            self.space = Space(*code_points[:2])
        # A 16-bit grey picture's white level and a 16-bit transparent colour both need the low bytes.
        needs_low_bytes = self._bits == 16 and (self._colour_type == GREY or b"tRNS" in header)
        in_row_order = not (self._image.info.get("interlace") or b"acTL" in header)
        self._can_stream = in_row_order and not needs_low_bytes and self.size[0] * self.size[1] > STREAMED_PIXELS

    def prepare(self, reduction: Reduction) -> int:
        return reduction.pixels_held_for_strips(self.size) if self._can_stream else super().prepare(reduction)

    def load(self, reduction: Reduction) -> Image.Image:
        if not self._can_stream or reduction.target(self.size) == self.size:
            return super().load(reduction)
        self.described = self._one_pixel_twin()
        return reduction.apply_to_strips(map(colour.to_eight_bits, self._strips()), self.size)

    def _chunks(self) -> Iterator[tuple[bytes, memoryview]]:
        start, kind = SIGNATURE_BYTES, b""
        while kind != b"IEND" and start + 8 <= len(self._data):
            length, kind = struct.unpack_from(">I4s", self._data, start)
            yield kind, memoryview(self._data)[start + 8 : start + 8 + length]
            start += length + 12

    def _one_pixel_twin(self) -> Image.Image:
        """Pillow reads the metadata that follows the pixels only by decoding them all."""
        parts, pixel = [self._data[:SIGNATURE_BYTES]], zlib.compress(bytes(9))
        for kind, view in self._chunks():
            if kind != b"IDAT":
                parts.append(_chunk(kind, struct.pack(">II", 1, 1) + view[8:] if kind == b"IHDR" else bytes(view)))
            elif pixel:
                parts.append(_chunk(kind, pixel))
                pixel = b""
        twin = open_with_pillow(b"".join(parts), "PNG")
        twin.load()
        return twin

    def _strips(self) -> Iterator[Image.Image]:
        width, channels = self.size[0], CHANNELS[self._colour_type]
        carrier, deep = CARRIERS[channels], self._bits == 16
        row_bytes = (width * channels * self._bits + 7) // 8
        mode, packing = (carrier, carrier) if deep else (self._image.mode, self._packing)
        above = bytes(row_bytes // 2 if deep else row_bytes)
        stream = _Inflated(view for kind, view in self._chunks() if kind == b"IDAT")
        for top, bottom in strip_rows(self.size):
            rows = np.frombuffer(stream.read((bottom - top) * (1 + row_bytes)), np.uint8).reshape(bottom - top, -1)
            if deep:  # filters keep high and low bytes apart, and only the high ones are shown
                rows = np.hstack([rows[:, :1], rows[:, 1::2]])
            # A row's filter refers to the row above, so the last one of the previous strip leads, unfiltered.
            stored = zlib.compress(b"\0" + above + rows.tobytes(), 0)
            plain = Image.frombytes(carrier, (len(above) // channels, len(rows) + 1), stored, "zip", carrier).tobytes()
            strip = Image.frombytes(mode, (width, len(rows)), plain[len(above) :], "raw", packing)
            above = plain[-len(above) :]
            if mode == "P" and self.described.palette:
                strip.putpalette(self.described.palette)
            strip.info = self.described.info
            yield strip


class _Inflated:
    def __init__(self, chunks: Iterator[memoryview]) -> None:
        self._input = (view[at : at + INPUT_STEP] for view in chunks for at in range(0, len(view), INPUT_STEP))
        self._inflater = zlib.decompressobj()

    def read(self, count: int) -> bytes:
        parts = []
        while count:
            compressed = self._inflater.unconsumed_tail or next(self._input, b"")
            parts.append(self._inflater.decompress(compressed, count))
            count -= len(parts[-1])
            if count and (self._inflater.eof or not (compressed or parts[-1])):
                raise EOFError("truncated")
        return b"".join(parts)


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
