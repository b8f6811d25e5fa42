"""BMP, which has no place for metadata."""

import struct
from collections.abc import Iterator

from simapp.media.metadata.facts import Fact
from simapp.media.metadata.resolution import resolution_facts
from simapp.media.metadata.trailer import trailer_facts
from simapp.media.readers.source import PillowSource, open_with_pillow

FILE_HEADER_BYTES = 14
OS2_HEADER_BYTES = 12
VERSION_5_HEADER_BYTES = 124
RUN_LENGTH = (1, 2)


class BmpSource(PillowSource):
    """A Windows or OS/2 bitmap."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        super().__init__(open_with_pillow(data, "BMP"))

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in its resolution, and in anything after its pixels."""
        yield from resolution_facts(self._image.info.get("dpi", (0, 0))[0])
        yield from trailer_facts(memoryview(self._data)[self._end() :])

    def _end(self) -> int:
        """Where the pixels or the profile end. Writers often misstate the length of the file."""
        start, header_bytes = struct.unpack_from("<II", self._data, 10)
        if header_bytes == OS2_HEADER_BYTES:
            (bits,) = struct.unpack_from("<H", self._data, 24)
            compression = pixel_bytes = 0
        else:
            bits, compression, pixel_bytes = struct.unpack_from("<HII", self._data, 28)
        if compression not in RUN_LENGTH:
            pixel_bytes = (self.size[0] * bits + 31) // 32 * 4 * self.size[1]
        profile_end = 0
        if header_bytes == VERSION_5_HEADER_BYTES:
            profile_end = FILE_HEADER_BYTES + sum(struct.unpack_from("<II", self._data, 126))
        return max(start + pixel_bytes, profile_end)
