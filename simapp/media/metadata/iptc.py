"""The facts in an IPTC-IIM block. Pillow reads one only from a JPEG or TIFF, and drops all of it at a flaw."""

import re
import struct
from collections.abc import Iterator

from simapp.media.metadata import meanings, names
from simapp.media.metadata.facts import Fact, keeps_unreadable
from simapp.media.metadata.values import meaning_facts, text_facts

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
MEANINGS = {
    5: meanings.TITLE,
    25: meanings.KEYWORD,
    26: meanings.COUNTRY_CODE,
    27: meanings.SUBLOCATION,
    80: meanings.CREATOR,
    85: meanings.CREATOR_POSITION,
    90: meanings.CITY,
    92: meanings.SUBLOCATION,
    95: meanings.STATE,
    100: meanings.COUNTRY_CODE,
    101: meanings.COUNTRY,
    105: meanings.TITLE,
    110: meanings.CREDIT_LINE,
    115: meanings.SOURCE,
    116: meanings.RIGHTS,
    118: meanings.CONTACT,
    120: meanings.DESCRIPTION,
    122: meanings.CAPTION_WRITER,
}
# The datasets of each date and its time.
MOMENTS = {meanings.TAKEN: (55, 60), meanings.DIGITIZED: (62, 63)}
# A time must have a zone, so programs write this one when they know none.
UNKNOWN_ZONE = b"+0000"
JOB_ID = 103
FACEBOOK_ID = re.compile(rb"[\w-]{20}")
# Random letters and digits change between kinds about eight times in twenty. Words and numbers do so far less.
CHANGE_OF_KIND = re.compile(rb"[a-z](?=[A-Z])|[A-Za-z](?=\d)|\d(?=[A-Za-z])")
MIN_RANDOM_CHANGES = 5


@keeps_unreadable
def iptc_facts(block: bytes) -> Iterator[Fact]:
    """The facts in a block, each the same as that of its twin in XMP."""
    moments = {}
    for record, dataset, value in _datasets(block):
        if (record, dataset) in ROUTINE or (dataset == JOB_ID and _is_facebook_id(value, block)):
            continue
        if record == APPLICATION_RECORD and dataset in MEANINGS:
            yield from meaning_facts(MEANINGS[dataset], value)
        elif record == APPLICATION_RECORD and any(dataset in datasets for datasets in MOMENTS.values()):
            moments[dataset] = value
        else:
            yield from text_facts(names.OTHER, value, f"IPTC {record}:{dataset}")
    for meaning, (date, time) in MOMENTS.items():
        if date in moments:
            yield from meaning_facts(meaning, moments[date] + b" " + moments.get(time, b"").removesuffix(UNKNOWN_ZONE))


def _is_facebook_id(value: bytes, block: bytes) -> bool:
    if not FACEBOOK_ID.fullmatch(value):
        return False
    return b"FBMD" in block or len(CHANGE_OF_KIND.findall(value)) >= MIN_RANDOM_CHANGES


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
