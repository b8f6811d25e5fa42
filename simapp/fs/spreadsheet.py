"""CSV whose cells a spreadsheet shows as text, and never runs as a formula."""

import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")
# With its mark Excel reads UTF-8, and a name that is not valid text keeps its bytes.
ENCODING, ERRORS = "utf-8-sig", "surrogateescape"


def to_csv(header: list[str], rows: Iterable[Iterable[object]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows([header, *([_as_text(str(cell)) for cell in row] for row in rows)])
    return out.getvalue().encode(ENCODING, ERRORS)


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell


def from_text(cell: str) -> str:
    """A cell as it was before `to_csv` guarded it."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell
