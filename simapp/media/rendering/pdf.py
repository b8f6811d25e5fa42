"""Render the first page of a PDF, or of the PDF that an Illustrator file holds, with PDFium.

This build of PDFium has no JavaScript and no XFA forms, and follows no reference to another file.
"""

import math
import re
from contextlib import closing

import pypdfium2 as pdfium
from PIL import Image

from simapp.errors import Unreadable
from simapp.formats import AI, PDF
from simapp.media.limits import check_size
from simapp.media.reduction import Reduction
from simapp.media.rendering.page import RENDERED_SIDE, RenderedPage

END_MARKER = b"%%EOF"
OBJECT_START = re.compile(rb"\d \d+ obj\b")
# A PDF that Illustrator exports has /AIPDFPrivateData instead.
ILLUSTRATOR_DATA = b"/AIPrivateData"
# Illustrator writes this notice on the page in place of the artwork.
NO_ARTWORK_NOTICE = "saved without pdf content"
ENCRYPTION_ERRORS = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
PAPER = (255, 255, 255, 255)
NO_PAPER = (0, 0, 0, 0)


def render_pdf(data: bytes, reduction: Reduction) -> RenderedPage:
    """Render the first page. A document lies on white paper, and artwork on transparency."""
    _check_ending(data)
    with closing(_open(data)) as document:
        page = document[0]
        width, height = page.get_size()
        check_size((math.ceil(width), math.ceil(height)))
        is_artwork = ILLUSTRATOR_DATA in data
        if is_artwork:
            _check_artwork(page)
        image = _draw(page, NO_PAPER) if is_artwork else _draw_document(page)
        return RenderedPage(reduction.apply(image), image.size, AI if is_artwork else PDF, len(document))


def _check_ending(data: bytes) -> None:
    """Refuse a file that is cut short, which PDFium would repair and show. Each revision ends with the marker."""
    end = data.rfind(END_MARKER)
    if end < 0 or OBJECT_START.search(data, end):
        raise EOFError("truncated")


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in ENCRYPTION_ERRORS:
            raise Unreadable("it is encrypted, and needs a password") from error
        raise Unreadable("damaged: its pages cannot be found") from error


def _check_artwork(page: pdfium.PdfPage) -> None:
    text = " ".join(page.get_textpage().get_text_range().lower().split())
    if NO_ARTWORK_NOTICE in text:
        raise Unreadable("it was saved without Create PDF Compatible File, so it holds no picture")


def _draw_document(page: pdfium.PdfPage) -> Image.Image:
    on_paper = _draw(page, PAPER).convert("RGB")
    has_vanished = on_paper.convert("L").getextrema() == (255, 255)  # as a white logo does
    return _draw(page, NO_PAPER) if has_vanished else on_paper


def _draw(page: pdfium.PdfPage, background: tuple[int, int, int, int]) -> Image.Image:
    # pypdfium2 rounds the sides up, so a rounding error in the exact scale could add a pixel.
    scale = (RENDERED_SIDE - 1e-3) / max(page.get_size())
    return page.render(scale=scale, fill_color=background).to_pil()
