"""The facts in a PNG's text chunks, where programs also put whole blocks of EXIF, XMP and IPTC."""

import re
from collections.abc import Iterator

from simapp.media.metadata import meanings, names
from simapp.media.metadata.exif import exif_facts
from simapp.media.metadata.facts import Fact, opaque_facts
from simapp.media.metadata.iptc import iptc_facts
from simapp.media.metadata.photoshop import PHOTOSHOP_HEADER, resource_facts
from simapp.media.metadata.values import meaning_facts, text_facts
from simapp.media.metadata.xmp import XMP_HEADER, xmp_facts

XMP_KEYWORD = "xml:com.adobe.xmp"
RAW_PROFILE = "raw profile type "
MEANINGS = {
    "title": meanings.TITLE,
    "description": meanings.DESCRIPTION,
    "author": meanings.CREATOR,
    "artist": meanings.CREATOR,
    "copyright": meanings.RIGHTS,
    "comment": meanings.DESCRIPTION,
    "creation time": meanings.TAKEN,
}
ROUTINE = re.compile(r"software|signature|dpi|modify-date|create-date|(date|png|jpeg|tiff|icc|thumb|mime):.*")
# ImageMagick repeats the fields of the EXIF and XMP blocks as text.
REPEATED = re.compile(r"(exif|exifex|aux|xmp|xmpmm|xap|xapmm|stevt|stref|dc|photoshop|crs|unknown)(:.*)?")


def png_text_facts(texts: list[tuple[str, bytes]], has_exif_chunk: bool) -> Iterator[Fact]:
    """The facts in a file's text chunks, which are given as keyword and text."""
    has_block = has_exif_chunk or any(keyword.lower().startswith((RAW_PROFILE, XMP_KEYWORD)) for keyword, _ in texts)
    for keyword, text in texts:
        key = keyword.lower()
        if key == XMP_KEYWORD:
            yield from xmp_facts(text)
        elif key.startswith(RAW_PROFILE):
            yield from _profile_facts(key.removeprefix(RAW_PROFILE), text)
        elif key in MEANINGS:
            yield from meaning_facts(MEANINGS[key], text)
        elif not ROUTINE.fullmatch(key) and not (has_block and REPEATED.fullmatch(key)):
            yield from text_facts(names.TEXT_NOTES, text, key)


def embedded_blocks(texts: list[tuple[str, bytes]]) -> dict[str, bytes | None]:
    """The EXIF block and the XMP packet among a file's texts, as `exif` and `xmp`."""
    blocks: dict[str, bytes | None] = {}
    for keyword, text in texts:
        if keyword.lower() == XMP_KEYWORD:
            blocks["xmp"] = text
        elif keyword.lower() == RAW_PROFILE + "exif":
            blocks["exif"] = _profile_bytes(text)
    return blocks


def _profile_bytes(text: bytes) -> bytes | None:
    """A raw profile is its name, its length and its bytes in hexadecimal, on separate lines."""
    try:
        return bytes.fromhex(text.split(b"\n", 3)[3].decode())
    except (IndexError, ValueError):
        return None


def _profile_facts(kind: str, text: bytes) -> Iterator[Fact]:
    block = _profile_bytes(text)
    if block is None:
        yield from opaque_facts(names.UNREADABLE, text)
    elif kind == "xmp" or block.startswith(XMP_HEADER):
        yield from xmp_facts(block.removeprefix(XMP_HEADER))
    elif kind in ("exif", "app1"):
        yield from exif_facts(block)
    elif kind in ("iptc", "8bim"):
        block = block.removeprefix(PHOTOSHOP_HEADER)
        yield from resource_facts(block) if block.startswith(b"8BIM") else iptc_facts(block)
    elif kind not in ("icc", "icm", "mpf"):
        yield from opaque_facts(names.OTHER, block)
