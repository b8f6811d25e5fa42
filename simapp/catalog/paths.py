"""Paths as the catalog stores them: as bytes, because a file name need not be valid text."""

import os
from collections.abc import Iterable
from pathlib import Path

from simapp.catalog.database import Database


def to_path(stored: bytes) -> Path:
    """Read a stored path."""
    return Path(os.fsdecode(stored))


def below(folder: Path) -> tuple[bytes, bytes]:
    """The bounds for `path >= ? AND path < ?` that select the paths inside a folder, by an index."""
    separator = os.sep.encode()
    byte_after_separator = bytes([separator[0] + 1])
    stem = bytes(folder).rstrip(separator)
    return stem + separator, stem + byte_after_separator


def move_paths(database: Database, columns: Iterable[tuple[str, str]], old: Path, new: Path) -> None:
    """Give each path at or inside `old` the beginning `new`, in these columns, each named with its table."""
    with database.writing():
        for table, column in columns:
            select = f"SELECT rowid, {column} FROM {table} WHERE {column} >= ? AND {column} < ? OR {column} = ?"
            rows = database.rows(select, *below(old), bytes(old))
            moved = [(bytes(new / to_path(path).relative_to(old)), rowid) for rowid, path in rows]
            database.many(f"UPDATE OR REPLACE {table} SET {column} = ? WHERE rowid = ?", moved)
