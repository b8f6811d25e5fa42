"""Render an SVG with resvg, which runs no script and has no network code."""

import io
import math
import os
import re
import sys
from functools import cache
from typing import Any
from xml.etree import ElementTree

import resvg_py
from PIL import Image, ImageFont

from simapp.formats import SVG
from simapp.media.limits import check_size
from simapp.media.reduction import Reduction, Size
from simapp.media.rendering.page import RENDERED_SIDE, RenderedPage
from simapp.media.rendering.svg_document import local_name, self_contained_svg

CSS_DPI = 96
PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
ABSOLUTE_LENGTH = re.compile(r"(?P<number>\+?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?)(?P<unit>px|pt|pc|mm|cm|in|)")
# A view box whose aspect ratio is this near to the canvas's is meant to fill it.
ASPECT_TOLERANCE = 0.005
DEJAVU_FAMILIES = {
    "font_family": "DejaVu Serif",
    "serif_family": "DejaVu Serif",
    "sans_serif_family": "DejaVu Sans",
    "monospace_family": "DejaVu Sans Mono",
}
Extent = tuple[float, float]


def render_svg(data: bytes, reduction: Reduction) -> RenderedPage:
    """Render an SVG, compressed or not, on transparency. Text is set in the fonts that the system has."""
    root = self_contained_svg(data)
    canvas = _canvas(root)
    if canvas is None:  # resvg works its shape out from the drawing
        image = _draw(root, (RENDERED_SIDE, RENDERED_SIDE))
        return RenderedPage(reduction.apply(image), image.size, SVG)
    scale = RENDERED_SIDE / max(canvas)
    full_size = max(1, round(canvas[0] * scale)), max(1, round(canvas[1] * scale))
    size = reduction.target(full_size)
    _resize_canvas(root, canvas, size)
    return RenderedPage(_draw(root, size), full_size, SVG)


def _canvas(root: ElementTree.Element) -> Extent | None:
    """The width and height that an SVG states, or else those of its view box. Raises `TooManyPixels` if it is huge."""
    width, height = _pixels(root.get("width", "")), _pixels(root.get("height", ""))
    check_size((math.ceil(width), math.ceil(height)))
    return (width, height) if width and height else _view_box(root)


def _pixels(length: str) -> float:
    """A side of the canvas in CSS pixels, or 0 if it is relative or not given."""
    match = ABSOLUTE_LENGTH.fullmatch(length.strip())
    return float(match["number"]) * PIXELS_PER_UNIT[match["unit"]] if match else 0


def _view_box(root: ElementTree.Element) -> Extent | None:
    try:
        _, _, width, height = map(float, root.get("viewBox", "").replace(",", " ").split())
    except ValueError:
        return None
    return (width, height) if 0 < width < math.inf and 0 < height < math.inf else None


def _resize_canvas(root: ElementTree.Element, canvas: Extent, size: Size) -> None:
    """Give the canvas a size in whole pixels. The drawing is stretched to them, or it would get a transparent edge."""
    view_box = _view_box(root)
    if view_box is None:
        view_box = canvas
        root.set("viewBox", f"0 0 {canvas[0]} {canvas[1]}")
    if math.isclose(view_box[0] / view_box[1], canvas[0] / canvas[1], rel_tol=ASPECT_TOLERANCE):
        root.set("preserveAspectRatio", "none")
    root.set("width", str(size[0]))
    root.set("height", str(size[1]))


def _draw(root: ElementTree.Element, bounds: Size) -> Image.Image:
    has_text = any(local_name(element.tag) == "text" for element in root.iter())
    png = resvg_py.svg_to_bytes(
        svg_string=ElementTree.tostring(root, encoding="unicode"),
        width=bounds[0],
        height=bounds[1],
        dpi=CSS_DPI,
        resources_dir=os.devnull,
        skip_system_fonts=not has_text,  # listing them can take longer than the drawing
        **(_fallback_fonts() if has_text else {}),
    )
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")


@cache
def _fallback_fonts() -> dict[str, Any]:
    """On Linux, resvg falls back on the Liberation fonts, and draws no text if they are not installed."""
    if sys.platform != "linux":
        return {}
    try:
        ImageFont.truetype("LiberationSerif-Regular.ttf")
    except OSError:
        return DEJAVU_FAMILIES
    return {}
