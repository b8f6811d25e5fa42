"""The facts in whatever follows the end of a picture."""

import re
from collections.abc import Iterator

from simapp.media.metadata import names
from simapp.media.metadata.facts import PADDING, Bytes, Fact, opaque_facts

# The first box of an MP4 or QuickTime file: a short length, its type, and a brand.
VIDEO_START = re.compile(rb"\0\0\0[\x08-\xff]ftyp[ -~]{4}")
# Some encoders write a JPEG's end marker twice, and old file transfers filled the last block with Ctrl-Z.
FILLER = PADDING + b"\xd9\x1a"


def trailer_facts(trailer: Bytes) -> Iterator[Fact]:
    """A motion clip, with or without a flag that announces it, and anything else but padding."""
    data = bytes(trailer)
    start = data.find(b"ftyp") - 4
    if start >= 0 and VIDEO_START.match(data, start):
        yield from opaque_facts(names.MOTION_CLIP, data[start:])
        data = data[:start]
    if data.strip(FILLER) and data != data[:1] * len(data):
        yield from opaque_facts(names.APPENDED, data)
