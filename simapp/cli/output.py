"""Print a command's results on standard output, and its remarks on standard error."""

import json
import sys
from pathlib import Path

from simapp.errors import SimappError
from simapp.models import Edit, Relation, Skipped

# Text output lists this many files with their reasons. JSON lists them all.
MAX_LISTED = 20
# They are printed as escapes, so that a file name cannot move the cursor or start a line of its own.
CONTROL_CHARACTERS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}


def print_json(value: object) -> None:
    """Print a result as one line of JSON. Paths become strings."""
    print(json.dumps(value, default=str), flush=True)


def say(line: str) -> None:
    """Print one line of a result on standard output."""
    print(line.translate(CONTROL_CHARACTERS), flush=True)


def print_result(fields: dict[str, object], line: str, as_json: bool) -> None:
    """Print a short result: its fields with `--json`, and otherwise its line of text."""
    if as_json:
        print_json(fields)
    else:
        say(line)


def remark(line: str) -> None:
    """Print one line that is no part of the result, on standard error."""
    print(line.translate(CONTROL_CHARACTERS), file=sys.stderr, flush=True)


def write_file(path: Path, data: bytes) -> None:
    """Write a report that the user asked for. A failure is a `SimappError`."""
    try:
        path.write_bytes(data)
    except OSError as error:
        raise SimappError(f"Cannot write {path}: {error.strerror}.") from error


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as "1 file" or "2,000 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def relation_in_words(relation: Relation, how: tuple[Edit, ...]) -> str:
    """A relation with its edits, such as "resaved" or "edited: cropped, mirrored"."""
    return f"{relation}: {', '.join(how)}" if how else relation


def list_reasons(verb: str, files: list[Skipped]) -> None:
    """Print the first files that a job left out, with their reasons, each after a verb such as "Skipped"."""
    for file in files[:MAX_LISTED]:
        remark(f"{verb} {file.path}: {file.reason}")
    if len(files) > MAX_LISTED:
        remark(f"... and {len(files) - MAX_LISTED:,} more; --json lists them all")


def reasons_as_json(files: list[Skipped]) -> list[dict[str, object]]:
    """The files that a job left out, as `--json` lists them."""
    return [{"path": file.path, "reason": file.reason} for file in files]
