"""Draw a contact sheet: pictures in justified rows, which keep their aspect ratios and fill the width."""

from collections.abc import Callable

from PIL import Image, ImageOps

from simapp.models import Box

WIDTH = 2400
MARGIN = 48
GAP = 16
MAX_ROW_HEIGHT = 640
# Rows are up to this much taller than those that would make the sheet square.
ROW_HEIGHT_FACTOR = 1.1
# A picture beyond these aspect ratios is padded with white.
MIN_ASPECT_RATIO = 0.4
MAX_ASPECT_RATIO = 3.0


def contact_sheet(shapes: list[float], picture: Callable[[int, int], Image.Image]) -> Image.Image:
    """Draw pictures on one sheet, given each one's width over its height.

    `picture(index, side)` loads one of them, with at least `side` pixels on its long side.
    """
    boxes, sheet_height = _layout([min(MAX_ASPECT_RATIO, max(MIN_ASPECT_RATIO, shape)) for shape in shapes])
    sheet = Image.new("RGB", (WIDTH, sheet_height), "white")
    for index, (left, top, width, height) in enumerate(boxes):
        tile = ImageOps.pad(picture(index, max(width, height)), (width, height), Image.Resampling.LANCZOS, "white")
        sheet.paste(tile, (left, top))
    return sheet


def _layout(aspect_ratios: list[float]) -> tuple[list[Box], int]:
    """Give each picture's box and the sheet's height. A row takes pictures until it is low enough at full width."""
    inner_width = WIDTH - 2 * MARGIN
    max_height = min(MAX_ROW_HEIGHT, ROW_HEIGHT_FACTOR * inner_width / sum(aspect_ratios) ** 0.5)
    boxes = []
    row = []
    top = MARGIN
    for count, aspect_ratio in enumerate(aspect_ratios, 1):
        row.append(aspect_ratio)
        height = (inner_width - GAP * (len(row) - 1)) / sum(row)
        if height <= max_height or count == len(aspect_ratios):
            height = min(height, max_height)
            boxes += _row_boxes(row, top, height)
            top += round(height) + GAP
            row = []
    return boxes, top - GAP + MARGIN


def _row_boxes(aspect_ratios: list[float], top: int, height: float) -> list[Box]:
    boxes = []
    left = float(MARGIN)
    for aspect_ratio in aspect_ratios:
        width = aspect_ratio * height
        boxes.append((round(left), top, max(1, round(width)), max(1, round(height))))
        left += width + GAP
    return boxes
