"""Read a file of queries, one JSON object a line."""

import json
from pathlib import Path

from simapp.errors import UsageError
from simapp.models import Level


def read_queries(path: Path, level: Level | None) -> list[tuple[list[str], str | None]]:
    """All lines are checked before any is searched."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error

    queries: list[tuple[list[str], str | None]] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            query = json.loads(line)
        except json.JSONDecodeError as error:
            raise UsageError(f"{place} is not JSON: {error.msg}. Each line holds one query.") from error
        given = (
            [query[key] for key in ("image", "text") if query.get(key) is not None] if isinstance(query, dict) else []
        )
        if not given or not all(isinstance(value, str) and value.strip() for value in given):
            raise UsageError(f'{place} must be {{"image": PATH}} or {{"text": WORDS}}.')
        if query.get("text") and level not in (None, Level.SEMANTIC):
            raise UsageError(f"{place} has words, which search at the semantic level only.")
        queries.append(([query["image"]] if query.get("image") else [], query.get("text")))
    return queries
