"""Choose a reader by a file's first bytes. Each is imported, with its codec, when a file first needs it."""

import re

from PIL import UnidentifiedImageError

from simapp.errors import Unreadable
from simapp.media.limits import configure_pillow
from simapp.media.readers.design import DesignSource, is_pdf, is_svg
from simapp.media.readers.source import ImageSource

TIFF_MARKS = (b"II*\0", b"MM\0*")
BIG_TIFF_MARKS = (b"II+\0", b"MM\0+")
JXL_MARKS = (b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n")
# Olympus, Panasonic, Fujifilm, Minolta, Sigma and early Canon.
RAW_MARKS = (b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILM", b"\0MRM", b"FOVb", b"II\x1a\0\0\0HEAPCCDR")
POSTSCRIPT_MARKS = (b"%!PS", b"\xc5\xd0\xd3\xc6")
# A JPEG may follow a little junk, such as a mail's or a server's header.
JPEG_START = re.compile(rb"\xff\xd8\xff[\xdb\xe0-\xef\xfe]")
MAX_JPEG_PREFIX = 1024
# PDF and PostScript, AVI, MP3 and ZIP, in which a JPEG is only a part.
OTHER_DOCUMENTS = (b"%", b"RIFF", b"ID3", b"PK")


def open_source(data: bytes) -> ImageSource:
    """Open a file with the reader for its format. Only the header is read."""
    configure_pillow()
    if data.startswith(b"\xff\xd8"):
        from simapp.media.readers.jpeg import JpegSource

        return JpegSource(data)
    if data.startswith(b"\x89PNG"):
        from simapp.media.readers.png import PngSource

        return PngSource(data)
    if _is_raw(data):
        from simapp.media.readers.raw import RawSource

        return RawSource(data)
    if data.startswith(b"ftyp", 4):
        from simapp.media.readers.heif import HeifSource

        return HeifSource(data)
    if data.startswith(JXL_MARKS):
        from simapp.media.readers.jxl import JxlSource

        return JxlSource(data)
    if data.startswith(b"8BPS"):
        from simapp.media.readers.psd import PsdSource

        return PsdSource(data)
    if re.match(rb"P[1-6f]\s", data):
        from simapp.media.readers.netpbm import NetpbmSource

        return NetpbmSource(data)
    if data.startswith(b"GIF8"):
        from simapp.media.readers.gif import GifSource

        return GifSource(data)
    if data.startswith(b"RIFF") and data.startswith(b"WEBP", 8):
        from simapp.media.readers.webp import WebpSource

        return WebpSource(data)
    if data.startswith(TIFF_MARKS + BIG_TIFF_MARKS):
        from simapp.media.readers.tiff import TiffSource

        return TiffSource(data)
    if data.startswith(b"BM"):
        from simapp.media.readers.bmp import BmpSource

        return BmpSource(data)
    if is_pdf(data) or is_svg(data):
        return DesignSource(data)
    if data.startswith(POSTSCRIPT_MARKS):
        raise Unreadable("not a picture in a supported format: it is PostScript, as old Illustrator files are")
    jpeg_start = JPEG_START.search(data, 0, MAX_JPEG_PREFIX)
    if jpeg_start and not data.startswith(OTHER_DOCUMENTS):
        from simapp.media.readers.jpeg import JpegSource

        return JpegSource(data, jpeg_start.start())
    raise UnidentifiedImageError


def _is_raw(data: bytes) -> bool:
    if data.startswith(TIFF_MARKS):
        from simapp.media.readers.raw_layout import holds_sensor_data

        return holds_sensor_data(data)
    return data.startswith(RAW_MARKS) or data.startswith(b"ftypcrx ", 4)
