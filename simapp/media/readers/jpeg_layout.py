"""Where a JPEG's segments, scans and end are. Like a viewer, this passes over junk between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

START_OF_IMAGE = b"\xff\xd8"
END_OF_IMAGE = b"\xff\xd9"

HUFFMAN_TABLES = 0xC4
FIRST_RESTART = 0xD0
LAST_RESTART = 0xD7
START_OF_SCAN = 0xDA
APP0 = 0xE0
APP14 = 0xEE
COMMENT = 0xFE
FRAMES = frozenset(range(0xC0, 0xD0)) - {HUFFMAN_TABLES, 0xC8, 0xCC}
SEQUENTIAL_FRAMES = (0xC0, 0xC1, 0xC9)
METADATA = frozenset({*range(APP0, APP0 + 16), *range(0xF0, COMMENT), COMMENT})
# Markers that a length follows.
SEGMENTS = FRAMES | METADATA | {HUFFMAN_TABLES, 0xCC, START_OF_SCAN, 0xDB, 0xDC, 0xDD}

PLAIN_JFIF = b"JFIF\0\1\1\0\0\1\0\1\0\0"
ADOBE_BYTES = 12
WHOLE_SPECTRUM = b"\0\x3f\0"
SEARCH_STEP = 1 << 17


@dataclass(frozen=True)
class Segment:
    """A marker with its parameters. A scan's compressed data follows them."""

    marker: int
    body: bytes
    scan: memoryview | bytes = b""


class JpegLayout:
    """One JPEG, from its start marker at `start`. Only its header is read until more is asked for."""

    def __init__(self, data: bytes, start: int = 0) -> None:
        self._data = data
        # The segments up to the first scan's header, and the bytes that belong to none of them.
        self.header: list[Segment] = []
        self.junk: list[bytes] = []
        position = start + len(START_OF_IMAGE)
        while not self.header or self.header[-1].marker != START_OF_SCAN:
            found = self._next_segment(position)
            if found is None:
                raise EOFError("truncated")
            self.junk.append(data[position:found])
            position = self._segment_end(found)
            self.header.append(Segment(data[found + 1], data[found + 4 : position]))
        self._first_scan = position

    @property
    def segments(self) -> list[Segment]:
        """Every segment, with the data of each scan."""
        return self._body[0]

    @property
    def has_end_marker(self) -> bool:
        """Whether the marker that ends a picture follows the last scan."""
        return self._data.startswith(END_OF_IMAGE, self._body[1])

    @property
    def end(self) -> int:
        """The offset of whatever follows the picture."""
        return self._body[1] + (len(END_OF_IMAGE) if self.has_end_marker else 0)

    @cached_property
    def _body(self) -> tuple[list[Segment], int]:
        segments, position = self.header[:-1], self._first_scan
        marker, body = START_OF_SCAN, self.header[-1].body
        while True:
            end = _next_marker(self._data, position)
            scan = memoryview(self._data)[position:end] if marker == START_OF_SCAN else b""
            segments.append(Segment(marker, body, scan))
            if not self._is_segment(end):
                return segments, end
            position = self._segment_end(end)
            marker, body = self._data[end + 1], self._data[end + 4 : position]

    def _next_segment(self, expected: int) -> int | None:
        position = self._data.find(b"\xff", expected)
        while position >= 0:
            if self._is_segment(position) and (position == expected or self._is_confirmed(position)):
                return position
            if position == expected and self._is_cut_off(position):
                return None
            position = self._data.find(b"\xff", position + 1)
        return None

    def _is_segment(self, position: int) -> bool:
        start = self._data[position : position + 4]
        return (
            len(start) == 4 and start[1] in SEGMENTS and position + 4 <= self._segment_end(position) <= len(self._data)
        )

    def _is_cut_off(self, position: int) -> bool:
        """What is left of a cut EXIF segment can hold its thumbnail, which must not pass for the picture."""
        return self._data.startswith(b"Exif\0", position + 4) and self._segment_end(position) > len(self._data)

    def _is_confirmed(self, position: int) -> bool:
        """Junk can look like a segment, but is then unlikely to end where a marker begins."""
        marker = self._data[position + 1]
        is_named = self._data.startswith((b"JFIF", b"Exif", b"http", b"ICC_", b"Adobe", b"Photo"), position + 4)
        if marker == START_OF_SCAN:
            return any(segment.marker in FRAMES for segment in self.header)
        is_short = self._data[position + 2] < 4
        return is_named or is_short or self._data.startswith(b"\xff", self._segment_end(position))

    def _segment_end(self, position: int) -> int:
        return position + 2 + int.from_bytes(self._data[position + 2 : position + 4])


def codec_stream(segments: list[Segment]) -> bytes:
    """A JPEG of these segments without their metadata, whose flaws would stop a codec or hide its warnings."""
    return b"".join([START_OF_IMAGE, *_codec_parts(segments), END_OF_IMAGE])


def _codec_parts(segments: list[Segment]) -> Iterator[bytes | memoryview]:
    is_sequential = any(segment.marker in SEQUENTIAL_FRAMES for segment in segments)
    for segment in segments:
        marker, body = segment.marker, segment.body
        # The JFIF and Adobe segments say how the colours are coded.
        if marker == APP0 and body.startswith(b"JFIF\0"):
            body = PLAIN_JFIF
        elif marker in METADATA and not (marker == APP14 and body.startswith(b"Adobe") and len(body) >= ADOBE_BYTES):
            continue
        elif marker == START_OF_SCAN and is_sequential:  # some phones leave zeros in these unused fields
            body = body[: -len(WHOLE_SPECTRUM)] + WHOLE_SPECTRUM
        yield bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body
        yield segment.scan


def _next_marker(data: bytes, start: int) -> int:
    """The offset of the next marker that is no restart, or the length of the data."""
    view, step = np.frombuffer(data, np.uint8), 256
    while start < len(data):
        part = view[start : start + step + 1]
        escapes = np.flatnonzero(part[:-1] == 0xFF)
        codes = part[escapes + 1]
        markers = escapes[(codes != 0) & (codes != 0xFF) & ((codes < FIRST_RESTART) | (codes > LAST_RESTART))]
        if len(markers):
            return start + int(markers[0])
        start, step = start + step, SEARCH_STEP
    return len(data)
