"""The sidecars and motion clips that scans have seen. They are no items of the library, but they bear on those."""

import os
from collections.abc import Iterable
from pathlib import Path

from simapp.catalog.database import Database
from simapp.catalog.paths import below


class CompanionStore:
    """Each companion with the size and times that it had, in the form of `stat_line`."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def stat_lines(self, folder: Path) -> set[str]:
        """The stored line of each companion below a folder."""
        select = """SELECT CAST(size || ' ' || modified_ns || ' ' || changed_ns || ' ' || path AS BLOB)
                    FROM companions WHERE path >= ? AND path < ?"""
        return set(map(os.fsdecode, self._db.column(select, *below(folder))))

    def update(self, folder_id: int, seen: Iterable[str], gone: Iterable[str]) -> None:
        """Remove the companions of the `gone` lines, and then store those of the `seen` ones."""
        insert = "INSERT OR REPLACE INTO companions SELECT ?5, id, ?2, ?3, ?4 FROM folders WHERE id = ?1"
        with self._db.writing():
            self._db.many("DELETE FROM companions WHERE path = ?", [_columns(line)[-1:] for line in gone])
            self._db.many(insert, [(folder_id, *_columns(line)) for line in seen])


def _columns(line: str) -> list[bytes]:
    """The numbers stay digits, so that a time beyond SQLite's integers is stored whole."""
    return os.fsencode(line).split(b" ", 3)
