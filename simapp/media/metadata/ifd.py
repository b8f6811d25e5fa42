"""The directories (IFDs) of a TIFF structure. Pillow decodes the values; this adds where they lie and what it skips."""

import io
import struct
from dataclasses import dataclass

from PIL.ExifTags import IFD, Base
from PIL.TiffImagePlugin import ImageFileDirectory_v2

# The bytes of one value, by its type's number.
TYPE_BYTES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8}
BIG_TIFF = 43
MAX_DIRECTORIES = 64
POINTER_TAGS = (Base.SubIFDs, IFD.Exif, IFD.GPSInfo, IFD.Interop)
# Tags that give the offsets of pixels, each with the tag that gives their lengths.
PIXEL_TAGS = {
    Base.StripOffsets: Base.StripByteCounts,
    Base.TileOffsets: Base.TileByteCounts,
    Base.JpegIFOffset: Base.JpegIFByteCount,
}


@dataclass(frozen=True)
class Directory:
    """One directory: its decoded tags, and the place of each value in the data."""

    tags: ImageFileDirectory_v2
    data: bytes
    spans: dict[int, slice]
    table_end: int

    @property
    def is_whole(self) -> bool:
        """Whether Pillow could read every tag that has a value."""
        return all(tag in self.tags for tag in self.spans)

    def raw(self, tag: int) -> bytes:
        """The stored bytes of a value, which are empty if there is none."""
        return self.data[self.spans[tag]] if tag in self.spans else b""


def offsets(tags: ImageFileDirectory_v2, tag: int) -> list[int]:
    """The value of a tag that points to other places in the data."""
    value = tags.get(tag, ())
    return [part for part in (value if isinstance(value, tuple) else [value]) if isinstance(part, int)]


def pixel_spans(tags: ImageFileDirectory_v2) -> list[slice]:
    """Where each strip, tile or thumbnail of a directory lies."""
    return [
        slice(start, start + length)
        for starts, lengths in PIXEL_TAGS.items()
        for start, length in zip(offsets(tags, starts), offsets(tags, lengths), strict=False)
    ]


class TiffStructure:
    """A TIFF file or an EXIF block. Methods raise if it is broken."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        is_big = data[2] == BIG_TIFF
        self._header = data[: 16 if is_big else 8]
        self.first: int = ImageFileDirectory_v2(self._header).next or 0
        order = "<" if data.startswith(b"II") else ">"
        self._count = struct.Struct(order + ("Q" if is_big else "H"))
        self._entry = struct.Struct(order + ("HHQQ" if is_big else "HHII"))
        self._pointer_bytes = 8 if is_big else 4

    def directory(self, offset: int) -> Directory:
        """Read the directory at an offset."""
        (count,) = self._count.unpack_from(self._data, offset)
        spans: dict[int, slice] = {}
        position = offset + self._count.size
        for _ in range(count):
            tag, kind, length, pointer = self._entry.unpack_from(self._data, position)
            position += self._entry.size
            if size := length * TYPE_BYTES.get(kind, 1):
                start = pointer if size > self._pointer_bytes else position - self._pointer_bytes
                spans.setdefault(tag, slice(start, start + size))
        tags, file = ImageFileDirectory_v2(self._header), io.BytesIO(self._data)
        file.seek(offset)
        tags.load(file)
        return Directory(tags, self._data, spans, position + self._pointer_bytes)

    def end(self) -> int:
        """The offset after the last byte that any directory refers to."""
        end, waiting, seen = 0, {self.first}, {0}
        while waiting - seen:
            if len(seen) > MAX_DIRECTORIES:  # a long document, which is never taken for a copy
                return len(self._data)
            offset = min(waiting - seen)
            seen.add(offset)
            directory = self.directory(offset)
            spans = [*directory.spans.values(), *pixel_spans(directory.tags)]
            end = max(end, directory.table_end, *(span.stop for span in spans))
            waiting.update(pointer for tag in POINTER_TAGS for pointer in offsets(directory.tags, tag))
            if Base.ImageWidth in directory.tags and directory.tags.next:
                waiting.add(directory.tags.next)
        return end
