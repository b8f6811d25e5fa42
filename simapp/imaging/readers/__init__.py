"""Choose a reader by a file's first bytes. Each is imported, with its codec, when a file first needs it."""

from simapp.imaging.readers.source import PillowSource, Source, open_with_pillow

TIFF_MARKS = (b"II*\0", b"MM\0*")
JXL_MARKS = (b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n")
# Olympus, Panasonic, Fujifilm, Minolta, Sigma and early Canon.
RAW_MARKS = (b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILM", b"\0MRM", b"FOVb", b"II\x1a\0\0\0HEAPCCDR")


def open_source(data: bytes, frame: int = 0) -> Source:
    """Read the header only."""
    if data.startswith(b"\xff\xd8"):
        from simapp.imaging.readers.jpeg import JpegSource

        return JpegSource(data)
    if data.startswith(b"\x89PNG"):
        from simapp.imaging.readers.png import PngSource

        return PngSource(data, frame)
    if _is_raw(data):
        from simapp.imaging.readers.raw import RawSource

        return RawSource(data)
    if data.startswith(b"ftyp", 4):
        from simapp.imaging.readers.heif import HeifSource

        return HeifSource(data, frame)
    if data.startswith(JXL_MARKS):
        from simapp.imaging.readers.jxl import JxlSource

        return JxlSource(data)
    if data.startswith(b"8BPS"):
        from simapp.imaging.readers.psd import PsdSource

        return PsdSource(data)
    if data.startswith(b"P"):
        from simapp.imaging.readers.netpbm import NetpbmSource

        return NetpbmSource(data)
    return PillowSource(open_with_pillow(data, "GIF", "BMP", "TIFF", "WEBP"), frame)


def _is_raw(data: bytes) -> bool:
    if data.startswith(TIFF_MARKS):
        from simapp.imaging.readers.raw_layout import holds_sensor_data

        return holds_sensor_data(data)
    return data.startswith(RAW_MARKS) or data.startswith(b"ftypcrx ", 4)
