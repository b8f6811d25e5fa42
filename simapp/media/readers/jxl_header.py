"""The start of a JPEG XL codestream (ISO/IEC 18181-1). The codec tells nothing before it has decoded everything."""

from dataclasses import dataclass

from simapp.media.readers.source import SIDEWAYS_ORIENTATIONS
from simapp.media.reduction import Size

HEADER_BYTES = 128
RATIOS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}

# A number is written in one of four encodings (the standard's U32), each an offset and a count of further bits.
Encodings = tuple[tuple[int, int], ...]
SIDE: Encodings = ((1, 9), (1, 13), (1, 18), (1, 30))
PREVIEW_EIGHTHS: Encodings = ((16, 0), (32, 0), (1, 5), (33, 9))
PREVIEW_SIDE: Encodings = ((1, 6), (65, 8), (321, 10), (1345, 12))
ANIMATION_TIMING: tuple[Encodings, ...] = (
    ((100, 0), (1000, 0), (1, 10), (1, 30)),
    ((1, 0), (1001, 0), (1, 8), (1, 10)),
    ((0, 0), (0, 3), (0, 16), (0, 32)),
)
INTEGER_DEPTH: Encodings = ((8, 0), (10, 0), (12, 0), (1, 6))
FLOAT_DEPTH: Encodings = ((32, 0), (16, 0), (24, 0), (1, 6))
EXTRA_CHANNELS: Encodings = ((0, 0), (1, 0), (2, 4), (1, 12))


@dataclass(frozen=True)
class JxlHeader:
    """What is known of a JPEG XL picture before it is decoded."""

    size: Size  # upright
    depth: int = 8
    animated: bool = False
    extra_channels: int = 0


class _BitReader:
    def __init__(self, data: bytes) -> None:
        self._rest = int.from_bytes(data, "little")

    def take(self, count: int = 1) -> int:
        value = self._rest & ((1 << count) - 1)
        self._rest >>= count
        return value

    def number(self, encodings: Encodings) -> int:
        offset, count = encodings[self.take(2)]
        return offset + self.take(count)


def read_header(codestream: bytes) -> JxlHeader:
    """Parse the size and the image metadata at the start of a codestream."""
    if not codestream.startswith(b"\xff\x0a"):
        raise EOFError("truncated")
    bits = _BitReader(codestream[2:HEADER_BYTES])
    size = _size(bits)
    animated = False
    if bits.take():  # everything else has its default
        return JxlHeader(size)
    if bits.take():  # the rarer fields are present
        orientation = 1 + bits.take(3)
        if orientation in SIDEWAYS_ORIENTATIONS:
            size = size[::-1]
        if bits.take():  # a size to display it at
            _size(bits)
        if bits.take():
            _skip_preview(bits)
        animated = bool(bits.take())
        if animated:
            for encodings in ANIMATION_TIMING:
                bits.number(encodings)
            bits.take()
    is_float = bits.take()
    depth = bits.number(FLOAT_DEPTH if is_float else INTEGER_DEPTH)
    if is_float:
        bits.take(4)  # the exponent's bits
    bits.take()  # a hint on buffers
    return JxlHeader(size, max(8, depth), animated, bits.number(EXTRA_CHANNELS))


def _size(bits: _BitReader) -> Size:
    in_eighths = bits.take()

    def side() -> int:
        return 8 * (1 + bits.take(5)) if in_eighths else bits.number(SIDE)

    height = side()
    ratio = RATIOS.get(bits.take(3))
    width = height * ratio[0] // ratio[1] if ratio else side()
    return width, height


def _skip_preview(bits: _BitReader) -> None:
    encodings = PREVIEW_EIGHTHS if bits.take() else PREVIEW_SIDE
    bits.number(encodings)
    if not bits.take(3):
        bits.number(encodings)
