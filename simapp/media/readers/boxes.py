"""The nested boxes that HEIF, AVIF and JPEG XL files are made of."""

import struct
from collections.abc import Iterator

from simapp.media.metadata import names
from simapp.media.metadata.facts import Bytes, Fact, opaque_facts
from simapp.media.metadata.trailer import trailer_facts
from simapp.media.metadata.xmp import xmp_facts

# These hold the picture, so one that runs past the end of the file was cut off. Anything else that does is no box.
PICTURE_BOXES = (b"meta", b"mdat", b"moov", b"jxlc", b"jxlp")
FREE_SPACE = (b"free", b"skip")
NAMES = {b"mpvd": names.MOTION_CLIP, b"jumb": names.CONTENT_CREDENTIALS}
XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
CREDENTIALS_UUID = bytes.fromhex("d8fec3d61b0e483c92975828877ec481")


def boxes(data: Bytes) -> Iterator[tuple[bytes, memoryview]]:
    """The kind and the body of each box on one level."""
    view = memoryview(data)
    return ((kind, view[start:end]) for kind, start, end in _spans(view))


def box(data: Bytes, kind: bytes) -> memoryview:
    """The body of the first such box, which is empty if there is none."""
    return next((body for found, body in boxes(data) if found == kind), memoryview(b""))


def boxes_end(data: bytes) -> int:
    """Where a file's own boxes end, and anything that was appended to it begins."""
    file_end = 0
    for kind, _, end in _spans(memoryview(data)):
        is_next_file = kind == b"ftyp" and file_end > len(b"\0\0\0\x0cJXL \r\n\x87\n")
        is_box = kind.isascii() and kind.decode().isprintable() and (end <= len(data) or kind in PICTURE_BOXES)
        if is_next_file or not is_box:
            break
        file_end = end
    return min(file_end, len(data))


def exif_in_box(body: bytes) -> bytes:
    """The EXIF block in a box or an item. The standard puts an offset first, which some writers leave out."""
    return body if body.startswith((b"II", b"MM", b"Exif")) else body[4 + int.from_bytes(body[:4]) :]


def other_box_facts(data: bytes, known: tuple[bytes, ...]) -> Iterator[Fact]:
    """The facts in a file's boxes other than those that its reader knows, and in what follows the boxes."""
    view, end = memoryview(data), boxes_end(data)
    for kind, body in boxes(view[:end]):
        if kind == b"uuid" and body[:16] == XMP_UUID:
            yield from xmp_facts(body[16:])
        elif kind == b"uuid" and body[:16] == CREDENTIALS_UUID:
            yield from opaque_facts(names.CONTENT_CREDENTIALS, body)
        elif kind not in known + FREE_SPACE:
            yield from opaque_facts(NAMES.get(kind, names.OTHER), body)
    yield from trailer_facts(view[end:])


def _spans(view: memoryview) -> Iterator[tuple[bytes, int, int]]:
    start = 0
    while start + 8 <= len(view):
        length, kind = struct.unpack_from(">I4s", view, start)
        header = 8
        if length == 1:  # a 64-bit length follows
            length = int.from_bytes(view[start + 8 : start + 16])
            header = 16
        if length == 0:  # the box runs to the end
            length = len(view) - start
        if length < header:
            return
        yield kind, start + header, start + length
        start += length
