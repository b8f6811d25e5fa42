"""Photoshop's image resources, which it writes into JPEG and TIFF files as well as its own."""

import struct
from collections.abc import Iterator

from simapp.media.metadata import names
from simapp.media.metadata.facts import Bytes, Fact, keeps_unreadable, opaque_facts
from simapp.media.metadata.iptc import iptc_facts
from simapp.media.metadata.resolution import resolution_facts
from simapp.media.metadata.values import text_facts
from simapp.media.metadata.xmp import xmp_facts

PHOTOSHOP_HEADER = b"Photoshop 3.0\0"
SIGNATURES = (b"8BIM", b"PHUT", b"AgHg", b"DCSR", b"MeSa")
MIN_RESOURCE_BYTES = 12

RESOLUTION = 1005
IPTC = 1028
GUIDES = 1032
ICC_PROFILE = 1039
VERSION_INFO = 1057
EXIF = 1058
XMP = 1060
RESOLUTION_BYTES = 16
EMPTY_GUIDES_BYTES = 16
PATHS = {1025, *range(2000, 3000)}
CREDITS = {1034, 1035}  # the copyright flag and its address
ROUTINE = {
    *(1000, 1001, 1002, 1010, 1011, 1062, 1071, 1082, 1083, 1084, 1085, 1086, 10000),  # printing
    *range(1012, 1020),  # halftones and transfer functions
    *(1024, 1026, 1037, 1044, 1049, 1069, 1072),  # the state of the layers panel
    *(1006, 1007, 1045, 1053, 1077),  # how channels are named and displayed
    *(1030, 1033, 1036, 1040, 1041, 1046, 1047, 1064, ICC_PROFILE),  # quality, thumbnails and colour
    *(1050, 1054, 1061, 1092, 1097, VERSION_INFO),  # the default slice, digests and versions
    EXIF,  # only a Photoshop file has it here, and its reader takes it
    *range(4000, 5000),  # the state of plug-ins and of Save for Web
    *range(7000, 7007),
}


def resources(block: Bytes) -> Iterator[tuple[int, Bytes]]:
    """The number and the body of each resource. Raises ValueError at one that is broken."""
    start = 0
    while start + MIN_RESOURCE_BYTES <= len(block):
        signature, number, name_length = struct.unpack_from(">4sHB", block, start)
        if signature == bytes(4) and not any(block[start:]):
            return
        body = start + 6 + (name_length + 2) // 2 * 2 + 4  # names and bodies are padded to an even length
        length = int.from_bytes(block[body - 4 : body])
        if signature not in SIGNATURES or body + length > len(block):
            raise ValueError("its Photoshop resources are broken")
        yield number, block[body : body + length]
        start = body + length + length % 2


@keeps_unreadable
def resource_facts(block: bytes) -> Iterator[Fact]:
    """The facts in a block of resources, with those of the IPTC and XMP inside it."""
    for number, body in resources(block):
        if number == IPTC:
            yield from iptc_facts(body)
        elif number == XMP:
            yield from xmp_facts(body)
        elif number == RESOLUTION:
            if len(body) == RESOLUTION_BYTES:  # it starts with pixels per inch, with 16 bits of fraction
                yield from resolution_facts(int.from_bytes(body[:4]) / 0x10000)
        elif number in PATHS:
            yield from opaque_facts(names.CLIPPING_PATH, body)
        elif number in CREDITS:
            yield from text_facts(names.CREDIT, bytes(body))
        elif number not in ROUTINE and not (number == GUIDES and len(body) <= EMPTY_GUIDES_BYTES):
            yield from opaque_facts(names.OTHER, body, f"Photoshop {number}")
