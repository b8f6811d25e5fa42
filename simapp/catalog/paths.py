"""Paths as the catalog stores them: as bytes, because a file name need not be valid text."""

import os
from collections.abc import Iterable
from pathlib import Path

from simapp.catalog.database import Database


def to_path(stored: bytes) -> Path:
    """Read a stored path."""
    return Path(os.fsdecode(stored))


def below(folder: Path) -> tuple[bytes, bytes]:
    """The range of stored paths that lie inside a folder."""
    prefix = bytes(folder).rstrip(os.sep.encode()) + os.sep.encode()
    return prefix, prefix[:-1] + bytes([prefix[-1] + 1])


def move_paths(database: Database, columns: Iterable[tuple[str, str]], old: Path, new: Path) -> None:
    """Give each path at or inside `old` the beginning `new`, in these columns, each named with its table."""
    with database.writing():
        for table, column in columns:
            select = f"SELECT rowid, {column} FROM {table} WHERE {column} >= ? AND {column} < ? OR {column} = ?"
            rows = database.rows(select, *below(old), bytes(old))
            moved = [(bytes(new / to_path(path).relative_to(old)), row) for row, path in rows]
            database.many(f"UPDATE OR REPLACE {table} SET {column} = ? WHERE rowid = ?", moved)
