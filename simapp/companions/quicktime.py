"""Read what the header of a QuickTime or MP4 video says about it, without reading its frames."""

import os
import struct
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO

from simapp.companions.reading import open_regular
from simapp.media.readers.boxes import box, boxes

# A header grows with the number of frames. That of a motion clip takes some ten kilobytes.
MAX_HEADER_BYTES = 1 << 20
MAX_TOP_BOXES = 64
EPOCH = datetime(1904, 1, 1, tzinfo=UTC)
MIN_YEAR = 1971  # an unset clock gives 1904 or 1970
IDENTIFIER_KEY = b"com.apple.quicktime.content.identifier"
CREATION_DATE_KEY = b"com.apple.quicktime.creationdate"
# Keys, and types of metadata tracks, that only the clips of Apple's and Google's live photos have.
MOTION_MARKS = (
    b"com.apple.quicktime.live-photo",
    b"com.apple.quicktime.still-image-time",
    b"application/motionphoto-image-meta",
    b"application/microvideo-",
)


@dataclass(frozen=True)
class VideoHeader:
    """The facts that can tie a video to a picture."""

    seconds: float
    identifier: str | None  # Apple's content identifier
    is_marked: bool  # as the clip of a live or motion photo
    created: datetime | None  # UTC by the standard, but many cameras write their local time
    created_locally: datetime | None  # Apple's own date, with its time zone


def read_header(path: Path) -> VideoHeader | None:
    """A video's header. None if the file is no such video, is damaged, or has too many frames to be a clip."""
    try:
        with open_regular(path) as file:
            movie = _movie_box(file)
        created, seconds = _timing(box(movie, b"mvhd"))
    except (OSError, OverflowError, ValueError, struct.error):
        return None
    # Apple puts its keys in the movie box, and FFmpeg in the user data.
    keys = _keys(box(box(movie, b"udta"), b"meta")) | _keys(box(movie, b"meta"))
    identifier = keys.get(IDENTIFIER_KEY) or None
    is_marked = identifier is not None or any(mark in movie for mark in MOTION_MARKS)
    return VideoHeader(seconds, identifier, is_marked, created, _zoned_date(keys.get(CREATION_DATE_KEY, "")))


def _movie_box(file: BinaryIO) -> bytes:
    """It may lie before or after the frames, which are skipped."""
    for _ in range(MAX_TOP_BOXES):
        length, kind = struct.unpack(">I4s", file.read(8))
        body_length = length - 8
        if length == 1:
            body_length = int.from_bytes(file.read(8)) - 16
        elif length == 0:  # the box runs to the end of the file
            body_length = os.fstat(file.fileno()).st_size - file.tell()
        if body_length < 0:
            break
        if kind == b"moov":
            return file.read(body_length) if body_length <= MAX_HEADER_BYTES else b""
        file.seek(body_length, os.SEEK_CUR)
    return b""


def _timing(movie_header: memoryview) -> tuple[datetime | None, float]:
    layout = ">4xQ8xIQ" if movie_header[:1] == b"\x01" else ">4xI4xII"
    since_epoch, ticks_per_second, ticks = struct.unpack_from(layout, movie_header)
    seconds = ticks / ticks_per_second if ticks_per_second else 0.0
    with suppress(OverflowError):
        created = EPOCH + timedelta(seconds=since_epoch)
        if created.year >= MIN_YEAR:
            return created, seconds
    return None, seconds


def _keys(meta: memoryview) -> dict[bytes, str]:
    if meta[:4] == bytes(4):  # MP4 has a version and flags here, and QuickTime has none
        meta = meta[4:]
    names = [bytes(name) for _, name in boxes(box(meta, b"keys")[8:])]
    values = {}
    for kind, item in boxes(box(meta, b"ilst")):
        position = int.from_bytes(kind) - 1
        if 0 <= position < len(names):
            values[names[position]] = bytes(box(item, b"data")[8:]).decode(errors="replace").strip("\0 ")
    return values


def _zoned_date(text: str) -> datetime | None:
    with suppress(ValueError):
        date = datetime.fromisoformat(text)
        if date.tzinfo:
            return date
    return None
