"""The items of a HEIF or AVIF file: its pictures, their tiles, and its blocks of metadata (ISO/IEC 23008-12)."""

from collections import defaultdict
from dataclasses import dataclass, field

from simapp.media.readers.boxes import box, boxes

VERSION_AND_FLAGS = 4
# How an item's offsets are meant: within the file, or within the `idat` box.
IN_FILE = 0
IN_ITEM_DATA = 1


@dataclass
class Item:
    """One item, with its data in pieces as the file stores it."""

    kind: bytes = b""
    content_type: bytes = b""
    extents: list[memoryview] = field(default_factory=list)
    is_cut_off: bool = False
    properties: list[tuple[bytes, memoryview]] = field(default_factory=list)
    # The items that this one points to, by the kind of reference.
    references: dict[bytes, list[int]] = field(default_factory=dict)

    @property
    def data(self) -> bytes:
        """The item's bytes."""
        return b"".join(self.extents)

    def property_body(self, kind: bytes) -> bytes:
        """The body of its first property of this kind, which is empty if it has none."""
        return next((bytes(body) for found, body in self.properties if found == kind), b"")


class HeifItems:
    """Every item of a file by its id, and the id of the primary picture."""

    def __init__(self, data: bytes) -> None:
        meta = box(data, b"meta")[VERSION_AND_FLAGS:]
        self.primary = int.from_bytes(box(meta, b"pitm")[VERSION_AND_FLAGS:])
        self.by_id: dict[int, Item] = defaultdict(Item)
        self._read_kinds(box(meta, b"iinf"))
        self._read_locations(box(meta, b"iloc"), {IN_FILE: memoryview(data), IN_ITEM_DATA: box(meta, b"idat")})
        self._read_references(box(meta, b"iref"))
        self._read_properties(box(meta, b"iprp"))

    def with_parts(self, item_id: int) -> list[int]:
        """An item and those that it is made from, such as the tiles of a grid."""
        found, seen = [item_id], {item_id}
        for known in found:
            parts = [part for part in self.by_id[known].references.get(b"dimg", []) if part not in seen]
            seen.update(parts)
            found.extend(dict.fromkeys(parts))
        return found

    def _read_kinds(self, table: memoryview) -> None:
        if not table:
            return
        for _, entry in boxes(table[VERSION_AND_FLAGS + (4 if table[0] else 2) :]):
            fields = _Fields(entry)
            item = self.by_id[fields.number(4 if fields.version > 2 else 2)]
            fields.number(2)  # its protection
            item.kind = fields.number(4).to_bytes(4)
            item.content_type = fields.rest().partition(b"\0")[2].partition(b"\0")[0]  # it follows the item's name

    def _read_locations(self, table: memoryview, sources: dict[int, memoryview]) -> None:
        if not table:
            return
        fields = _Fields(table)
        offset_bytes, length_bytes = divmod(fields.number(1), 16)
        base_bytes, index_bytes = divmod(fields.number(1), 16)
        id_bytes = 4 if fields.version > 1 else 2
        for _ in range(fields.number(id_bytes)):
            item = self.by_id[fields.number(id_bytes)]
            source = sources.get(fields.number(2) & 0x0F if fields.version else IN_FILE)
            fields.number(2)  # the file that holds it
            base = fields.number(base_bytes)
            extent_count = fields.number(2)
            for _ in range(extent_count if offset_bytes or length_bytes else 1):
                fields.number(index_bytes if fields.version else 0)
                start, length = base + fields.number(offset_bytes), fields.number(length_bytes)
                if source is not None:
                    item.extents.append(source[start : start + length] if length else source[start:])
                    item.is_cut_off |= start + length > len(source)

    def _read_references(self, table: memoryview) -> None:
        for kind, entry in boxes(table[VERSION_AND_FLAGS:]):
            id_bytes = 4 if table[0] else 2
            targets = range(id_bytes + 2, len(entry), id_bytes)  # they follow the item's own id and their count
            references = self.by_id[int.from_bytes(entry[:id_bytes])].references.setdefault(kind, [])
            references.extend(int.from_bytes(entry[start : start + id_bytes]) for start in targets)

    def _read_properties(self, container: memoryview) -> None:
        properties = list(boxes(box(container, b"ipco")))
        for table in (body for kind, body in boxes(container) if kind == b"ipma"):
            fields = _Fields(table)
            index_bytes = 2 if table[3] & 1 else 1
            without_essential_flag = (1 << 8 * index_bytes - 1) - 1
            for _ in range(fields.number(4)):
                item = self.by_id[fields.number(4 if fields.version else 2)]
                numbers = [fields.number(index_bytes) & without_essential_flag for _ in range(fields.number(1))]
                item.properties += [properties[number - 1] for number in numbers if 0 < number <= len(properties)]


class _Fields:
    """Reads the numbers of a box in turn, after its version and flags."""

    def __init__(self, body: memoryview) -> None:
        self._body = body
        self._position = VERSION_AND_FLAGS
        self.version = body[0]

    def number(self, length: int) -> int:
        self._position += length
        if self._position > len(self._body):
            raise EOFError("truncated")
        return int.from_bytes(self._body[self._position - length : self._position])

    def rest(self) -> bytes:
        return bytes(self._body[self._position :])
