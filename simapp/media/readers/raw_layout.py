"""What the structure of a camera RAW file tells without LibRaw. Most are built like a TIFF."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import suppress

from PIL.ExifTags import Base
from PIL.TiffImagePlugin import ImageFileDirectory_v2 as Directory

from simapp.media.metadata.tags import Tags, tags_of
from simapp.media.readers.boxes import box
from simapp.media.readers.source import metadata_carrier

MAX_DIRECTORIES = 16
SENSOR_LAYOUTS = (32803, 34892)  # a colour filter array, or linear values
# Of Sony, Epson, Samsung, Nikon, Kodak and Pentax.
MAKERS_COMPRESSIONS = (32767, 32769, 32770, 32772, 34713, 65000, 65535)
# Canon's and Phase One's, where a plain TIFF may have its first pixels.
MAKERS_MARK = re.compile(rb"II\*\0\x10\0\0\0CR\x02|.{8}(IIII.waR|MMMMRaw)", re.DOTALL)
THUMBNAIL = 1
TAGS_BYTES = 1 << 20


def holds_sensor_data(tiff: bytes) -> bool:
    """Whether a file that is built like a TIFF is a RAW file.

    A camera's name is no sign: a TIFF that was exported from a RAW file has it too.
    """
    return bool(MAKERS_MARK.match(tiff)) or any(map(_describes_sensor, _directories(tiff)))


def largest_size(data: bytes) -> tuple[int, int]:
    """The size of the largest picture that the file's directories claim, or zeros if they claim none."""
    sizes = (
        _numbers(directory, Base.ImageWidth) + _numbers(directory, Base.ImageLength) for directory in _directories(data)
    )
    return max(((size[0], size[1]) for size in sizes if len(size) == 2), key=math.prod, default=(0, 0))


def sensor_depth(data: bytes) -> int:
    """The bits in a sample of the sensor. Where the file does not tell, it is the depth that LibRaw unpacks to."""
    bits = (max(_numbers(directory, Base.BitsPerSample), default=0) for directory in _directories(data))
    return max((depth for depth in bits if depth > 8), default=16)


def seems_cut_short(data: bytes) -> bool:
    """Whether the header places pixels beyond the end of the file."""
    if data.startswith(b"FUJIFILM"):
        return int.from_bytes(data[100:104]) + int.from_bytes(data[104:108]) > len(data)
    if data.startswith(b"ftyp", 4):
        start = data.find(b"mdat") - 4
        length = int.from_bytes(data[start : start + 4])
        return start + (int.from_bytes(data[start + 8 : start + 16]) if length == 1 else length) > len(data)
    return any(
        start + length > len(data)
        for directory in _directories(data)
        for starts, lengths in ((Base.StripOffsets, Base.StripByteCounts), (Base.TileOffsets, Base.TileByteCounts))
        for start, length in zip(_numbers(directory, starts), _numbers(directory, lengths), strict=False)
    )


def camera_tags(data: bytes) -> Tags:
    """The tags that name the camera and the capture time."""
    return {tag: value for block in exif_blocks(data) for tag, value in tags_of(metadata_carrier(exif=block)).items()}


def exif_blocks(data: bytes) -> list[bytes]:
    """The parts of the file that can be read as EXIF."""
    parts = [data]
    if data.startswith(b"ftyp", 4):  # a CR3 keeps the main tags and those of the shot as two small TIFFs
        movie = bytes(box(data, b"moov"))
        parts = [movie.partition(b"CMT1")[2], movie.partition(b"CMT2")[2]]
    blocks = []
    for part in parts:
        header = _plain_header(part)
        if part.startswith((b"II", b"MM")):
            blocks.append(part if part.startswith(header) else header + part[len(header) : TAGS_BYTES])
    return blocks


def _plain_header(data: bytes) -> bytes:
    """Olympus and Panasonic change TIFF's magic number, and little else."""
    return {b"II": b"II*\0", b"MM": b"MM\0*"}.get(data[:2], b"none") + data[4:8]


def _describes_sensor(directory: Directory) -> bool:
    is_cameras_thumbnail = directory.get(Base.NewSubfileType) == THUMBNAIL and Base.Make in directory
    return (
        directory.get(Base.PhotometricInterpretation) in SENSOR_LAYOUTS
        or directory.get(Base.Compression) in MAKERS_COMPRESSIONS
        or (is_cameras_thumbnail and Base.SubIFDs in directory)
    )


def _directories(data: bytes) -> Iterator[Directory]:
    with suppress(Exception):  # a broken one ends the search
        header = _plain_header(data)
        file = io.BytesIO(data)
        waiting = [Directory(header).next]
        for _ in range(MAX_DIRECTORIES):
            waiting = [start for start in waiting if start]
            if not waiting:
                return
            file.seek(waiting.pop() or 0)
            directory = Directory(header)
            directory.load(file)
            yield directory
            waiting += [directory.next, *_numbers(directory, Base.SubIFDs)]


def _numbers(directory: Directory, tag: int) -> list[int]:
    value = directory.get(tag, ())
    parts = value if isinstance(value, tuple) else [value]
    return [part for part in parts if isinstance(part, int)]
