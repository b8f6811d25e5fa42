"""The facts in an EXIF block or a TIFF file, which share one structure."""

import re
from collections.abc import Iterator
from numbers import Real
from typing import Any

from PIL.ExifTags import GPS, IFD, TAGS, Base

from simapp.media.metadata import exif_fields, meanings, names, values
from simapp.media.metadata.facts import Fact, keeps_unreadable, opaque_facts
from simapp.media.metadata.ifd import Directory, TiffStructure, offsets
from simapp.media.metadata.iptc import iptc_facts
from simapp.media.metadata.maker_note import without_offsets
from simapp.media.metadata.photoshop import resource_facts
from simapp.media.metadata.resolution import tiff_resolution_facts
from simapp.media.metadata.xmp import xmp_facts

EXIF_HEADER = b"Exif\0\0"
CHARSET_BYTES = 8
# ImageMagick and GIMP name a TIFF and its page after a file or a default layer.
NAME_TAGS = (Base.DocumentName, Base.PageName)
DEFAULT_NAME = re.compile(r".*\.(tiff?|jpe?g|png|webp|heic|xcf)|background|layer( #?\d+)?", re.IGNORECASE)
# tifffile describes a picture by the shape of its array.
ARRAY_SHAPE = re.compile(r'\{"shape": \[[\d, ]+\]\}')


@keeps_unreadable
def exif_facts(block: bytes) -> Iterator[Fact]:
    """The facts in the first directory and its EXIF and GPS directories. The next one is a thumbnail or a page."""
    while block.startswith(EXIF_HEADER):
        block = block[len(EXIF_HEADER) :]
    if not block:
        return
    structure = TiffStructure(block)
    main = structure.directory(structure.first)
    yield from _directory_facts(main, names.OTHER)
    yield from tiff_resolution_facts(_number(main, Base.XResolution), _number(main, Base.ResolutionUnit))
    if not exif_fields.EDITORS.search(values.clean_text(main.raw(Base.Software))):
        yield from values.meaning_facts(meanings.MODIFIED, main.raw(Base.DateTime))
    directories = [main]
    for offset in filter(None, offsets(main.tags, IFD.Exif)):
        directories.append(structure.directory(offset))
        yield from _directory_facts(directories[-1], names.CAMERA_DATA)
    for offset in filter(None, offsets(main.tags, IFD.GPSInfo)):
        directories.append(structure.directory(offset))
        yield from _gps_facts(directories[-1])
    if not all(directory.is_whole for directory in directories):
        raise ValueError("some of its tags cannot be read")


def _directory_facts(directory: Directory, default_name: str) -> Iterator[Fact]:
    for tag in directory.tags:
        if tag in exif_fields.ROUTINE_TAGS:
            continue
        if tag in exif_fields.TEXT_TAGS:
            yield from _text_tag_facts(tag, directory.raw(tag))
        elif tag == Base.ImageUniqueID:
            yield from values.unique_id_facts(directory.raw(tag))
        elif tag == Base.XMLPacket:
            yield from xmp_facts(directory.raw(tag))
        elif tag == Base.IPTCNAA:
            yield from iptc_facts(directory.raw(tag))
        elif tag == Base.ImageResources:
            yield from resource_facts(directory.raw(tag))
        elif tag == Base.MakerNote:
            yield from opaque_facts(names.CAMERA_DATA, without_offsets(directory.raw(tag)))
        elif tag == exif_fields.PHOTOSHOP_LAYERS:
            yield Fact(names.LAYERS, directory.raw(tag))
        elif tag in exif_fields.GEOTIFF_TAGS:  # these are never rounded
            yield Fact(names.MAP_COORDINATES, repr(directory.tags[tag]), str(tag))
        elif tag == Base.Rating:
            yield from values.star_facts(_number(directory, tag))
        elif tag == exif_fields.RATING_PERCENT:
            yield from values.percent_rating_facts(_number(directory, tag))
        elif not (tag in NAME_TAGS and DEFAULT_NAME.fullmatch(values.clean_text(directory.raw(tag)))):
            is_camera = tag in (Base.Make, Base.Model, Base.PrintImageMatching) or _is_exposure_tag(tag)
            yield from _value_facts(names.CAMERA_DATA if is_camera else default_name, str(tag), directory, tag)


def _is_exposure_tag(tag: int) -> bool:
    """A TIFF or RAW file may keep these in its first directory."""
    return Base.ExposureTime <= tag <= Base.CompositeImageExposureTimes and tag in TAGS


def _gps_facts(directory: Directory) -> Iterator[Fact]:
    for tag in directory.tags:
        if tag in exif_fields.COORDINATE_TAGS:
            hemisphere = values.clean_text(directory.raw(exif_fields.COORDINATE_TAGS[GPS(tag)]))[:1]
            yield from values.coordinate_facts(GPS(tag).name, _numbers(directory.tags[tag]), hemisphere)
        elif tag == GPS.GPSAltitude:
            yield from values.altitude_facts(_number(directory, tag), sum(directory.raw(GPS.GPSAltitudeRef)))
        elif tag not in exif_fields.ROUTINE_GPS_TAGS:
            # A camera without a fix still writes its clock and compass here.
            name = names.LOCATION if tag == GPS.GPSAreaInformation else names.CAMERA_DATA
            yield from _value_facts(name, f"GPS {tag}", directory, tag)


def _value_facts(name: str, field: str, directory: Directory, tag: int) -> Iterator[Fact]:
    value = directory.tags[tag]
    numbers = _numbers(value)
    if not numbers:
        yield from values.text_facts(name, directory.raw(tag), field)
    elif name == names.OTHER:  # nothing says that zero is a default here, or that the last digits do not count
        yield Fact(name, " ".join(map(repr, numbers)), field)
    else:
        yield from values.number_facts(name, numbers, field)


def _number(directory: Directory, tag: int) -> float:
    return sum(_numbers(directory.tags.get(tag)))


def _numbers(value: Any) -> list[float]:
    parts = value if isinstance(value, tuple) else (value,)
    return [float(part) for part in parts if isinstance(part, Real)]


def _text_tag_facts(tag: int, raw: bytes) -> Iterator[Fact]:
    if tag in exif_fields.UTF16_TAGS:
        text = values.clean_text(_from_utf16(raw, "utf-16-le"))
    else:
        text = values.clean_text(_user_comment(raw) if tag == Base.UserComment else raw)
    if ARRAY_SHAPE.fullmatch(text):
        return
    for part in text.split(";") if tag in exif_fields.LIST_TAGS else [text]:
        yield from values.meaning_facts(exif_fields.TEXT_TAGS[tag], part)


def _user_comment(raw: bytes) -> str | bytes:
    charset, body = raw[:CHARSET_BYTES].rstrip(b"\0 "), raw[CHARSET_BYTES:]
    if charset == b"UNICODE":  # writers disagree on the byte order
        is_big_endian = body.startswith(b"\xfe\xff") or body[::2].count(0) > body[1::2].count(0)
        return _from_utf16(body, "utf-16-be" if is_big_endian else "utf-16-le")
    return body if charset in (b"ASCII", b"JIS", b"") else raw


def _from_utf16(raw: bytes, encoding: str) -> str:
    return (raw + bytes(len(raw) % 2)).decode(encoding, "backslashreplace").removeprefix("\ufeff")
