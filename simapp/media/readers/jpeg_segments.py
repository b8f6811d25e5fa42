"""The metadata in a JPEG's application and comment segments."""

from collections.abc import Iterator

from simapp.media.metadata import names
from simapp.media.metadata.exif import EXIF_HEADER, exif_facts
from simapp.media.metadata.facts import Fact, opaque_facts
from simapp.media.metadata.photoshop import PHOTOSHOP_HEADER, resource_facts
from simapp.media.metadata.resolution import jfif_resolution_facts
from simapp.media.metadata.values import text_facts
from simapp.media.metadata.xmp import XMP_HEADER, xmp_facts
from simapp.media.readers.jpeg_layout import APP0, COMMENT, METADATA, Segment

JFIF_HEADER = b"JFIF\0"
ICC_HEADER = b"ICC_PROFILE\0"
MPF_HEADER = b"MPF\0"
EXTENDED_XMP_HEADER = b"http://ns.adobe.com/xmp/extension/\0"
DUCKY_HEADER = b"Ducky"
GAIN_MAP_FLAG = b"urn:iso:std:iso:ts:21496:-1"
EXIF_SIGNATURE = EXIF_HEADER[:-1]  # a few cameras get the last byte wrong
ROUTINE = (JFIF_HEADER, b"JFXX\0", b"AVI1", b"Adobe", b"AMPF", ICC_HEADER, MPF_HEADER, GAIN_MAP_FLAG)
READ_TOGETHER = (EXIF_SIGNATURE, XMP_HEADER, EXTENDED_XMP_HEADER, PHOTOSHOP_HEADER)
JUMBF = APP0 + 11
GUID_BYTES = 32
DUCKY_QUALITY = 1
DUCKY_NAMES = {2: names.CAPTION, 3: names.CREDIT}


def payloads(segments: list[Segment], header: bytes) -> list[bytes]:
    """What follows this header in each application segment that starts with it."""
    return [
        segment.body[len(header) :]
        for segment in segments
        if segment.marker in METADATA and segment.marker != COMMENT and segment.body.startswith(header)
    ]


def exif_blocks(segments: list[Segment]) -> list[bytes]:
    """Each EXIF block. A long one goes on in the next segment."""
    blocks: list[bytes] = []
    for payload in payloads(segments, EXIF_SIGNATURE):
        if blocks and not payload.startswith((b"II*\0", b"MM\0*"), 1):
            blocks[-1] += payload[1:]
        else:
            blocks.append(payload[1:])
    return blocks


def icc_profile(segments: list[Segment]) -> bytes | None:
    """The colour profile, whose parts each start with their number and the count of parts."""
    return b"".join(part[2:] for part in sorted(payloads(segments, ICC_HEADER))) or None


def segment_facts(segments: list[Segment]) -> Iterator[Fact]:
    """The facts in all segments, known or not."""
    for header in payloads(segments, JFIF_HEADER):
        yield from jfif_resolution_facts(header)
    for block in exif_blocks(segments):
        yield from exif_facts(block)
    for packet in payloads(segments, XMP_HEADER) + _extended_xmp(segments):
        yield from xmp_facts(packet)
    yield from resource_facts(b"".join(payloads(segments, PHOTOSHOP_HEADER)))
    for segment in segments:
        if segment.marker == COMMENT:
            yield from text_facts(names.CAPTION, segment.body)
        elif segment.marker in METADATA and segment.body.startswith(DUCKY_HEADER):
            yield from _ducky_facts(segment.body[len(DUCKY_HEADER) :])
        elif segment.marker in METADATA and not segment.body.startswith(ROUTINE + READ_TOGETHER):
            is_credentials = segment.marker == JUMBF and segment.body.startswith(b"JP")
            yield from opaque_facts(names.CONTENT_CREDENTIALS if is_credentials else names.OTHER, segment.body)


def _extended_xmp(segments: list[Segment]) -> list[bytes]:
    """Each part starts with its packet's id, the packet's length and its own offset, so they sort into order."""
    packets: dict[bytes, list[bytes]] = {}
    for part in sorted(payloads(segments, EXTENDED_XMP_HEADER)):
        packets.setdefault(part[:GUID_BYTES], []).append(part[GUID_BYTES + 8 :])
    return [b"".join(parts) for parts in packets.values()]


def _ducky_facts(fields: bytes) -> Iterator[Fact]:
    """Photoshop's Save for Web records its quality here, and may add a comment and a copyright."""
    while tag := int.from_bytes(fields[:2]):
        end = 4 + int.from_bytes(fields[2:4])
        if tag != DUCKY_QUALITY:  # a text follows its own length
            yield from text_facts(DUCKY_NAMES.get(tag, names.OTHER), fields[8:end].decode("utf-16-be", "replace"))
        fields = fields[end:]
