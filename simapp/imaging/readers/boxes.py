"""The nested boxes that HEIF, AVIF and JPEG XL files are made of."""

import struct
from collections.abc import Iterator

Bytes = bytes | memoryview


def boxes(data: Bytes) -> Iterator[tuple[bytes, memoryview]]:
    """The kind and the body of each box on one level."""
    view, start = memoryview(data), 0
    while start + 8 <= len(view):
        (length, kind), header = struct.unpack_from(">I4s", view, start), 8
        if length == 1:
            length, header = int.from_bytes(view[start + 8 : start + 16]), 16
        length = length or len(view) - start
        if length < header:
            return
        yield kind, view[start + header : start + length]
        start += length


def box(data: Bytes, kind: bytes) -> memoryview:
    """The body of the first such box, which is empty if there is none."""
    return next((body for found, body in boxes(data) if found == kind), memoryview(b""))
