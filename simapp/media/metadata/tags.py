"""The few fields that the decoder and the catalog use by value: orientation, camera and capture time."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from PIL import ExifTags, Image
from PIL.ExifTags import Base

from simapp.media import spaces

Tags = dict[int, Any]

UNCALIBRATED = 0xFFFF


def frame_count(image: Image.Image) -> int:
    """How many frames or pages a file has."""
    return getattr(image, "n_frames", 1)


def bit_depth(image: Image.Image) -> int:
    """The bits in a sample as the file stores it. Call this before `load`, which forgets that."""
    if image.mode.startswith(("I", "F")) or ";16B" in str(getattr(image, "tile", "")):
        return 16
    tiff_bits = getattr(image, "tag_v2", {}).get(Base.BitsPerSample, ())
    return max(8, image.info.get("bit_depth", 8), *tiff_bits)


def orientation(tags: Tags) -> int:
    """The EXIF orientation, from 1 to 8."""
    value = tags.get(Base.Orientation)
    return value if isinstance(value, int) and 1 <= value <= 8 else 1


def camera(tags: Tags) -> str | None:
    """The camera that the tags name."""
    return camera_name(tags.get(Base.Make), tags.get(Base.Model))


def camera_name(stated_make: object, stated_model: object) -> str | None:
    """The make and model, without saying the make twice."""
    make = _text(stated_make)
    model = _text(stated_model)
    brand = make.lower().partition(" ")[0]
    name = model if model.lower().startswith(brand) else f"{make} {model}".strip()
    return name or None


def named_space(tags: Tags) -> spaces.Space | None:
    """The colour space that the EXIF tags name. A camera that is set to Adobe RGB embeds no profile."""
    is_adobe_rgb = tags.get(ExifTags.IFD.Interop) == "R03"
    return spaces.Space(spaces.ADOBE_RGB, spaces.GAMMA_22) if is_adobe_rgb else None


def tags_of(image: Image.Image) -> Tags:
    """The tags of the main and the EXIF directory, as far as they can be read."""
    tags: Tags = {}
    with suppress(Exception):  # a broken EXIF block must not cost the picture
        exif = image.getexif()
        tags |= exif
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
        if tags.get(Base.ColorSpace) == UNCALIBRATED:
            tags[ExifTags.IFD.Interop] = exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex)
    return tags


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return "" if value is None else str(value).encode(errors="replace").decode().replace("\0", "").strip()


def taken(tags: Tags) -> str | None:
    """The capture time in ISO 8601, with its fraction of a second if the file has one."""
    try:
        moment = datetime.strptime(_text(tags.get(Base.DateTimeOriginal))[:19], "%Y:%m:%d %H:%M:%S")
    except ValueError:
        return None
    fraction = _text(tags.get(Base.SubsecTimeOriginal))
    return moment.isoformat() + (f".{fraction[:6].ljust(6, '0')}" if fraction.isdecimal() else "")
