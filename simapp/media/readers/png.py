"""PNG and APNG. A large still picture is inflated and shrunk strip by strip."""

import zlib
from collections.abc import Iterator

import numpy as np
from PIL import Image

from simapp.media import colour
from simapp.media.limits import check_size
from simapp.media.metadata.facts import Fact
from simapp.media.metadata.png_text import embedded_blocks
from simapp.media.readers.damage import MissingData, inflates
from simapp.media.readers.png_chunks import EXIF_CHUNKS, PngChunks
from simapp.media.readers.source import PillowSource, metadata_carrier, open_with_pillow
from simapp.media.reduction import Reduction, strip_rows
from simapp.media.spaces import Space

# A smaller picture is quicker to decode whole.
STREAMED_PIXELS = 16_000_000
INPUT_STEP = 1 << 16
GREY = 0
CHANNELS = {GREY: 1, 2: 3, 3: 1, 4: 2, 6: 4}
# By the bytes of a pixel, a mode in which Pillow undoes the rows' filters and changes nothing else.
CARRIERS = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}


class PngSource(PillowSource):
    """A still PNG, or the first frame of an animated one."""

    def __init__(self, data: bytes) -> None:
        chunks = PngChunks(data)
        self._chunks = chunks
        header = chunks.body(b"IHDR")
        check_size((int.from_bytes(header[:4]), int.from_bytes(header[4:8])))
        if not chunks.of_kind(b"IDAT"):
            raise EOFError("truncated")
        image = open_with_pillow(chunks.codec_stream(), "PNG")
        super().__init__(image)
        self._packing = image.tile[0].args if image.tile else None
        self._bits, self._colour_type = header[8:10]
        code_points = chunks.body(b"cICP")
        if len(code_points) == 4:
            self.space = Space(*code_points[:2])
        # A 16-bit grey picture's white level and a 16-bit transparent colour both need the low bytes.
        needs_low_bytes = self._bits == 16 and (self._colour_type == GREY or chunks.of_kind(b"tRNS"))
        in_row_order = not (image.info.get("interlace") or chunks.of_kind(b"acTL"))
        self._can_stream = in_row_order and not needs_low_bytes and self.size[0] * self.size[1] > STREAMED_PIXELS

    def prepare(self, reduction: Reduction) -> int:
        """Give the memory that the decode takes, which is little for a picture that is read in strips."""
        return reduction.pixels_held_for_strips(self.size) if self._can_stream else super().prepare(reduction)

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the picture, after checking that none of its pixels or frames is lost."""
        self._check_chunks()
        blocks = embedded_blocks(self._chunks.texts)
        self.metadata_image = metadata_carrier(
            exif=self._chunks.body(*EXIF_CHUNKS) or blocks.get("exif"),
            xmp=blocks.get("xmp"),
            icc_profile=self._chunks.icc_profile,
        )
        if not self._can_stream or reduction.target(self.size) == self.size:
            return super().load(reduction)
        return reduction.apply_to_strips(map(colour.to_eight_bits, self._strips()), self.size)

    def compressed_pixels(self) -> bytes:
        """Its header, palette and pixel chunks."""
        return self._chunks.codec_stream()

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in its chunks, and in anything after them."""
        return self._chunks.facts()

    def _check_chunks(self) -> None:
        """Raise if pixels or frames are lost. Zeros can inflate without an error, so the checksums decide."""
        chunks = self._chunks
        frame_data = chunks.of_kind(b"fdAT")
        if self.frames > 1 and not chunks.of_kind(b"IEND"):
            has_every_frame = len(chunks.of_kind(b"fcTL")) >= int.from_bytes(chunks.body(b"acTL")[:4])
            if not (has_every_frame and frame_data and frame_data[-1].checksum is not None):
                raise EOFError("truncated")
        if any(chunk.is_corrupt for chunk in chunks.of_kind(b"IHDR", b"PLTE") + frame_data):
            raise MissingData
        pixels = chunks.of_kind(b"IDAT")
        if any(chunk.is_corrupt for chunk in pixels) and not inflates(chunk.body for chunk in pixels):
            raise MissingData

    def _strips(self) -> Iterator[Image.Image]:
        """Inflate and unfilter the picture a strip at a time."""
        width = self.size[0]
        channels = CHANNELS[self._colour_type]
        carrier = CARRIERS[channels]
        deep = self._bits == 16
        row_bytes = (width * channels * self._bits + 7) // 8
        mode, packing = (carrier, carrier) if deep else (self._image.mode, self._packing)
        above = bytes(row_bytes // 2 if deep else row_bytes)
        stream = _Inflated(chunk.body for chunk in self._chunks.of_kind(b"IDAT"))
        for top, bottom in strip_rows(self.size):
            rows = np.frombuffer(stream.read((bottom - top) * (1 + row_bytes)), np.uint8).reshape(bottom - top, -1)
            if deep:  # filters keep high and low bytes apart, and only the high ones are shown
                rows = np.hstack([rows[:, :1], rows[:, 1::2]])
            # A row's filter refers to the row above, so the last one of the previous strip leads, unfiltered.
            stored = zlib.compress(b"\0" + above + rows.tobytes(), 0)
            plain = Image.frombytes(carrier, (len(above) // channels, len(rows) + 1), stored, "zip", carrier).tobytes()
            strip = Image.frombytes(mode, (width, len(rows)), plain[len(above) :], "raw", packing)
            above = plain[-len(above) :]
            if mode == "P" and self._image.palette:
                strip.putpalette(self._image.palette)
            strip.info = self._image.info
            yield strip


class _Inflated:
    """Reads a zlib stream that is spread over chunks, inflating only as much as is asked for."""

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
