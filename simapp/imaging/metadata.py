"""What a file records beside its pixels."""

import hashlib
import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from PIL import ExifTags, Image, IptcImagePlugin
from PIL.ExifTags import GPS, Base

from simapp.imaging import spaces
from simapp.imaging.colour import profile_name

Tags = dict[int, Any]

# Extras that are part of the picture, though no comparison of pixels sees them.
LAYERS, ANIMATION, HDR, FURTHER_PICTURES = "layers", "an animation", "a high dynamic range", "depth or HDR data"
WIDE_COLOURS = "a wide colour range"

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
UNCALIBRATED = 0xFFFF
SRGB_NAME = re.compile("srgb|^RGB_D65_SRG_", re.IGNORECASE)  # the second is how JPEG XL puts it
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


def orientation(tags: Tags) -> int:
    value = tags.get(Base.Orientation)
    return value if isinstance(value, int) and 1 <= value <= 8 else 1


def camera(tags: Tags) -> str | None:
    make, model = _text(tags.get(Base.Make)), _text(tags.get(Base.Model))
    return (model if model.lower().startswith(make.lower().partition(" ")[0]) else f"{make} {model}".strip()) or None


def named_space(tags: Tags) -> spaces.Space | None:
    """A camera that is set to Adobe RGB embeds no profile, and only says so in a tag."""
    is_adobe_rgb = tags.get(ExifTags.IFD.Interop) == "R03"
    return spaces.Space(spaces.ADOBE_RGB, spaces.GAMMA_22) if is_adobe_rgb else None


def tags_of(image: Image.Image) -> Tags:
    tags: Tags = {}
    with suppress(Exception):  # a broken EXIF block must not cost the picture
        exif = image.getexif()
        tags |= exif
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
        tags[Base.GPSInfo] = exif.get_ifd(ExifTags.IFD.GPSInfo)
        if tags.get(Base.ColorSpace) == UNCALIBRATED:
            tags[ExifTags.IFD.Interop] = exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex)
    return tags


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return "" if value is None else str(value).encode(errors="replace").decode().replace("\0", "").strip()


def taken(tags: Tags) -> str | None:
    try:
        moment = datetime.strptime(_text(tags.get(Base.DateTimeOriginal))[:19], "%Y:%m:%d %H:%M:%S")
    except ValueError:
        return None
    fraction = _text(tags.get(Base.SubsecTimeOriginal))
    return moment.isoformat() + (f".{fraction[:6].ljust(6, '0')}" if fraction.isdecimal() else "")


def extras(image: Image.Image, tags: Tags, unshown: set[str], space: spaces.Space | None) -> dict[str, str]:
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
    found[LAYERS] = [tags.get(PHOTOSHOP_LAYERS)]
    found |= {name: ["yes"] for name in unshown}
    if isinstance(profile := image.info.get("icc_profile"), bytes) and image.mode.startswith("RGB"):
        found[WIDE_COLOURS] = [] if SRGB_NAME.search(profile_name(profile)) else [profile_name(profile)]
    if space:
        found |= {WIDE_COLOURS: [space.is_wide * space.primaries], HDR: [space.is_hdr * space.transfer]}

    digests = {}
    for name, values in found.items():
        if texts := sorted({text for value in values if (text := _text(value)) not in ("", "0")}):
            # Only equality matters, and a digest keeps places and names out of the catalog.
            digests[name] = hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
    return digests


def _xmp_value(xmp: str, key: str) -> str:
    """A property's text, whether it is written as an attribute or as an element."""
    if match := re.search(rf"""\b{key}=(["'])(.*?)\1""", xmp):
        return match[2]
    inner = xmp.partition(f"<{key}")[2].partition(f"</{key}>")[0].partition(">")[2]
    return " ".join(re.sub(r"</?rdf:(Bag|Seq|Alt|li)\b[^<>]*>", " ", inner).split())
