"""The journal of imports: which copies each one made, and from where."""

from pathlib import Path
from typing import NamedTuple

from simapp.catalog.database import Database
from simapp.catalog.paths import to_path
from simapp.models import now


class ImportedFile(NamedTuple):
    """A copy that an import made, or was about to."""

    path: Path
    source: Path
    sha256: str


class ImportJournal:
    """The tables `imports` and `imported`."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def begin(self) -> int:
        """Give a new id or, if the last import was interrupted, its id, so that both runs are undone as one."""
        with self._db.writing():
            last = self._db.rows("SELECT id, is_finished FROM imports ORDER BY id DESC LIMIT 1")
            if last and not last[0][1]:
                return last[0][0]
            return self._db.value("INSERT INTO imports (time) VALUES (?) RETURNING id", now())

    def record(self, import_id: int, file: ImportedFile) -> None:
        """Record a copy before it gets its name."""
        with self._db.writing():
            insert = "INSERT OR REPLACE INTO imported VALUES (?, ?, ?, ?)"
            self._db.rows(insert, bytes(file.path), import_id, bytes(file.source), file.sha256)

    def finish(self, import_id: int) -> None:
        """Note that an import ran to its end."""
        with self._db.writing():
            self._db.rows("UPDATE imports SET is_finished = 1 WHERE id = ?", import_id)

    def has_copies(self) -> bool:
        """Whether there is an import to take back."""
        return bool(self._db.value("SELECT 1 FROM imported LIMIT 1"))

    def last(self) -> list[ImportedFile]:
        """The copies of the latest import that has any left, in order of path."""
        select = "SELECT path, source, sha256 FROM imported WHERE import_id = (SELECT max(import_id) FROM imported)"
        rows = self._db.rows(f"{select} ORDER BY path")
        return [ImportedFile(to_path(path), to_path(source), sha256) for path, source, sha256 in rows]

    def forget(self, paths: list[Path]) -> None:
        """Take copies out of the journal, once they are undone or gone."""
        with self._db.writing():
            self._db.many("DELETE FROM imported WHERE path = ?", [(bytes(path),) for path in paths])
