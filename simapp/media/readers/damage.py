"""Signs of zeroed data that several formats share."""

import zlib
from collections.abc import Iterable

# PackBits codes a stretch of black as a count, or in pieces of at most 128 bytes.
PACKBITS_ZERO_RUN = bytes(256)
# A narrower picture can have rows of one byte, which is then coded as two zeros.
MIN_PACKBITS_WIDTH = 17
INFLATE_STEP = 1 << 14


class MissingData(OSError):
    """The file has its full length, but part of the picture would decode as grey or as a smear."""

    def __init__(self) -> None:
        super().__init__("part of its picture is missing")


def check_packbits(rows: bytes, width: int) -> None:
    """Raise if run-length coded rows have more zeros in a row than an encoder writes."""
    if width >= MIN_PACKBITS_WIDTH and PACKBITS_ZERO_RUN in rows:
        raise MissingData


def inflates(parts: Iterable[bytes | memoryview]) -> bool:
    """Whether a zlib stream inflates to its end, where it has a checksum. Decoders stop before that."""
    inflater = zlib.decompressobj()
    try:
        for part in parts:
            for start in range(0, len(part), INFLATE_STEP):
                inflater.decompress(part[start : start + INFLATE_STEP])
                if inflater.eof:
                    return True
    except zlib.error:
        return False
    return False
