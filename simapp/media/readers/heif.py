"""HEIC, HIF and AVIF, which share a container."""

import io
import re
import struct
from collections.abc import Iterator

from PIL import Image, UnidentifiedImageError

from simapp.media.limits import check_size
from simapp.media.metadata import names
from simapp.media.metadata.exif import exif_facts
from simapp.media.metadata.facts import Fact, opaque_facts
from simapp.media.metadata.xmp import xmp_facts
from simapp.media.readers.boxes import box, boxes, boxes_end, exif_in_box, other_box_facts
from simapp.media.readers.heif_damage import check_items
from simapp.media.readers.heif_items import VERSION_AND_FLAGS, HeifItems, Item
from simapp.media.readers.source import PillowSource, open_with_pillow
from simapp.media.reduction import Reduction
from simapp.media.spaces import Space

HIGH_DEPTH = 0x40
TWELVE_BITS = 0x20
ROUTINE_BOXES = (b"ftyp", b"meta", b"mdat", b"moov")
PICTURE_KINDS = (b"hvc1", b"av01", b"avc1", b"vvc1", b"jpeg", b"j2k1", b"unci", b"grid", b"iden", b"iovl", b"tmap")
ALPHA_TYPES = (b"urn:mpeg:hevc:2015:auxid:1", b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha")
XMP_TYPE = b"application/rdf+xml"


class HeifSource(PillowSource):
    """The primary picture of a HEIF or AVIF file, or the first frame of a sequence."""

    def __init__(self, data: bytes) -> None:
        brands = bytes(box(data, b"ftyp"))
        meta = box(data, b"meta")[VERSION_AND_FLAGS:]
        for kind, body in boxes(box(box(meta, b"iprp"), b"ipco")):
            if kind == b"ispe":  # the codecs have limits of their own, and call a file beyond them damaged
                check_size(struct.unpack_from(">II", body, VERSION_AND_FLAGS))

        is_avif = b"avif" in brands or b"avis" in brands
        stream = data[: boxes_end(data)]  # the codecs refuse a file with anything appended
        super().__init__(_open_avif(stream) if is_avif else _open_heic(stream))
        self._data = data
        self._items = HeifItems(data)
        if is_avif:  # Pillow tells neither its depth nor its colour space
            self.depth = max(_av1_depths(bytes(meta) + bytes(box(data, b"moov"))), default=8)
        named = self._image.info.get("nclx_profile")
        if named:
            self.space = Space(named["color_primaries"], named["transfer_characteristics"])
        for kind, body in self._items.by_id[self._items.primary].properties:
            if kind == b"colr" and body[:4] == b"nclx":
                self.space = Space(*struct.unpack_from(">HH", body, 4))

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the picture, after checking that none of its tiles is cut off or zeroed."""
        check_items(self._items)
        return super().load(reduction)

    def compressed_pixels(self) -> bytes:
        """Every picture item, with the properties that say how to decode and show it."""
        pictures = [item for item in self._items.by_id.values() if item.kind in PICTURE_KINDS]
        properties = [kind + bytes(body) for item in pictures for kind, body in item.properties]
        return b"".join([*properties, *(item.data for item in pictures)])

    def further_pictures(self) -> bytes:
        """Every picture but the primary one, its transparency and its thumbnails: depth maps, gain maps and mattes."""
        items = self._items
        shown = [item_id for item_id, item in items.by_id.items() if b"thmb" in item.references or _is_alpha(item)]
        parts = {part for item_id in [items.primary, *shown] for part in items.with_parts(item_id)}
        further = (item for item_id, item in items.by_id.items() if item_id not in parts)
        return b"".join(item.data for item in further if item.kind in PICTURE_KINDS)

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in the items that are not pictures, and in the file's other boxes."""
        for item in self._items.by_id.values():
            if item.kind == b"Exif":
                yield from exif_facts(exif_in_box(item.data))
            elif item.kind == b"mime" and item.content_type == XMP_TYPE:
                yield from xmp_facts(item.data)
            elif item.kind not in PICTURE_KINDS:
                yield from opaque_facts(names.OTHER, item.data)
            yield from opaque_facts(names.CAPTION, item.property_body(b"udes"))
        yield from other_box_facts(self._data, ROUTINE_BOXES)


def _open_avif(data: bytes) -> Image.Image:
    try:
        return open_with_pillow(data, "AVIF")
    except ValueError as error:
        if "Exif" not in str(error):
            raise
    # libavif refuses a file for its broken EXIF, but passes over an item of a kind that it does not know.
    table = bytes(box(box(data, b"meta")[VERSION_AND_FLAGS:], b"iinf"))
    return open_with_pillow(data.replace(table, table.replace(b"Exif", b"none"), 1), "AVIF")


def _open_heic(data: bytes) -> Image.Image:
    from pillow_heif import HeifImageFile

    try:
        return HeifImageFile(io.BytesIO(data))
    except SyntaxError as error:
        raise UnidentifiedImageError from error


def _is_alpha(item: Item) -> bool:
    return item.property_body(b"auxC")[VERSION_AND_FLAGS:].partition(b"\0")[0] in ALPHA_TYPES


def _av1_depths(header: bytes) -> Iterator[int]:
    for (flags,) in re.findall(rb"av1C\x81.(.)", header, re.DOTALL):
        if flags & HIGH_DEPTH:
            yield 12 if flags & TWELVE_BITS else 10
        else:
            yield 8
