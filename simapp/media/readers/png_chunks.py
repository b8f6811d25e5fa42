"""The chunks of a PNG, and the metadata in them. Pillow would refuse a file for one large or flawed text chunk."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from simapp.media.metadata import names
from simapp.media.metadata.exif import exif_facts
from simapp.media.metadata.facts import Fact, opaque_facts
from simapp.media.metadata.png_text import png_text_facts
from simapp.media.metadata.resolution import metric_resolution_facts
from simapp.media.metadata.trailer import trailer_facts

SIGNATURE = b"\x89PNG\r\n\x1a\n"
PICTURE_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT")
TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
EXIF_CHUNKS = (b"eXIf", b"exIf")
ROUTINE_CHUNKS = (
    *(b"IEND", b"pHYs", b"tIME", b"bKGD", b"sBIT", b"hIST", b"sPLT", b"oFFs"),
    *(b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI"),
    *(b"iDOT", b"vpAg", b"caNv", b"orNT"),  # Apple's hint for decoding, and ImageMagick's canvas and orientation
)
UNIT_METRE = b"\1"
CREDENTIALS_CHUNK = b"caBX"
# The most that the compressed texts of one file, or its profile, are inflated to.
MAX_INFLATED_BYTES = 64 << 20


@dataclass(frozen=True)
class Chunk:
    """A chunk as the file has it. One that is cut off has a shorter body, or no checksum."""

    kind: bytes
    body: memoryview
    checksum: int | None

    @property
    def is_corrupt(self) -> bool:
        """Whether it has a checksum that does not fit."""
        return self.checksum is not None and self.checksum != zlib.crc32(self.body, zlib.crc32(self.kind))


class PngChunks:
    """Every chunk of a file, up to its end or to the first thing that is no chunk."""

    def __init__(self, data: bytes) -> None:
        self._data = memoryview(data)
        self.all: list[Chunk] = []
        self._end = len(SIGNATURE)
        kind = b""
        while kind != b"IEND" and self._end + 8 <= len(data):
            length, kind = struct.unpack_from(">I4s", data, self._end)
            if not kind.isalpha():
                break
            body_end = self._end + 8 + length
            checksum = int.from_bytes(data[body_end : body_end + 4]) if body_end + 4 <= len(data) else None
            self.all.append(Chunk(kind, self._data[self._end + 8 : body_end], checksum))
            self._end = body_end + 4

    def of_kind(self, *kinds: bytes) -> list[Chunk]:
        """The chunks of these kinds, in the file's order."""
        return [chunk for chunk in self.all if chunk.kind in kinds]

    def body(self, *kinds: bytes) -> bytes:
        """The body of the first chunk of these kinds, which is empty if there is none."""
        return next((bytes(chunk.body) for chunk in self.of_kind(*kinds)), b"")

    def codec_stream(self) -> bytes:
        """A PNG of only the chunks that make the picture."""
        parts: list[bytes | memoryview] = [SIGNATURE]
        for chunk in [*self.of_kind(*PICTURE_CHUNKS), Chunk(b"IEND", memoryview(b""), None)]:
            # Pillow does not look at the checksums of pixels.
            checksum = 0 if chunk.kind in (b"IDAT", b"fdAT") else zlib.crc32(chunk.body, zlib.crc32(chunk.kind))
            parts += [struct.pack(">I4s", len(chunk.body), chunk.kind), chunk.body, checksum.to_bytes(4)]
        return b"".join(parts)

    @cached_property
    def icc_profile(self) -> bytes | None:
        """The colour profile, if there is one that can be inflated."""
        return _inflate(self.body(b"iCCP").partition(b"\0")[2][1:], MAX_INFLATED_BYTES) or None

    @cached_property
    def texts(self) -> list[tuple[str, bytes]]:
        """The keyword and text of each text chunk. A text that cannot be inflated is given as it is stored."""
        texts, allowance = [], MAX_INFLATED_BYTES
        for chunk in self.of_kind(*TEXT_CHUNKS):
            keyword, _, text = bytes(chunk.body).partition(b"\0")
            is_compressed = chunk.kind == b"zTXt" or (chunk.kind == b"iTXt" and text.startswith(b"\1"))
            if chunk.kind == b"zTXt":
                text = text[1:]
            elif chunk.kind == b"iTXt":  # two flags, a language and a translated keyword come first
                text = text[2:].split(b"\0", 2)[-1]
            if is_compressed and allowance > 0:
                inflated = _inflate(text, allowance)
                allowance -= len(text) * 1000 if inflated is None else len(inflated)  # deflate's best ratio
                text = text if inflated is None else inflated
            texts.append((keyword.decode("latin-1"), text))
        return texts

    def facts(self) -> Iterator[Fact]:
        """The facts in all chunks, known or not, and in what follows them."""
        yield from png_text_facts(self.texts, has_exif_chunk=bool(self.of_kind(*EXIF_CHUNKS)))
        density = self.body(b"pHYs")
        if density[8:] == UNIT_METRE:
            yield from metric_resolution_facts(int.from_bytes(density[:4]))
        for chunk in self.all:
            if chunk.kind in EXIF_CHUNKS:
                yield from exif_facts(chunk.body)
            elif chunk.kind not in PICTURE_CHUNKS + TEXT_CHUNKS + ROUTINE_CHUNKS:
                name = names.CONTENT_CREDENTIALS if chunk.kind == CREDENTIALS_CHUNK else names.OTHER
                yield from opaque_facts(name, chunk.body, chunk.kind.decode())
        rest = self._data[self._end :]
        if not b"\0\0\0\0IEND".startswith(rest):
            yield from trailer_facts(rest)


def _inflate(compressed: bytes, limit: int) -> bytes | None:
    inflater = zlib.decompressobj()
    try:
        inflated = inflater.decompress(compressed, limit)
    except zlib.error:
        return None
    return inflated if inflater.eof else None
