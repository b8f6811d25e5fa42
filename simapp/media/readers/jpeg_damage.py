"""Tell a JPEG that has lost part of its compressed data from one that is merely untidy.

libjpeg decodes both, and fills what is missing with grey. Pillow hides its warnings, and simplejpeg reports the first.
"""

import re
from dataclasses import replace

import numpy as np
import simplejpeg  # type: ignore[import-untyped]

from simapp.media.readers import jpeg_layout
from simapp.media.readers.damage import MissingData
from simapp.media.readers.jpeg_layout import JpegLayout, Segment, codec_stream

LOST_DATA = re.compile(r"premature end|bad Huffman code|bad arithmetic code|instead of RST", re.IGNORECASE)
SURPLUS = re.compile(r"(\d+) extraneous bytes before marker 0x(\w\w)")
# Webcams and some phones leave a few bytes after the last block.
MAX_HARMLESS_SURPLUS = 16
ZERO_RUN = bytes(64)
LONG_ZERO_RUN = bytes(256)
SECTOR_BYTES = 512
# Zeros that lead up to a marker can be padding.
ZEROS_BEFORE_DATA = re.compile(rb"\0*+(?!\xff[\xd0-\xd9])")
ARITHMETIC_FRAMES = range(0xC9, 0xD0)
PROGRESSIVE_FRAMES = (0xC2, 0xCA)
COEFFICIENTS = 64
DETAIL_TABLES = 0x10


def check_data(layout: JpegLayout, stream: bytes) -> None:
    """Raise at damage that the codec may not notice. `stream` is the layout's `codec_stream`."""
    if not layout.has_end_marker:
        is_arithmetic = any(segment.marker in ARITHMETIC_FRAMES for segment in layout.header)
        if is_arithmetic or not _has_every_scan(layout.segments):
            raise EOFError("truncated")
    scans = [segment for segment in layout.segments if segment.scan]
    if len(scans) == 1 and not _zeros_can_be_flat(layout.segments, scans[0]):
        start = stream.find(LONG_ZERO_RUN, len(stream) - len(scans[0].scan))
        if start >= 0 and ZEROS_BEFORE_DATA.match(stream, start):
            raise MissingData


def check_warning(layout: JpegLayout, warning: str) -> None:
    """Raise if what the codec said of this file means that part of the picture is wrong."""
    surplus = SURPLUS.search(warning)
    if LOST_DATA.search(warning) or not _has_every_scan(layout.segments):
        is_damaged = True
    elif surplus:
        is_damaged = _surplus_is_damage(layout.segments, int(surplus[1]), int(surplus[2], 16))
    else:  # nothing vouches for the last rows
        is_damaged = not layout.has_end_marker
    if is_damaged:
        raise MissingData if layout.has_end_marker else EOFError("truncated")


def _surplus_is_damage(segments: list[Segment], count: int, next_marker: int) -> bool:
    """The codec had all its blocks before the data ended. So there is padding, or it took zeros for blocks."""
    scans = [(segment, bytes(segment.scan)) for segment in segments if segment.scan]
    if any(_skips_a_restart(data) for _, data in scans):
        return True
    if next_marker == jpeg_layout.END_OF_IMAGE[1]:
        segment, data = scans[-1]
        padding = len(data) - len(data.rstrip(b"\0"))
        if padding >= len(ZERO_RUN) and _needs_trailing_zeros(segments):
            return True
        scans, count = [(segment, data[:-count])], count - padding
    if count <= MAX_HARMLESS_SURPLUS:
        return False
    if jpeg_layout.FIRST_RESTART <= next_marker <= jpeg_layout.LAST_RESTART:
        return True
    # Where zeros can be a flat part, only a surplus as large as a lost disk sector counts against them.
    return any(
        ZERO_RUN in data and (count >= SECTOR_BYTES or not _zeros_can_be_flat(segments, segment))
        for segment, data in scans
    )


def _needs_trailing_zeros(segments: list[Segment]) -> bool:
    last = max(index for index, segment in enumerate(segments) if segment.scan)
    trimmed = replace(segments[last], scan=bytes(segments[last].scan).rstrip(b"\0") + bytes(4))
    try:
        simplejpeg.decode_jpeg(codec_stream([*segments[:last], trimmed]), "GRAY", min_width=1, min_height=1)
    except ValueError as warning:
        return bool(LOST_DATA.search(str(warning)))
    return False


def _zeros_can_be_flat(segments: list[Segment], scan: Segment) -> bool:
    """Whether a long run of zeros can be a flat part of the picture.

    It can if every Huffman table for detail gives its first code to "end of block". With any other table, zeros spell
    blocks whose 63 coefficients are all the same.
    """
    frame = next(segment for segment in segments if segment.marker in jpeg_layout.FRAMES)
    if frame.marker in ARITHMETIC_FRAMES:
        return True
    if frame.marker in PROGRESSIVE_FRAMES:  # only the scans of the blocks' means spend bits on every flat block
        return scan.body[-3] == 0
    first_symbols = {}
    for segment in segments:
        tables = segment.body if segment.marker == jpeg_layout.HUFFMAN_TABLES else b""
        while len(tables) > 17:  # a class and number, 16 counts, then the symbols
            first_symbols[tables[0]] = tables[17]
            tables = tables[17 + sum(tables[1:17]) :]
    return all(first_symbols.get(DETAIL_TABLES | choice & 0x0F) == 0 for choice in scan.body[2:-3:2])


def _skips_a_restart(scan: bytes) -> bool:
    values = np.frombuffer(scan, np.uint8)
    codes = values[1:][values[:-1] == 0xFF]
    restarts = codes[(codes >= jpeg_layout.FIRST_RESTART) & (codes <= jpeg_layout.LAST_RESTART)]
    return bool((restarts % 8 != np.arange(len(restarts)) % 8).any())


def _has_every_scan(segments: list[Segment]) -> bool:
    """Whether the scans bring every coefficient of every component to its full precision."""
    frame = next(segment for segment in segments if segment.marker in jpeg_layout.FRAMES)
    missing = {(component, index) for component in frame.body[6::3] for index in range(COEFFICIENTS)}
    for segment in segments:
        if segment.marker == jpeg_layout.START_OF_SCAN:
            first, last, precision = segment.body[-3:] if frame.marker in PROGRESSIVE_FRAMES else (0, 63, 0)
            if precision & 0x0F == 0:
                missing -= {
                    (component, index) for component in segment.body[1:-3:2] for index in range(first, last + 1)
                }
    return not missing
