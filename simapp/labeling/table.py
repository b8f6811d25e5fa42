"""Read the rows of a file of labels: CSV as spreadsheets save it, or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterator

from simapp.errors import SimappError
from simapp.fs.spreadsheet import unescape_cell

COLUMNS = ["a", "b", "level", "verdict", "labeler", "a_sha256", "b_sha256", "time", "origin"]
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = ",;\t|"
# The header is looked for only at the start of the file.
MAX_HEADER_ROW = 30
MAX_HEADER_CHARACTERS = 20_000
Row = tuple[int, dict[str, str]]


class BadRow(SimappError):
    """A row that cannot be imported, which stops the whole import."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"Row {number}: {cause}. Nothing was imported.")


def read_rows(data: bytes) -> list[Row]:
    """Parse a file into rows, each with its number as an editor or a spreadsheet counts it. Empty ones are skipped."""
    import charset_normalizer  # not at start-up, which every command pays for

    decoded = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    text = None if decoded is None else str(decoded).removeprefix("\ufeff")
    if text is None or "\0" in text:
        raise SimappError("This is not a text file. Save it as CSV or JSON Lines.")
    rows = _json_rows(text) if text.lstrip().startswith(("{", "[")) else _csv_rows(text)
    return [(number, row) for number, row in rows if any(row.values())]


def _column_name(title: str) -> str:
    return re.sub(r"[\s_-]+", "_", title.strip().lower())


def _json_rows(text: str) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            row = json.loads(line) if line.strip() else {}
        except json.JSONDecodeError as error:
            raise BadRow(
                number, f"it is not JSON ({error.msg}); JSON Lines has one whole object on each line"
            ) from error
        if not isinstance(row, dict):
            raise BadRow(number, "JSON Lines has one object on each line, with no list around them")
        if row and not {"a", "b"} <= set(map(_column_name, row)):
            raise BadRow(number, "it needs the fields a and b")
        yield number, {_column_name(name): "" if value is None else str(value) for name, value in row.items()}


def _csv_rows(text: str) -> Iterator[Row]:
    separator, header_row = _find_header(text)
    titles = []
    number = 0
    try:
        for number, cells in _numbered_rows(text, separator):
            if number == header_row:
                titles = list(map(_column_name, cells))
                twice = [name for name in COLUMNS if titles.count(name) > 1]
                if twice:
                    raise BadRow(number, f"the column {twice[0]} is there twice")
            elif number > header_row and list(map(_column_name, cells)) != titles:
                if any(cell.strip() for cell in cells[len(titles) :]):
                    raise BadRow(
                        number, f"it has more cells than the header; put quotes around a path with {separator!r}"
                    )
                yield number, {title: unescape_cell(cell.strip()) for title, cell in zip(titles, cells, strict=False)}
    except csv.Error as error:
        raise BadRow(number + 1, f"it is not valid CSV ({error})") from error


def _numbered_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    return enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True), 1)


def _find_header(text: str) -> tuple[str, int]:
    """The separator that gives a row with the columns a and b, and that row's number. A title may stand above it."""
    for separator in SEPARATORS:
        for number, cells in _numbered_rows(text[:MAX_HEADER_CHARACTERS], separator):
            if number <= MAX_HEADER_ROW and {"a", "b"} <= set(map(_column_name, cells)):
                return separator, number
    raise SimappError("No header was found. The file needs the columns a, b, level and verdict.")
