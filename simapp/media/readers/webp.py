"""WebP. Pillow decodes it; its chunks are walked here for their metadata, and for data that was zeroed."""

import struct
from collections.abc import Iterator

from PIL import Image

from simapp.media.limits import check_size
from simapp.media.metadata import names
from simapp.media.metadata.exif import exif_facts
from simapp.media.metadata.facts import Fact, opaque_facts
from simapp.media.metadata.trailer import trailer_facts
from simapp.media.metadata.xmp import xmp_facts
from simapp.media.readers.damage import MissingData
from simapp.media.readers.source import PillowSource, open_with_pillow
from simapp.media.reduction import Reduction

RIFF_HEADER_BYTES = 12
FRAME_HEADER_BYTES = 16
BITSTREAMS = (b"VP8 ", b"VP8L")
PIXEL_CHUNKS = (*BITSTREAMS, b"ALPH", b"ANIM", b"ANMF")
ROUTINE_CHUNKS = (*PIXEL_CHUNKS, b"VP8X", b"ICCP")
ZERO_RUN = bytes(64)
# An encoder leaves a few bytes that the decoder does not need.
MAX_SURPLUS_BYTES = 16


class WebpSource(PillowSource):
    """A still or animated WebP."""

    def __init__(self, data: bytes) -> None:
        end = 8 + int.from_bytes(data[4:8], "little")
        self._chunks = list(_chunks(memoryview(data)[RIFF_HEADER_BYTES:end]))
        self._trailer = memoryview(data)[end:]
        for kind, body in self._chunks:
            if kind == b"VP8X":  # the codec makes its canvas as it opens the file
                check_size((1 + int.from_bytes(body[4:7], "little"), 1 + int.from_bytes(body[7:10], "little")))
        if end > len(data):
            raise EOFError("truncated")
        super().__init__(open_with_pillow(data, "WEBP"))

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the first frame, after checking that no part of any frame is zeroed."""
        frames = [body[FRAME_HEADER_BYTES:] for kind, body in self._chunks if kind == b"ANMF"]
        for kind, body in self._chunks + [chunk for frame in frames for chunk in _chunks(frame)]:
            if kind in BITSTREAMS and _is_zeroed(kind, bytes(body)):
                raise MissingData
        if frames and any(kind == bytes(4) for kind, _ in self._chunks):
            raise MissingData
        return super().load(reduction)

    def compressed_pixels(self) -> bytes:
        """Its bitstream, transparency and frames."""
        return b"".join(kind + bytes(body) for kind, body in self._chunks if kind in PIXEL_CHUNKS)

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in its chunks, and in anything after them."""
        for kind, body in self._chunks:
            if kind == b"EXIF":
                yield from exif_facts(body)
            elif kind == b"XMP ":
                yield from xmp_facts(body)
            elif kind not in ROUTINE_CHUNKS:
                name = names.CONTENT_CREDENTIALS if kind == b"C2PA" else names.OTHER
                yield from opaque_facts(name, body, kind.decode("latin-1"))
        yield from trailer_facts(self._trailer)


def _chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """The kind and body of each chunk. Zeros in place of a header take all that follows as their body."""
    start = 0
    while start + 8 <= len(data):
        kind, length = struct.unpack_from("<4sI", data, start)
        if kind == bytes(4):
            length = len(data)
        yield kind, data[start + 8 : start + 8 + length]
        start += 8 + length + length % 2


def _is_zeroed(kind: bytes, bitstream: bytes) -> bool:
    """Whether a run of zeros stands where other data was.

    A flat part is coded as zeros too, but then the decoder needs exactly all of the stream. After damage it runs out
    of data, or has the whole picture early.
    """
    if ZERO_RUN not in bitstream:
        return False
    return _decodes(kind, bitstream[:-MAX_SURPLUS_BYTES]) or not _decodes(kind, bitstream)


def _decodes(kind: bytes, bitstream: bytes) -> bool:
    chunk = kind + len(bitstream).to_bytes(4, "little") + bitstream + bytes(len(bitstream) % 2)
    try:
        open_with_pillow(b"RIFF" + (len(chunk) + 4).to_bytes(4, "little") + b"WEBP" + chunk, "WEBP").load()
    except (OSError, EOFError):
        return False
    return True
