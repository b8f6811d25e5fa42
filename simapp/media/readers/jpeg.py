"""JPEG, and the files that append further pictures to one: MPO and Ultra HDR."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import cast

import numpy as np
import simplejpeg  # type: ignore[import-untyped]
from PIL import Image, JpegImagePlugin

from simapp.media.metadata import names
from simapp.media.metadata.facts import PADDING, Fact, opaque_facts
from simapp.media.metadata.ifd import TiffStructure
from simapp.media.metadata.trailer import trailer_facts
from simapp.media.metadata.xmp import XMP_HEADER
from simapp.media.readers import jpeg_damage, jpeg_segments
from simapp.media.readers.jpeg_layout import START_OF_IMAGE, JpegLayout, codec_stream
from simapp.media.readers.source import JpegSettings, PillowSource, metadata_carrier, open_with_pillow
from simapp.media.reduction import Reduction

# A few stray bytes are an encoder's slip. More can be what is left of a segment.
MAX_ROUTINE_JUNK = 64
# How far after one picture the next may start.
MAX_PICTURE_GAP = 1 << 16
MPF_ENTRIES = 0xB002
MPF_THUMBNAIL_CLASS = 1


class JpegSource(PillowSource):
    """A JPEG whose start marker is at `start`. Pillow reads its header, and libjpeg must vouch for its data."""

    def __init__(self, data: bytes, start: int = 0) -> None:
        self._data = data
        self._start = start
        self._layout = JpegLayout(data, start)
        header = self._layout.header
        jpeg = cast(JpegImagePlugin.JpegImageFile, open_with_pillow(codec_stream(header), "JPEG"))
        super().__init__(jpeg)
        self.metadata_image = metadata_carrier(
            jpeg.mode,
            exif=next(iter(jpeg_segments.exif_blocks(header)), None),
            xmp=next(iter(jpeg_segments.payloads(header, XMP_HEADER)), None),
            icc_profile=jpeg_segments.icc_profile(header),
        )
        if jpeg.mode != "CMYK":
            self.jpeg_settings = JpegSettings(jpeg.quantization, max(0, JpegImagePlugin.get_sampling(jpeg)))

    def prepare(self, reduction: Reduction) -> int:
        """Choose the smallest of libjpeg's scales that will do, and give the memory that it takes."""
        held = super().prepare(reduction)
        if self._image.info.get("progressive"):  # all its coefficients are held, however small the picture asked for
            held += self.size[0] * self.size[1]
        return held

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the picture. Raises if part of its compressed data is lost, and passes a file that is only untidy."""
        pixels = self._decode_strictly()
        if pixels is not None:
            return reduction.apply(Image.fromarray(pixels))
        image = open_with_pillow(self.compressed_pixels(), "JPEG")
        image.draft(None, reduction.smallest_size(self.size))
        image.load()
        return reduction.apply(image)

    def load_array(self) -> tuple[np.ndarray, str]:
        """Give libjpeg's own array where it can. The way through Pillow takes as long again."""
        pixels = self._decode_strictly()
        return super().load_array() if pixels is None else (pixels, self._image.mode)

    def compressed_pixels(self) -> bytes:
        """Its tables and scans."""
        return codec_stream(self._layout.segments)

    def further_pictures(self) -> bytes:
        """The pictures that are appended to this one, unless they are only previews of it."""
        pictures, _ = self._appended
        return b"" if self._lists_only_thumbnails() else b"".join(pictures)

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in its segments, in junk between them, and in anything after its last picture."""
        yield from jpeg_segments.segment_facts(self._layout.segments)
        junk = b"".join([self._data[: self._start], *self._layout.junk])
        if len(junk.translate(None, PADDING)) > MAX_ROUTINE_JUNK:
            yield from opaque_facts(names.UNREADABLE, junk)
        _, rest = self._appended
        yield from trailer_facts(rest)

    def _decode_strictly(self) -> np.ndarray | None:
        """Decode a tidy file in grey or RGB, and raise if it is damaged. Any other is left to Pillow, with None."""
        stream = self.compressed_pixels()
        jpeg_damage.check_data(self._layout, stream)
        mode = self._image.mode
        width, height = self._image.size
        scale = {} if (width, height) == self.size else {"min_width": width, "min_height": height}
        try:
            if mode == "CMYK":
                simplejpeg.decode_jpeg(stream, "CMYK", min_width=1, min_height=1)
                return None
            pixels = simplejpeg.decode_jpeg(stream, "GRAY" if mode == "L" else "RGB", **scale)
        except ValueError as warning:
            jpeg_damage.check_warning(self._layout, str(warning))
            return None
        return pixels[..., 0] if mode == "L" else pixels

    @cached_property
    def _appended(self) -> tuple[list[bytes], bytes]:
        """The pictures that follow a file with an index of pictures, and all else that follows.

        They are found by their markers, because an edit of the metadata often leaves the index's offsets wrong.
        """
        pictures, gaps, position = [], [], self._layout.end
        while jpeg_segments.payloads(self._layout.header, jpeg_segments.MPF_HEADER):
            start = self._data.find(START_OF_IMAGE + b"\xff", position, position + MAX_PICTURE_GAP)
            if start < 0 or b"ftyp" in self._data[position:start]:
                break
            try:
                end = JpegLayout(self._data, start).end
            except EOFError:
                break
            gaps.append(self._data[position:start])
            pictures.append(self._data[start:end])
            position = end
        return pictures, b"".join([*gaps, self._data[position:]])

    def _lists_only_thumbnails(self) -> bool:
        """Many cameras append a preview for a television, and list it as that."""
        with suppress(Exception):  # there is no index, or it is broken
            (index,) = jpeg_segments.payloads(self._layout.header, jpeg_segments.MPF_HEADER)
            structure = TiffStructure(index)
            entries = structure.directory(structure.first).raw(MPF_ENTRIES)
            layout = "<I12x" if index.startswith(b"II") else ">I12x"
            classes = [attributes >> 16 & 0xFF for (attributes,) in struct.iter_unpack(layout, entries)]
            return classes[1:] == [MPF_THUMBNAIL_CLASS] * len(self._appended[0])
        return False
