"""The start of a JPEG XL codestream (ISO/IEC 18181-1). The codec tells nothing before it has decoded everything."""

from dataclasses import dataclass

from simapp.media.reduction import Size

HEADER_BYTES = 128
RATIOS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}

# A number is written in one of four ways, each an offset and a count of further bits.
Ways = tuple[tuple[int, int], ...]
SIDE: Ways = ((1, 9), (1, 13), (1, 18), (1, 30))
PREVIEW_EIGHTHS: Ways = ((16, 0), (32, 0), (1, 5), (33, 9))
PREVIEW_SIDE: Ways = ((1, 6), (65, 8), (321, 10), (1345, 12))
ANIMATION_TIMING: tuple[Ways, ...] = (
    ((100, 0), (1000, 0), (1, 10), (1, 30)),
    ((1, 0), (1001, 0), (1, 8), (1, 10)),
    ((0, 0), (0, 3), (0, 16), (0, 32)),
)
INTEGER_DEPTH: Ways = ((8, 0), (10, 0), (12, 0), (1, 6))
FLOAT_DEPTH: Ways = ((32, 0), (16, 0), (24, 0), (1, 6))
EXTRA_CHANNELS: Ways = ((0, 0), (1, 0), (2, 4), (1, 12))


@dataclass(frozen=True)
class JxlHeader:
    size: Size  # upright
    depth: int = 8
    animated: bool = False
    extra_channels: int = 0


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._rest = int.from_bytes(data, "little")

    def take(self, count: int = 1) -> int:
        value, self._rest = self._rest & (1 << count) - 1, self._rest >> count
        return value

    def number(self, ways: Ways) -> int:
        offset, count = ways[self.take(2)]
        return offset + self.take(count)


def read_header(codestream: bytes) -> JxlHeader:
    if not codestream.startswith(b"\xff\x0a"):
        raise EOFError("truncated")
    bits = _Bits(codestream[2:HEADER_BYTES])
    size, animated = _size(bits), False
    if bits.take():  # everything else has its default
        return JxlHeader(size)
    if bits.take():  # the rarer fields are present
        if 1 + bits.take(3) >= 5:
            size = size[::-1]
        if bits.take():  # a size to display it at
            _size(bits)
        if bits.take():
            _skip_preview(bits)
        if animated := bool(bits.take()):
            for ways in ANIMATION_TIMING:
                bits.number(ways)
            bits.take()
    is_float = bits.take()
    depth = bits.number(FLOAT_DEPTH if is_float else INTEGER_DEPTH)
    bits.take(4 * is_float + 1)  # the exponent's bits, and a hint on buffers
    return JxlHeader(size, max(8, depth), animated, bits.number(EXTRA_CHANNELS))


def _size(bits: _Bits) -> Size:
    in_eighths = bits.take()

    def side() -> int:
        return 8 * (1 + bits.take(5)) if in_eighths else bits.number(SIDE)

    height, ratio = side(), RATIOS.get(bits.take(3))
    return height * ratio[0] // ratio[1] if ratio else side(), height


def _skip_preview(bits: _Bits) -> None:
    ways = PREVIEW_EIGHTHS if bits.take() else PREVIEW_SIDE
    bits.number(ways)
    if not bits.take(3):
        bits.number(ways)
