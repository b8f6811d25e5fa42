"""Minimal videos, and live photos made of a picture and its clip. The videos have headers and no playable frames."""

import struct
from datetime import UTC, datetime, timedelta

from photos import photo, save, write
from PIL import ExifTags, Image
from PIL.ExifTags import Base

IDENTIFIER = "0F5B1C2A-7D44-4E0B-9A63-5C1E8D2B7F10"
TAKEN = datetime(2021, 6, 5, 14, 30, 10)


def box(kind, *parts):
    body = b"".join(parts)
    return struct.pack(">I4s", len(body) + 8, kind) + body


def video_bytes(seconds=3.0, created=None, identifier=None, keys=None, frames=b"frames" * 50):
    """A QuickTime file. `created` is written as UTC, and `keys` are Apple's, without `com.apple.quicktime.`."""
    keys = dict(keys or {})
    if identifier:
        keys["content.identifier"] = identifier
    stamp = int((created.replace(tzinfo=UTC) - datetime(1904, 1, 1, tzinfo=UTC)).total_seconds()) if created else 0
    header = box(b"mvhd", struct.pack(">4xIIII80x", stamp, stamp, 600, round(seconds * 600)))
    names = [box(b"mdta", f"com.apple.quicktime.{name}".encode()) for name in keys]
    values = [
        box(number.to_bytes(4), box(b"data", struct.pack(">II", 1, 0), value.encode()))
        for number, value in enumerate(keys.values(), 1)
    ]
    meta = box(
        b"meta",
        box(b"hdlr", bytes(8), b"mdta", bytes(14)),
        box(b"keys", struct.pack(">4xI", len(keys)), *names),
        box(b"ilst", *values),
    )
    return box(b"ftyp", b"qt  ", bytes(4), b"qt  ") + box(b"mdat", frames) + box(b"moov", header, meta)


def capture_exif(identifier=None, taken=None, offset=None):
    """EXIF for `save(..., exif=...)`, with Apple's content identifier, a capture time and an offset like "+02:00"."""
    exif = Image.Exif()
    tags = exif.get_ifd(ExifTags.IFD.Exif)
    if identifier:
        text = identifier.encode() + b"\0"
        tags[Base.MakerNote] = b"Apple iOS\0\0\x01MM" + struct.pack(">HHHIII", 1, 0x11, 2, len(text), 32, 0) + text
    if taken:
        tags[Base.DateTimeOriginal] = taken.strftime("%Y:%m:%d %H:%M:%S")
    if offset:
        tags[Base.OffsetTimeOriginal] = offset
    return exif.tobytes()


def live_photo(path, image=None, clip_name=None, identifier=IDENTIFIER):
    """Write a picture and the clip that shares its identifier. Returns both paths."""
    picture = save(image or photo(), path, exif=capture_exif(identifier, TAKEN))
    clip = path.with_name(clip_name or f"{path.stem}.MOV")
    return picture, write(clip, video_bytes(created=TAKEN, identifier=identifier))


def motion_clip(path):
    """Write a clip that is marked as a live photo's. It belongs to any picture of its stem."""
    return write(path, video_bytes(keys={"live-photo.auto": "1"}))


def unrelated_video(path):
    """Write an ordinary video of a minute and a half, which is no picture's clip."""
    return write(path, video_bytes(seconds=90, created=TAKEN + timedelta(days=40)))
