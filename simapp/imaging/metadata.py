"""What a file records beside its pixels."""

import hashlib
import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from PIL import ExifTags, Image, IptcImagePlugin
from PIL.ExifTags import GPS, Base

from simapp.imaging.colour import profile_name
from simapp.records import Details

FORMAT_NAMES = {"MPO": "JPEG", "HEIF": "HEIC", "WEBP": "WebP"}

# Where each extra may be written: EXIF tags, XMP properties and IPTC fields.
EXTRAS: dict[str, tuple[list[int], list[str], list[tuple[int, int]]]] = {
    "keywords": ([Base.XPKeywords], ["dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList"], [(2, 25)]),
    "a rating": ([Base.Rating], ["xmp:Rating", "xmp:Label"], []),
    "a caption": (
        [Base.ImageDescription, Base.XPTitle, Base.XPComment],
        ["dc:description", "dc:title"],
        [(2, 120), (2, 5)],
    ),
    "a credit": ([Base.Artist, Base.Copyright], ["dc:creator", "dc:rights"], [(2, 80), (2, 116)]),
    "face tags": ([], ["mwg-rs:RegionList", "MPRI:Regions"], []),
    "a location": ([], ["exif:GPSLatitude", "exif:GPSLongitude"], []),
    "a motion clip": ([], ["GCamera:MotionPhoto", "GCamera:MicroVideo", "Camera:MotionPhoto"], []),
}
PHOTOSHOP_LAYERS = 37724
# PNG text that programs write by themselves.
ROUTINE_TEXT = re.compile(r"date:|exif:|Raw profile|XML:|Software|Creation Time")


def frame_count(image: Image.Image) -> int:
    # The further pictures of an MPO are previews, gain maps or a second eye: an extra, not an animation.
    return 1 if image.format == "MPO" else getattr(image, "n_frames", 1)


def bit_depth(image: Image.Image) -> int:
    """Call before `load`, which forgets how the pixels were stored."""
    if image.mode.startswith(("I", "F")) or ";16B" in str(getattr(image, "tile", "")):
        return 16
    tiff_bits = getattr(image, "tag_v2", {}).get(Base.BitsPerSample, ())
    return max(8, image.info.get("bit_depth", 8), *tiff_bits)


def orientation(image: Image.Image) -> int:
    value = _tags(image).get(Base.Orientation)
    return value if isinstance(value, int) and 1 <= value <= 8 else 1


def describe(image: Image.Image, width: int, height: int, size: int) -> Details:
    tags = _tags(image)
    make, model = _text(tags.get(Base.Make)), _text(tags.get(Base.Model))
    camera = model if model.lower().startswith(make.lower().partition(" ")[0]) else f"{make} {model}".strip()
    name = FORMAT_NAMES.get(image.format or "", image.format or "")
    return Details(width, height, name, size, taken=_taken(tags), camera=camera or None, extras=_extras(image, tags))


def _tags(image: Image.Image) -> dict[int, Any]:
    tags: dict[int, Any] = {}
    with suppress(Exception):  # a broken EXIF block must not cost the picture
        exif = image.getexif()
        tags |= exif
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
        tags[Base.GPSInfo] = exif.get_ifd(ExifTags.IFD.GPSInfo)
    return tags


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return "" if value is None else str(value).encode(errors="replace").decode().replace("\0", "").strip()


def _taken(tags: dict[int, Any]) -> str | None:
    try:
        moment = datetime.strptime(_text(tags.get(Base.DateTimeOriginal))[:19], "%Y:%m:%d %H:%M:%S")
    except ValueError:
        return None
    fraction = _text(tags.get(Base.SubsecTimeOriginal))
    return moment.isoformat() + (f".{fraction[:6].ljust(6, '0')}" if fraction.isdecimal() else "")


def _extras(image: Image.Image, tags: dict[int, Any]) -> dict[str, str]:
    xmp = _text(image.info.get("xmp") or tags.get(Base.XMLPacket))
    iptc: dict[tuple[int, int], Any] = {}
    with suppress(Exception):
        iptc = IptcImagePlugin.getiptcinfo(image) or {}  # type: ignore[arg-type]

    found: dict[str, list[object]] = {
        name: [*map(tags.get, exif_tags), *(_xmp_value(xmp, key) for key in xmp_keys), *map(iptc.get, iptc_keys)]
        for name, (exif_tags, xmp_keys, iptc_keys) in EXTRAS.items()
    }
    if isinstance(gps := tags.get(Base.GPSInfo), dict):
        found["a location"] += [gps.get(GPS.GPSLatitude), gps.get(GPS.GPSLongitude)]
    found["a caption"].append(re.sub("^(ASCII|UNICODE)", "", _text(tags.get(Base.UserComment))))
    found["text notes"] = [text for key, text in getattr(image, "text", {}).items() if not ROUTINE_TEXT.match(key)]
    found["layers"] = [tags.get(PHOTOSHOP_LAYERS)]
    if image.format == "MPO" or image.info.get("depth_images") or image.info.get("aux"):
        found["depth or HDR data"] = ["yes"]
    if isinstance(profile := image.info.get("icc_profile"), bytes) and image.mode.startswith("RGB"):
        found["a wide colour range"] = [] if "srgb" in profile_name(profile).lower() else [profile_name(profile)]

    extras = {}
    for name, values in found.items():
        if texts := sorted({text for value in values if (text := _text(value)) not in ("", "0")}):
            # Only equality matters, and a digest keeps places and names out of the catalog.
            extras[name] = hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
    return extras


def _xmp_value(xmp: str, key: str) -> str:
    """A property's text, whether it is written as an attribute or as an element."""
    if match := re.search(rf"""\b{key}=(["'])(.*?)\1""", xmp):
        return match[2]
    inner = xmp.partition(f"<{key}")[2].partition(f"</{key}>")[0].partition(">")[2]
    return " ".join(re.sub(r"</?rdf:(Bag|Seq|Alt|li)\b[^<>]*>", " ", inner).split())
