"""Read design files: SVG, PDF, and Illustrator's AI, which is a PDF too."""

import codecs
import re
import zlib

from PIL import Image

from simapp.formats import PDF, SVG
from simapp.media.readers.source import ImageSource
from simapp.media.reduction import Reduction
from simapp.media.rendering.page import RENDERED_SIDE

GZIP_MARK = b"\x1f\x8b"
GZIP_WINDOW_BITS = 16 + zlib.MAX_WBITS
PDF_START = re.compile(rb"(\xef\xbb\xbf)?\s{0,1000}%PDF-")
# A licence or a DTD may come before the root element.
MAX_PROLOG_BYTES = 64 << 10
SVG_TAG = re.compile(r"<(\w{1,20}:)?svg[\s>/]")
HTML_START = re.compile(r"<(!doctype\s+)?html", re.IGNORECASE)


def is_pdf(data: bytes) -> bool:
    """Whether a file starts as a PDF does."""
    return PDF_START.match(data) is not None


def is_svg(data: bytes) -> bool:
    """Whether a file starts as an SVG does, once it is decompressed."""
    start = data[:MAX_PROLOG_BYTES]
    if start.startswith(GZIP_MARK):
        try:
            start = zlib.decompressobj(GZIP_WINDOW_BITS).decompress(start, MAX_PROLOG_BYTES)
        except zlib.error:
            return False
    encoding = "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    text = start.decode(encoding, "replace").lstrip()
    return text.startswith("<") and not HTML_START.match(text) and SVG_TAG.search(text) is not None


class DesignSource(ImageSource):
    """A design file. Only the renderer parses it, so its shape, its format and its pages are known after `load`."""

    def __init__(self, data: bytes) -> None:
        super().__init__(PDF if is_pdf(data) else SVG, (RENDERED_SIDE, RENDERED_SIDE))
        self._data = data

    def prepare(self, reduction: Reduction) -> int:
        """Give the memory of the largest page that can be rendered."""
        return RENDERED_SIDE**2

    def load(self, reduction: Reduction) -> Image.Image:
        """Render the first page at this reduction."""
        from simapp.media.rendering.pool import render

        page = render(self._data, is_pdf(self._data), reduction)
        self.format = page.format
        self.size = page.full_size
        self.frames = page.page_count
        return page.image
