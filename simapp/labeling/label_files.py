"""Import and export verdicts."""

import json
import os
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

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
    verdicts: int = 0
    queued: int = 0
    unchanged: int = 0


def export_labels(services: Services, as_json_lines: bool) -> tuple[bytes, int]:
    """Each labeler's last word on each pair, and how many those are."""
    verdicts = services.catalog.label_set().latest
    shown = services.pictures.shown({each for verdict in verdicts for each in (verdict.a, verdict.b)})
    rows = []
    for each in verdicts:
        sides = [shown[each.a], shown[each.b]]
        paths = each.paths or [services.pictures.path_of(side) for side in sides]
        digests = [(side.content if isinstance(side, File) else side).sha256 for side in sides]
        rows.append([*map(_written, paths), each.level, each.answer, each.labeler, *digests, each.time, each.origin])
    if not as_json_lines:
        return to_csv(COLUMNS, rows), len(rows)
    lines = (json.dumps(dict(zip(COLUMNS, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)
    return "".join(lines).encode(), len(rows)


def import_labels(services: Services, data: bytes, beside: Path | None = None, level: Level | None = None) -> Imported:
    """All rows or none. Relative paths start `beside` the file or at a folder of the library."""
    if len(data) > MAX_LABEL_BYTES:
        raise SimappError(f"The file is larger than the limit of {MAX_LABEL_BYTES >> 20} MB.")
    rows, outcome = read_rows(data), Imported()
    bases = [folder.path for folder in services.catalog.files.folders()]
    bases += [beside, Path.cwd()] if beside else []
    with services.catalog.database.writing():
        known = {_key(each): each for each in services.catalog.label_set().latest}
        in_file: dict[tuple[object, ...], tuple[int, Answer]] = {}
        for number, row in rows:
            try:
                verdict = _verdict(services, row, bases, level)
                if not row.get("verdict", "").strip():
                    is_new = services.catalog.assignments.enqueue(verdict.level, (verdict.a, verdict.b))
                    outcome.queued += is_new
                else:
                    first, answer = in_file.setdefault(_key(verdict), (number, verdict.answer))
                    if answer is not verdict.answer and not row.get("time"):
                        raise SimappError(f"it says {verdict.answer} where row {first} says {answer}")
                    outcome.verdicts += (is_new := _store(services, verdict, known))
                outcome.unchanged += not is_new
            except SimappError as error:
                raise BadRow(number, str(error).rstrip(".")) from error
    return outcome


def _store(services: Services, verdict: Verdict, known: dict[tuple[object, ...], Verdict]) -> bool:
    before = known.get(_key(verdict))
    if before and (before.answer is verdict.answer or before.time > verdict.time):
        return False
    if before and before.time == verdict.time:  # an exported row whose answer was edited
        verdict = replace(verdict, time=now())
    services.catalog.verdicts.add(verdict)
    known[_key(verdict)] = verdict
    return True


def _verdict(services: Services, row: dict[str, str], bases: list[Path], usual_level: Level | None) -> Verdict:
    (a, path_a), (b, path_b) = (_picture(services, row, side, bases) for side in "ab")
    level = _one_of(row, "level", LEVELS) if row.get("level", "").strip() or not usual_level else usual_level
    has_answer = bool(row.get("verdict", "").strip())
    paths = None
    if a == b:
        if not (path_a and path_b and has_answer) or path_a == path_b:
            raise SimappError("a and b have the very same content, so there is nothing to judge")
        paths = min(path_a, path_b, key=bytes), max(path_a, path_b, key=bytes)
    answer = _one_of(row, "verdict", ANSWERS) if has_answer else Answer.UNSURE
    labeler, origin = labeler_name(row.get("labeler", "")), _one_of(row, "origin", ORIGINS)
    return Verdict(*pair_of(a, b), level, answer, labeler, _time(row.get("time", "").strip()), paths, origin)


def _picture(services: Services, row: dict[str, str], side: str, bases: list[Path]) -> tuple[int, Path | None]:
    """The SHA-256 says which picture is meant, where there is one: its file may have moved since."""
    typed, sha256 = row.get(side, ""), row.get(f"{side}_sha256", "").strip().lower()
    if sha256.isascii() and (content := services.catalog.contents.by_sha256(sha256)):
        named = (path for path in services.catalog.files.paths_of(content.id) if _written(path) == typed)
        return content.id, next(named, Path(typed) if typed else None)
    if not typed.strip():
        raise SimappError(f"column {side} names no picture")
    starts = [Path()] if os.path.isabs(os.path.expanduser(typed.strip())) else bases  # noqa: PTH111, PTH117
    # macOS and other systems spell an accented name in two ways that look the same.
    spellings = dict.fromkeys([typed.strip(), *(normalize(form, typed.strip()) for form in ("NFC", "NFD"))])
    paths = [resolve_typed_path(base / each) for base in starts for each in spellings]
    files = {file.path: file for path in paths if (file := services.catalog.files.at(path))}
    if len(files) > 1:
        raise SimappError(f"{typed} could be {' or '.join(map(str, files))}")
    for file in files.values():
        return file.content.id, file.path
    if sha256 and paths:  # an uploaded query, exported from another catalog
        try:
            if (query := services.queries.from_file(paths[0])).sha256 == sha256:
                return services.queries.keep(query), None
        except Unreadable:
            pass
    exists = any(map(os.path.exists, paths))
    raise SimappError(
        f"{typed} is not in the library; scan its folder first" if exists else f"there is no file {typed}"
    )


def _key(verdict: Verdict) -> tuple[object, ...]:
    return verdict.a, verdict.b, verdict.paths, verdict.level, verdict.labeler, verdict.origin is Origin.SETTLED


def _written(path: Path | None) -> str:
    """Valid text, even for a name that is not. The SHA-256 beside it is exact."""
    return bytes(path).decode(errors="backslashreplace") if path else ""


def _one_of(row: dict[str, str], column: str, choices: dict[str, Choice]) -> Choice:
    typed = " ".join(row.get(column, "").lower().split())
    if typed not in choices:
        names = ", ".join(dict.fromkeys(map(str, choices.values())))
        raise SimappError(f"the {column} is {repr(row[column]) if typed else 'missing'}, and must be one of {names}")
    return choices[typed]


def _time(typed: str) -> str:
    if not typed:
        return now()
    from dateutil import parser as dates  # not at start-up, which every command pays for

    advice = "write it like 2025-03-31T14:05:00, or leave it empty"
    try:
        # Two defaults, so that a part that is missing shows as a second reading too.
        day_first = [False, not typed[:4].isdecimal()]
        readings = {
            dates.parse(typed, default=datetime(n, n, n), dayfirst=first) for n, first in enumerate(day_first, 1)
        }
        if len(readings) == 1:
            return readings.pop().astimezone(UTC).isoformat(timespec="microseconds")
    except (ValueError, OverflowError) as error:
        raise SimappError(f"the time {typed!r} is not a date; {advice}") from error
    raise SimappError(f"the time {typed!r} can be read in two ways; {advice}")
