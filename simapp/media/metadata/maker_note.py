"""A camera maker's private block of EXIF, in a form that survives a move within the file."""

import struct

from simapp.media.metadata.ifd import TYPE_BYTES

# The lengths of the signatures that makers put before their directory.
HEADER_LENGTHS = (0, 6, 8, 10, 12, 14, 18)
ENTRY_BYTES = 12
INLINE_BYTES = 4
MAX_ENTRIES = 512
# Canon ends the note with a byte order mark and the note's own offset.
MAX_UNEXPLAINED_BYTES = 16


def without_offsets(note: bytes) -> bytes:
    """Give the note's tags and values, or the note itself if it is not one plain directory.

    Most notes hold offsets from the start of the EXIF block. When a tag is added before the note, exiftool corrects
    these and Pillow does not.
    """
    for start in HEADER_LENGTHS:
        for order in "<>":
            if content := _directory_content(note, start, order):
                return content
    return note


def _directory_content(note: bytes, start: int, order: str) -> bytes | None:
    count = int.from_bytes(note[start : start + 2], "little" if order == "<" else "big")
    table_end = start + 2 + count * ENTRY_BYTES
    if not 0 < count <= MAX_ENTRIES or table_end > len(note):
        return None
    entries = list(struct.iter_unpack(order + "HHII", note[start + 2 : table_end]))
    if any(kind not in TYPE_BYTES for _, kind, _, _ in entries):
        return None
    # The first value follows the table and the pointer to a next one, wherever the offsets count from.
    offsets = [offset for _, kind, length, offset in entries if length * TYPE_BYTES[kind] > INLINE_BYTES]
    shift = table_end + 4 - min(offsets, default=0)

    parts, unexplained = [note[:start]], bytearray(note)
    unexplained[:table_end] = bytes(table_end)
    for number, (tag, kind, length, offset) in enumerate(entries, 1):
        size = length * TYPE_BYTES[kind]
        first = offset + shift if size > INLINE_BYTES else start + 2 + number * ENTRY_BYTES - INLINE_BYTES
        if first + size > len(note):
            return None
        parts.append(struct.pack(">HI", tag, size) + note[first : first + size])
        unexplained[first : first + size] = bytes(size)
    if len(unexplained) - unexplained.count(0) > MAX_UNEXPLAINED_BYTES:
        return None
    return b"".join(parts)
