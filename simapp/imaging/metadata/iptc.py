"""The facts in an IPTC-IIM block. Pillow reads one only from a JPEG or TIFF, and drops all of it at a flaw."""

import re
import struct
from collections.abc import Iterator

from simapp.imaging.metadata import names
from simapp.imaging.metadata.facts import Fact, keeps_unreadable
from simapp.imaging.metadata.values import text_facts

DATASET_HEADER = struct.Struct(">BBBH")
TAG_MARKER = 0x1C
EXTENDED_LENGTH = 0x8000
ENVELOPE_RECORD = 1
APPLICATION_RECORD = 2

# Versions, file format and character set; then the version, the program and a preview.
ROUTINE = {
    *((ENVELOPE_RECORD, dataset) for dataset in (0, 20, 22, 90)),
    *((APPLICATION_RECORD, dataset) for dataset in (0, 65, 70, 200, 201, 202)),
}
NAMES = {
    25: names.KEYWORDS,
    **dict.fromkeys((5, 105, 120), names.CAPTION),
    **dict.fromkeys((80, 85, 110, 115, 116, 118, 122), names.CREDIT),
    **dict.fromkeys((26, 27, 90, 92, 95, 100, 101), names.LOCATION),
}
# The dataset of each time, by that of its date.
DATES = {55: 60, 62: 63}
JOB_ID = 103
FACEBOOK_ID = re.compile(rb"(?=.*[a-z])(?=.*[A-Z])[\w-]{20}")


@keeps_unreadable
def iptc_facts(block: bytes) -> Iterator[Fact]:
    """The facts in a block, each the same as that of its twin in XMP."""
    moments = {}
    for record, dataset, value in _datasets(block):
        if (record, dataset) in ROUTINE or (dataset == JOB_ID and FACEBOOK_ID.fullmatch(value)):
            continue
        if record == APPLICATION_RECORD and dataset in NAMES:
            yield from text_facts(NAMES[dataset], value)
        elif record == APPLICATION_RECORD and (dataset in DATES or dataset in DATES.values()):
            moments[dataset] = value
        else:
            yield from text_facts(names.OTHER, value, f"IPTC {record}:{dataset}")
    for date, time in DATES.items():
        if date in moments:
            yield from text_facts(names.CAPTURE_TIME, moments[date] + b" " + moments.get(time, b""))


def _datasets(block: bytes) -> Iterator[tuple[int, int, bytes]]:
    position, end = 0, len(block.rstrip(b"\0"))
    while position < end:
        marker, record, dataset, length = DATASET_HEADER.unpack_from(block, position)
        position += DATASET_HEADER.size
        if length & EXTENDED_LENGTH:
            length_end = position + length - EXTENDED_LENGTH
            length, position = int.from_bytes(block[position:length_end]), length_end
        if marker != TAG_MARKER or position + length > len(block):
            raise ValueError("not an IPTC dataset")
        yield record, dataset, block[position : position + length]
        position += length
