"""HEIC, HIF and AVIF, which share a container."""

import io
import re
import struct
from collections.abc import Iterator

from PIL import Image, UnidentifiedImageError

from simapp.imaging import metadata
from simapp.imaging.limits import check_size
from simapp.imaging.readers.boxes import box, boxes
from simapp.imaging.readers.source import PillowSource, open_with_pillow
from simapp.imaging.spaces import Space

VERSION_AND_FLAGS = 4
HIGH_DEPTH, TWELVE_BITS = 0x40, 0x20


class HeifSource(PillowSource):
    def __init__(self, data: bytes, frame: int) -> None:
        brands, meta = bytes(box(data, b"ftyp")), box(data, b"meta")[VERSION_AND_FLAGS:]
        properties = list(boxes(box(box(meta, b"iprp"), b"ipco")))
        for kind, body in properties:
            if kind == b"ispe":  # the codecs have limits of their own, and call a file beyond them damaged
                check_size(struct.unpack_from(">II", body, VERSION_AND_FLAGS))

        is_avif = b"avif" in brands or b"avis" in brands
        super().__init__(open_with_pillow(data, "AVIF") if is_avif else _open_heic(data), frame)
        info = self._image.info
        if is_avif:  # Pillow tells neither its depth nor its colour space
            self.depth = max(_av1_depths(bytes(meta) + bytes(box(data, b"moov"))), default=8)
        if named := info.get("nclx_profile"):
            self.space = Space(named["color_primaries"], named["transfer_characteristics"])
        for kind, body in (properties[index] for index in _primary_properties(meta) if 0 <= index < len(properties)):
            if kind == b"colr" and body[:4] == b"nclx":
                self.space = Space(*struct.unpack_from(">HH", body, 4))
        if info.get("depth_images") or info.get("aux") or b"tmap" in brands:
            self.unshown.add(metadata.FURTHER_PICTURES)


def _open_heic(data: bytes) -> Image.Image:
    from pillow_heif import HeifImageFile

    try:
        return HeifImageFile(io.BytesIO(data))
    except SyntaxError as error:
        raise UnidentifiedImageError from error


def _av1_depths(header: bytes) -> Iterator[int]:
    for (flags,) in re.findall(rb"av1C\x81.(.)", header, re.DOTALL):
        yield 8 if not flags & HIGH_DEPTH else 12 if flags & TWELVE_BITS else 10


def _primary_properties(meta: memoryview) -> list[int]:
    """Where the main picture's properties are in the list of all. Thumbnails and gain maps have their own."""
    primary = int.from_bytes(box(meta, b"pitm")[VERSION_AND_FLAGS:])
    table = box(box(meta, b"iprp"), b"ipma")
    if len(table) < 8:
        return []
    id_bytes, index_bytes = 4 if table[0] else 2, 2 if table[3] & 1 else 1
    without_essential_flag = (1 << 8 * index_bytes - 1) - 1
    start = 8
    while (first := start + id_bytes + 1) <= len(table):
        end = first + table[first - 1] * index_bytes
        if int.from_bytes(table[start : first - 1]) == primary:
            numbers = (int.from_bytes(table[at : at + index_bytes]) for at in range(first, end, index_bytes))
            return [(number & without_essential_flag) - 1 for number in numbers]
        start = end
    return []
