"""GIF. Pillow decodes it; its blocks are walked here for their metadata, and for frames that are lost."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from PIL import Image

from simapp.media.metadata import names
from simapp.media.metadata.facts import Fact, opaque_facts
from simapp.media.metadata.iptc import iptc_facts
from simapp.media.metadata.photoshop import resource_facts
from simapp.media.metadata.trailer import trailer_facts
from simapp.media.metadata.values import text_facts
from simapp.media.metadata.xmp import xmp_facts
from simapp.media.readers.damage import MissingData
from simapp.media.readers.source import PillowSource, open_with_pillow
from simapp.media.reduction import Reduction

EXTENSION = 0x21
FRAME = 0x2C
TRAILER = 0x3B
FRAME_CONTROL = 0xF9
COMMENT = 0xFE
SCREEN_BYTES = 13
FRAME_HEADER_BYTES = 10
XMP_APPLICATION = b"\x0bXMP DataXMP"
# XMP is not split into sub-blocks. A ramp of bytes after it leads a decoder to the end.
XMP_RAMP = b"\x01\xff\xfe\xfd"
# ImageMagick carries these blocks over from another format.
IPTC_APPLICATION = b"\x0bMGKIPTC0000"
PHOTOSHOP_APPLICATION = b"\x0bMGK8BIM0000"
CREDENTIALS_APPLICATION = b"\x0bC2PA_GIF"
ROUTINE_APPLICATIONS = (b"\x0bNETSCAPE2.0", b"\x0bANIMEXTS1.0", b"\x0bICCRGBG1012", b"\x0bImageMagick")
# Compressed data ends with a code that is not zero, and a sub-block's length interrupts any longer run.
ZEROED_END = bytes(16)


class Block(NamedTuple):
    """A frame or an extension, by its label, with the offsets of its sub-blocks."""

    label: int
    start: int
    end: int


class GifSource(PillowSource):
    """A still or animated GIF."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        super().__init__(open_with_pillow(data, "GIF"))

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the first frame, after checking that no block is cut off or zeroed."""
        for block in self._blocks:
            if block.label == FRAME and block.end > len(self._data) + 1:  # its last byte only says that it has ended
                raise EOFError("truncated")
            if self._data.startswith(ZEROED_END, block.end - 1) and self._data[block.end - 1 :].rstrip(b"\0"):
                raise MissingData
            if block.label == FRAME and self._data.endswith(ZEROED_END[:8], block.start, block.end):
                raise MissingData
        return super().load(reduction)

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in its comment and application blocks, and in anything after its end."""
        for label, start, end in self._blocks:
            stored = b"" if label in (FRAME, FRAME_CONTROL) else self._data[start:end]
            if label == COMMENT:
                yield from text_facts(names.CAPTION, _joined(stored))
            elif stored.startswith(XMP_APPLICATION):
                yield from xmp_facts(stored[len(XMP_APPLICATION) :].partition(XMP_RAMP)[0])
            elif stored.startswith(IPTC_APPLICATION):
                yield from iptc_facts(_joined(stored.removeprefix(IPTC_APPLICATION)))
            elif stored.startswith(PHOTOSHOP_APPLICATION):
                yield from resource_facts(_joined(stored.removeprefix(PHOTOSHOP_APPLICATION)))
            elif not stored.startswith(ROUTINE_APPLICATIONS):
                is_credentials = stored.startswith(CREDENTIALS_APPLICATION)
                yield from opaque_facts(names.CONTENT_CREDENTIALS if is_credentials else names.OTHER, stored)
        yield from trailer_facts(self._data[self._blocks[-1].end :].lstrip(b"\0").removeprefix(bytes([TRAILER])))

    @cached_property
    def _blocks(self) -> list[Block]:
        data, blocks = self._data, []
        position = SCREEN_BYTES + _palette_bytes(data[10])
        while position + 2 < len(data) and data[position] in (EXTENSION, FRAME, 0):
            if data[position] == 0:  # some encoders end a block twice
                position += 1
                continue
            if data[position] == EXTENSION:
                label, start = data[position + 1], position + 2
            else:
                flags = int.from_bytes(data[position + FRAME_HEADER_BYTES - 1 : position + FRAME_HEADER_BYTES])
                label, start = FRAME, position + FRAME_HEADER_BYTES + _palette_bytes(flags) + 1
            position = start
            while position < len(data) and data[position]:
                position += data[position] + 1
            position += 1
            blocks.append(Block(label, start, position))
        return blocks or [Block(FRAME_CONTROL, position, position)]


def _palette_bytes(flags: int) -> int:
    has_palette = flags & 0x80
    colours = 2 << (flags & 7)
    return 3 * colours if has_palette else 0


def _joined(sub_blocks: bytes) -> bytes:
    parts, position = [], 0
    while position < len(sub_blocks):
        end = position + 1 + sub_blocks[position]
        parts.append(sub_blocks[position + 1 : end])
        position = end
    return b"".join(parts)
