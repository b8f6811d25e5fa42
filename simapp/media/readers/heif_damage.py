"""Find zeroed or missing data in a HEIF or AVIF file. The codecs conceal it, and a scan may decode only a thumbnail."""

from simapp.media.readers.damage import MissingData
from simapp.media.readers.heif_items import HeifItems, Item

# HEVC never has three zero bytes in a row within a unit. This leaves room for an encoder that pads one.
HEVC_ZERO_RUN = bytes(32)
# Where the decoder's configuration says how many bytes a unit's length takes.
HEVC_LENGTH_FIELD = 21
# AV1 has no such rule, but its arithmetic coder packs even a flat picture into a few bytes that are not zero.
AV1_ZERO_RUN = bytes(256)


def check_items(items: HeifItems) -> None:
    """Raise if part of the primary picture's data is gone."""
    if any(item.is_cut_off for item in items.by_id.values()):  # the bytes may be missing from any earlier item
        raise EOFError("truncated")
    for item_id in items.with_parts(items.primary):
        item = items.by_id[item_id]
        if (item.kind == b"hvc1" and not _is_whole_hevc(item)) or (item.kind == b"av01" and AV1_ZERO_RUN in item.data):
            raise MissingData


def _is_whole_hevc(item: Item) -> bool:
    """Whether the item is a series of units, each after its length, with at most padding after the last."""
    data, configuration = item.data, item.property_body(b"hvcC")
    length_bytes = (configuration[HEVC_LENGTH_FIELD] & 3) + 1 if len(configuration) > HEVC_LENGTH_FIELD else 4
    position, end = 0, len(data.rstrip(b"\0"))
    while position < end:
        start = position + length_bytes
        position = start + int.from_bytes(data[position:start])
        if not start < position <= len(data) or data.find(HEVC_ZERO_RUN, start, position) >= 0:
            return False
    return end > 0
