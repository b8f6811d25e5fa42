"""Import and export verdicts, as CSV or JSON Lines."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from simapp.catalog import Catalog
from simapp.catalog.label_set import pair_of
from simapp.config import MAX_LABEL_BYTES
from simapp.errors import SimappError, Unreadable
from simapp.fs.spreadsheet import to_csv
from simapp.fs.typed_paths import resolve_typed_path
from simapp.labeling.table import COLUMNS, BadRow, read_rows
from simapp.labeling.team import labeler_name
from simapp.models import Answer, File, Level, Origin, Verdict, now
from simapp.services import Services

Choice = TypeVar("Choice")
# What two verdicts share if the later one replaces the earlier.
VerdictKey = tuple[object, ...]
LEVELS = {level.value: level for level in Level} | {
    "same picture": Level.PIXEL,
    "same object": Level.INSTANCE,
    "same idea": Level.SEMANTIC,
}
ANSWERS = (
    {answer.value: answer for answer in Answer}
    | dict.fromkeys(("y", "true", "1"), Answer.YES)
    | dict.fromkeys(("n", "false", "0"), Answer.NO)
)
ORIGINS = {origin.value: origin for origin in Origin} | {"": Origin.CHOSEN}


@dataclass
class Imported:
    """How many rows of a file became verdicts, joined the review queue, or were known already."""

    verdicts: int = 0
    queued: int = 0
    unchanged: int = 0


def export_labels(services: Services, as_json_lines: bool) -> tuple[bytes, int]:
    """A file of each labeler's last word on each pair, and its number of rows."""
    verdicts = services.catalog.label_set().latest
    shown = services.pictures.shown({content_id for verdict in verdicts for content_id in (verdict.a, verdict.b)})
    rows = []
    for verdict in verdicts:
        sides = [shown[verdict.a], shown[verdict.b]]
        paths = verdict.paths or [services.pictures.path_of(side) for side in sides]
        digests = [(side.content if isinstance(side, File) else side).sha256 for side in sides]
        judgement = [verdict.level, verdict.answer, verdict.labeler]
        rows.append([*map(_path_as_text, paths), *judgement, *digests, verdict.time, verdict.origin])
    if not as_json_lines:
        return to_csv(COLUMNS, rows), len(rows)
    lines = (json.dumps(dict(zip(COLUMNS, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)
    return "".join(lines).encode(), len(rows)


def import_labels(services: Services, data: bytes, beside: Path | None = None, level: Level | None = None) -> Imported:
    """Store the verdicts of a file, and queue its pairs that have none. One bad row stops all, with `BadRow`.

    Relative paths start `beside` the file or at a folder of the library. `level` is for rows that name none.
    """
    if len(data) > MAX_LABEL_BYTES:
        raise SimappError(f"The file is larger than the limit of {MAX_LABEL_BYTES >> 20} MB.")
    rows = read_rows(data)
    catalog = services.catalog
    bases = [folder.path for folder in catalog.files.folders()]
    if beside:
        bases += [beside, Path.cwd()]
    outcome = Imported()
    with catalog.database.writing():
        known = {_key(verdict): verdict for verdict in catalog.label_set().latest}
        in_file: dict[VerdictKey, tuple[int, Answer]] = {}
        for number, row in rows:
            try:
                verdict = _parse_row(services, row, bases, level)
                if _has_answer(row):
                    first_row, first_answer = in_file.setdefault(_key(verdict), (number, verdict.answer))
                    if first_answer is not verdict.answer and not row.get("time"):
                        raise SimappError(f"it says {verdict.answer} where row {first_row} says {first_answer}")
                    if _store_if_new(catalog, verdict, known):
                        outcome.verdicts += 1
                    else:
                        outcome.unchanged += 1
                elif catalog.assignments.enqueue(verdict.level, (verdict.a, verdict.b)):
                    outcome.queued += 1
                else:
                    outcome.unchanged += 1
            except SimappError as error:
                raise BadRow(number, str(error).rstrip(".")) from error
    return outcome


def read_label_file(path: Path) -> bytes:
    """Read a label file for `import_labels`, up to one byte past the limit, by which a file is known as too large."""
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_LABEL_BYTES + 1)
    except OSError as error:
        raise SimappError(f"Cannot read {path}: {error.strerror}.") from error


def _has_answer(row: dict[str, str]) -> bool:
    """A row without one names a pair for the review queue."""
    return bool(row.get("verdict", "").strip())


def _store_if_new(catalog: Catalog, verdict: Verdict, known: dict[VerdictKey, Verdict]) -> bool:
    """Store a verdict unless the known one is the same or later, and say whether it was stored."""
    before = known.get(_key(verdict))
    if before and (before.answer is verdict.answer or before.time > verdict.time):
        return False
    if before and before.time == verdict.time:  # an exported row whose answer was edited
        verdict = replace(verdict, time=now())
    catalog.verdicts.add(verdict)
    known[_key(verdict)] = verdict
    return True


def _parse_row(services: Services, row: dict[str, str], bases: list[Path], default_level: Level | None) -> Verdict:
    a, path_a = _find_picture(services, row, "a", bases)
    b, path_b = _find_picture(services, row, "b", bases)
    names_level = bool(row.get("level", "").strip())
    level = default_level if default_level and not names_level else _parse_choice(row, "level", LEVELS)
    has_answer = _has_answer(row)
    paths = None
    if a == b:
        if not (path_a and path_b and has_answer) or path_a == path_b:
            raise SimappError("a and b have the very same content, so there is nothing to judge")
        paths = min(path_a, path_b, key=bytes), max(path_a, path_b, key=bytes)
    answer = _parse_choice(row, "verdict", ANSWERS) if has_answer else Answer.UNSURE
    labeler = labeler_name(row.get("labeler", ""))
    origin = _parse_choice(row, "origin", ORIGINS)
    time = _parse_time(row.get("time", "").strip())
    return Verdict(*pair_of(a, b), level, answer, labeler, time, paths, origin)


def _find_picture(services: Services, row: dict[str, str], side: str, bases: list[Path]) -> tuple[int, Path | None]:
    """The content that one side of a row names, and its path. A SHA-256 counts first: the file may have moved since."""
    catalog = services.catalog
    typed = row.get(side, "")
    sha256 = row.get(f"{side}_sha256", "").strip().lower()
    content = catalog.contents.by_sha256(sha256) if sha256.isascii() else None
    if content:
        named = (path for path in catalog.files.paths_of(content.id) if _path_as_text(path) == typed)
        return content.id, next(named, Path(typed) if typed else None)
    if not typed.strip():
        raise SimappError(f"column {side} names no picture")

    paths = _possible_paths(typed.strip(), bases)
    files = {file.path: file for file in map(catalog.files.at, paths) if file}
    if len(files) > 1:
        raise SimappError(f"{typed} could be {' or '.join(map(str, files))}")
    if files:
        (file,) = files.values()
        return file.content.id, file.path
    if sha256 and paths:  # an uploaded query, exported from another catalog
        with suppress(Unreadable):
            query = services.queries.from_file(paths[0])
            if query.sha256 == sha256:
                return services.queries.keep(query), None
    if any(map(os.path.exists, paths)):
        raise SimappError(f"{typed} is not in the library; scan its folder first")
    raise SimappError(f"there is no file {typed}")


def _possible_paths(typed: str, bases: list[Path]) -> list[Path]:
    """Where a typed path may lead. A relative one starts at any of the `bases`."""
    starts = [Path()] if os.path.isabs(os.path.expanduser(typed)) else bases  # noqa: PTH111, PTH117
    # macOS and other systems spell an accented name in two ways that look the same.
    spellings = dict.fromkeys([typed, normalize("NFC", typed), normalize("NFD", typed)])
    return [resolve_typed_path(base / spelling) for base in starts for spelling in spellings]


def _key(verdict: Verdict) -> VerdictKey:
    return verdict.a, verdict.b, verdict.paths, verdict.level, verdict.labeler, verdict.origin is Origin.SETTLED


def _path_as_text(path: Path | None) -> str:
    """Valid text, even for a name that is not. The SHA-256 beside it is exact."""
    return bytes(path).decode(errors="backslashreplace") if path else ""


def _parse_choice(row: dict[str, str], column: str, choices: dict[str, Choice]) -> Choice:
    typed = " ".join(row.get(column, "").lower().split())
    if typed not in choices:
        names = ", ".join(dict.fromkeys(map(str, choices.values())))
        found = repr(row[column]) if typed else "missing"
        raise SimappError(f"the {column} is {found}, and must be one of {names}")
    return choices[typed]


def _parse_time(typed: str) -> str:
    if not typed:
        return now()
    from dateutil import parser as dates  # not at start-up, which every command pays for

    advice = "write it like 2025-03-31T14:05:00, or leave it empty"
    try:
        # Read it twice. The defaults differ, so that a part that is missing shows as a second reading too.
        starts_with_year = typed[:4].isdecimal()
        readings = {
            dates.parse(typed, default=datetime(1, 1, 1), dayfirst=False),
            dates.parse(typed, default=datetime(2, 2, 2), dayfirst=not starts_with_year),
        }
        if len(readings) == 1:
            return readings.pop().astimezone(UTC).isoformat(timespec="microseconds")
    except (ValueError, OverflowError) as error:
        raise SimappError(f"the time {typed!r} is not a date; {advice}") from error
    raise SimappError(f"the time {typed!r} can be read in two ways; {advice}")
