"""The capture times that files have from their sidecars or names. A proof never sees them."""

import os
from collections.abc import Iterable
from pathlib import Path

from simapp.catalog.database import IDS, Database, id_list
from simapp.catalog.paths import below


class DateStore:
    """The column `files.dated`. A time is in ISO 8601, and may be a day alone.

    A date is forgotten when the file's sidecars may have changed, so a trigger then queues it for the word index too.
    """

    def __init__(self, database: Database) -> None:
        self._db = database

    def unread(self) -> list[int]:
        """The ids of the live files whose sidecars and names have not been read, in order of path."""
        return self._db.column("SELECT id FROM live_files WHERE dated IS NULL ORDER BY +path")

    def store(self, times: dict[int, str | None]) -> None:
        """Store the time of each file id, or None for a file whose sidecars and name add none."""
        with self._db.writing():
            self._db.many("UPDATE files SET dated = ? WHERE id = ?", [(time or "", id_) for id_, time in times.items()])

    def of_files(self, ids: Iterable[int]) -> dict[int, str]:
        """The times of those of these files that have one."""
        return dict(self._db.rows(f"SELECT id, dated FROM files WHERE id IN {IDS} AND dated > ''", id_list(ids)))

    def forget_in(self, folder: Path) -> None:
        """Have the files of a folder, without those of its subfolders, read again."""
        start, end = below(folder)
        update = "UPDATE files SET dated = NULL WHERE path >= ? AND path < ? AND NOT instr(substr(path, ?), ?)"
        with self._db.writing():
            self._db.rows(update, start, end, len(start) + 1, os.sep.encode())

    def forget(self, path: Path) -> None:
        """Have one file read again."""
        with self._db.writing():
            self._db.rows("UPDATE files SET dated = NULL WHERE path = ?", bytes(path))
