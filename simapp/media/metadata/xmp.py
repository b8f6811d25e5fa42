"""The facts in an XMP packet."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress

from PIL.ExifTags import GPS, Base

from simapp.media.metadata import exif_fields, names, values, xmp_fields
from simapp.media.metadata.facts import PADDING, Fact, keeps_unreadable
from simapp.media.metadata.resolution import tiff_resolution_facts
from simapp.media.metadata.xmp_tree import Value, read_properties

XMP_HEADER = b"http://ns.adobe.com/xap/1.0/\0"
# Under these names, a zero or False is a setting that was left alone.
HAVE_DEFAULTS = (names.RATING, names.CREDIT, names.DEVELOP_SETTINGS)
DEFAULTS = ("0", "0.0", "0.00", "+0.00", "False")
# No program stamped a date in XMP before this year.
MIN_STAMP_YEAR = "2001"
TEXT_TWINS = (Base.BodySerialNumber, Base.LensSerialNumber, Base.Model, Base.SubsecTimeOriginal)


@keeps_unreadable
def xmp_facts(packet: bytes) -> Iterator[Fact]:
    """The facts in a packet, each the same as that of its twin in EXIF or IPTC."""
    packet = packet.strip(PADDING)
    if not packet:
        return
    properties = read_properties(packet)
    yield from _paired_facts(dict(properties))
    for _, fact in _keyed_facts(properties):
        yield fact


def facts_by_property(packet: bytes) -> dict[str, list[Fact]]:
    """The facts of each property of a sound packet. A property that states none is left out."""
    found: dict[str, list[Fact]] = {}
    for key, fact in _keyed_facts(read_properties(packet.strip(PADDING)) if packet else []):
        found.setdefault(key, []).append(fact)
    return found


def _keyed_facts(properties: list[tuple[str, Value]]) -> Iterator[tuple[str, Fact]]:
    is_stamped = _has_stamped_creation_date(dict(properties))
    for key, value in properties:
        if not _is_routine(key) and not (key == "xmp:CreateDate" and is_stamped):
            for fact in _property_facts(key, value):
                yield key, fact


def _paired_facts(properties: dict[str, Value]) -> Iterator[Fact]:
    """The facts whose unit or sign is in a second property."""

    def number(key: str) -> float:
        return sum(_numbers(properties.get(key, "")))

    yield from tiff_resolution_facts(number("tiff:XResolution"), number("tiff:ResolutionUnit"))
    yield from values.altitude_facts(number("exif:GPSAltitude"), number("exif:GPSAltitudeRef"))


def _is_routine(key: str) -> bool:
    return key in xmp_fields.ROUTINE or key.rpartition(":")[0] in xmp_fields.ROUTINE


def _has_stamped_creation_date(properties: dict[str, Value]) -> bool:
    """Adobe's editors give every document an id and a creation date, which is the file's if the photo has none."""
    if str(properties.get("xmp:CreateDate", "")) < MIN_STAMP_YEAR:
        return False
    is_time_of_save = properties.get("xmp:CreateDate") == properties.get("xmp:MetadataDate")
    return is_time_of_save or "xmpMM:InstanceID" in properties or "xmpMM:DocumentID" in properties


def _property_facts(key: str, value: Value) -> Iterator[Fact]:
    prefix, _, local = key.rpartition(":")
    if prefix in xmp_fields.EXIF_PREFIXES and local in GPS.__members__:
        yield from _gps_facts(GPS[local], value)
    elif prefix in xmp_fields.EXIF_PREFIXES and local.lower() in xmp_fields.EXIF_TWINS:
        yield from _exif_facts(xmp_fields.EXIF_TWINS[local.lower()], value)
    elif key == "xmp:Rating" and (numbers := _numbers(value)):
        yield from values.star_facts(numbers[0])
    elif key == "MicrosoftPhoto:Rating" and (numbers := _numbers(value)):
        yield from values.percent_rating_facts(numbers[0])
    elif key in xmp_fields.MEANINGS:
        for _, text in _leaves(key, value):
            yield from values.meaning_facts(xmp_fields.MEANINGS[key], text)
    else:
        name = xmp_fields.FIELD_NAMES.get(key) or xmp_fields.FIELD_NAMES.get(prefix, names.OTHER)
        if name == names.DEVELOP_SETTINGS and isinstance(value, list) and value:
            value = json.dumps(value, sort_keys=True)  # a curve or a history, whose order counts
        for path, text in _leaves(xmp_fields.IPTC_TWINS.get(key, key), value):
            if not (name in HAVE_DEFAULTS and text in DEFAULTS):
                yield from values.text_facts(name, text, path)


def _leaves(path: str, value: Value) -> Iterator[tuple[str, str]]:
    """Each text in a value, with its path. An item of a list stays whole, such as a face with its name and place."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, list):
        for item in value:
            yield path, item if isinstance(item, str) else json.dumps(item, sort_keys=True)
    else:
        for key, field in value.items():
            if not _is_routine(key):
                yield from _leaves(f"{path}/{key}", field)


def _exif_facts(tag: int, value: Value) -> Iterator[Fact]:
    if tag in exif_fields.ROUTINE_TAGS:
        return
    if tag in exif_fields.TEXT_TAGS:
        for _, text in _leaves("", value):
            yield from values.meaning_facts(exif_fields.TEXT_TAGS[tag], text)
    elif tag == Base.ImageUniqueID:
        yield from values.unique_id_facts(str(value))
    elif tag == Base.Flash and isinstance(value, dict):
        fields = {key: {"True": "1", "False": "0"}.get(str(text), text) for key, text in value.items()}
        bits = sum(sum(_numbers(fields.get(key, ""))) * 2**place for key, place in xmp_fields.FLASH_BITS.items())
        yield from values.number_facts(names.CAMERA_DATA, [bits], str(tag))
    elif tag not in TEXT_TWINS and (numbers := _numbers(value)):
        yield from values.number_facts(names.CAMERA_DATA, numbers, str(tag))
    else:
        for path, text in _leaves(str(tag), value):
            yield from values.text_facts(names.CAMERA_DATA, text, path)


def _gps_facts(tag: GPS, value: Value) -> Iterator[Fact]:
    if tag in exif_fields.ROUTINE_GPS_TAGS or (tag == GPS.GPSAltitude and _numbers(value)):
        return
    name = names.LOCATION if tag in (GPS.GPSLatitude, GPS.GPSLongitude, GPS.GPSAltitude) else names.CAMERA_DATA
    field = f"GPS {tag.value}"
    for _, text in _leaves("", value):
        parts = _numbers(text.rstrip("NSEW").replace(",", " "))  # a coordinate is written as "48,8.25N"
        if parts and tag in exif_fields.COORDINATE_TAGS:
            yield from values.coordinate_facts(tag.name, parts, text[-1])
        elif tag == GPS.GPSTimeStamp and (moment := values.DATE.match(text)):  # EXIF has a tag for each half
            yield from values.text_facts(name, ":".join(moment.groups()[:3]), f"GPS {GPS.GPSDateStamp.value}")
            yield from values.number_facts(name, map(float, moment.groups("0")[3:]), field)
        elif parts:
            yield from values.number_facts(name, parts, field)
        else:
            yield from values.text_facts(name, text, field)


def _numbers(value: Value) -> list[float]:
    """The decimals or fractions that a value lists, or none if it holds anything else."""
    with suppress(ValueError):
        fractions = [word.partition("/") for _, text in _leaves("", value) for word in text.split()]
        return [float(top) / (float(bottom or 1) or math.nan) for top, _, bottom in fractions]
    return []
