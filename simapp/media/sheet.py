"""A contact sheet: pictures in rows that keep their shapes and fill the width."""

from collections.abc import Callable

from PIL import Image, ImageOps

WIDTH, MARGIN, GAP = 2400, 48, 16
TALLEST_ROW, ROWS_PER_ROOT = 640, 1.1
NARROWEST, WIDEST = 0.4, 3.0


def contact_sheet(shapes: list[float], picture: Callable[[int, int], Image.Image]) -> Image.Image:
    """A shape is a width over a height. `picture` gives the nth one with at least that many pixels on its long side."""
    shapes = [min(WIDEST, max(NARROWEST, shape)) for shape in shapes]
    inner = WIDTH - 2 * MARGIN
    usual = min(TALLEST_ROW, ROWS_PER_ROOT * inner / sum(shapes) ** 0.5)
    places, row, top = [], [], MARGIN
    for number in range(len(shapes)):
        row.append(number)
        height = (inner - GAP * (len(row) - 1)) / sum(shapes[each] for each in row)
        if height <= usual or number == len(shapes) - 1:
            height, left = min(height, usual), float(MARGIN)
            for each in row:
                places.append((round(left), top, max(1, round(shapes[each] * height)), max(1, round(height))))
                left += shapes[each] * height + GAP
            row, top = [], top + round(height) + GAP

    sheet = Image.new("RGB", (WIDTH, top - GAP + MARGIN), "white")
    for number, (x, y, *size) in enumerate(places):
        shown = ImageOps.pad(picture(number, max(size)), (size[0], size[1]), Image.Resampling.LANCZOS, "white")
        sheet.paste(shown, (x, y))
    return sheet
