"""Write CSV whose cells a spreadsheet shows as text and never runs as a formula, against CSV injection."""

import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")
ENCODING = "utf-8-sig"  # Excel reads UTF-8 only after a byte order mark
ERRORS = "surrogateescape"  # a file name that is not valid text keeps its bytes


def to_csv(header: list[str], rows: Iterable[Iterable[object]]) -> bytes:
    """The bytes of a CSV file, with an apostrophe before every cell that could pass for a formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    for row in rows:
        writer.writerow([_escape_cell(str(cell)) for cell in row])
    return text.getvalue().encode(ENCODING, ERRORS)


def _escape_cell(cell: str) -> str:
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell


def unescape_cell(cell: str) -> str:
    """Remove the apostrophe that `to_csv` put before a cell, if it did."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell
