"""Read the `._NAME` files in which macOS keeps extended attributes on disks and in archives that have none."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from simapp.companions.attributes import FINDER_INFO, RESOURCE_FORK
from simapp.companions.reading import read_start

MAGIC = b"\x00\x05\x16\x07"
MAX_BYTES = 1 << 20
HEADER = struct.Struct(">24xH")  # the number of entries
ENTRY = struct.Struct(">III")  # kind, offset, length
RESOURCE_FORK_ENTRY = 2
FINDER_INFO_ENTRY = 9
FINDER_INFO_BYTES = 32
# macOS appends a table of the other attributes to the Finder's entry, after two bytes of padding.
TABLE_HEADER = struct.Struct(">2x4s30xH")  # "ATTR", the number of attributes
TABLE_ROW = struct.Struct(">II2xB")  # offset and length of the value, length of the name that follows


def attributes_in(path: Path) -> dict[str, bytes]:
    """The extended attributes in an AppleDouble file, by name, as far as it can be read."""
    data = read_start(path, MAX_BYTES)
    attributes = {}
    if data.startswith(MAGIC):
        with suppress(struct.error):
            for name, value in _attributes(data):
                attributes[name] = value
    return attributes


def _attributes(data: bytes) -> Iterator[tuple[str, bytes]]:
    (count,) = HEADER.unpack_from(data)
    entries = (ENTRY.unpack_from(data, HEADER.size + number * ENTRY.size) for number in range(count))
    places = {kind: (offset, length) for kind, offset, length in entries}
    if RESOURCE_FORK_ENTRY in places:
        offset, length = places[RESOURCE_FORK_ENTRY]
        yield RESOURCE_FORK, data[offset : offset + length]
    if FINDER_INFO_ENTRY in places:
        offset, length = places[FINDER_INFO_ENTRY]
        yield FINDER_INFO, data[offset : offset + FINDER_INFO_BYTES]
        if length > FINDER_INFO_BYTES:
            yield from _table(data, offset + FINDER_INFO_BYTES)


def _table(data: bytes, start: int) -> Iterator[tuple[str, bytes]]:
    mark, count = TABLE_HEADER.unpack_from(data, start)
    if mark != b"ATTR":
        return
    row = start + TABLE_HEADER.size
    room = len(data)  # rows of a damaged file may all point at the same bytes
    for _ in range(count):
        offset, length, name_length = TABLE_ROW.unpack_from(data, row)
        name_start = row + TABLE_ROW.size
        name = data[name_start : name_start + name_length].rstrip(b"\0")
        value = data[offset : offset + min(length, room)]
        room -= len(value)
        yield name.decode(errors="replace"), value
        row = (name_start + name_length + 3) // 4 * 4
