"""Connections, transactions, settings and backups."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from simapp.catalog.migrations import migrate
from simapp.errors import SimappError

# Any number of ids as one parameter; see `id_list`.
IDS = "(SELECT value FROM json_each(?))"


def id_list(ids: Iterable[int]) -> str:
    return json.dumps([int(each) for each in ids])  # a numpy integer would silently match nothing


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._local = threading.local()
        self._writing = threading.RLock()
        try:
            if not path.exists():
                _create_private(path)
            migrate(self._connection, path.parent, self._back_up_format)
        except (OSError, sqlite3.Error) as error:
            raise SimappError(f"Cannot open the catalog in {path.parent}: {error}.") from error

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = sqlite3.connect(self._path, timeout=60)
            self._local.connection.execute("PRAGMA foreign_keys = ON")
        return self._local.connection

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise SimappError(f"Cannot use the catalog in {self._path.parent}: {error}.") from error

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def numbers(self, sql: str, *parameters: object) -> np.ndarray:
        """The column called `number`. Joined into one text, a million of them need no million Python objects."""
        text = self.value(f"SELECT group_concat(number) FROM ({sql})", *parameters)
        return np.fromstring(text or "", np.int64, sep=",")

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(sql, rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, which nests. It begins IMMEDIATE, or a read before the write could fail as locked."""
        connection = self._connection
        with self._writing:
            outermost = not connection.in_transaction
            try:
                if outermost:
                    connection.execute("BEGIN IMMEDIATE")
                yield
                if outermost:
                    connection.commit()
            except BaseException as error:
                if outermost:
                    connection.rollback()
                if isinstance(error, sqlite3.OperationalError):
                    raise SimappError(f"Cannot write to the catalog in {self._path.parent}: {error}.") from error
                raise

    def close(self) -> None:
        """Close this thread's connection. A later query opens a new one."""
        self._connection.close()
        del self._local.connection

    def setting(self, name: str) -> Any:
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    def remember(self, name: str, value: object) -> None:
        with self.writing():
            self.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def back_up(self, folder: Path) -> None:
        """A consistent copy, even while others write. It gets its name only once it is whole."""
        partial = folder / f"{self._path.name}.part"
        try:
            _create_private(partial)
            with closing(sqlite3.connect(partial)) as copy:
                self._connection.backup(copy)
            partial.replace(folder / self._path.name)
        except (OSError, sqlite3.Error) as error:
            if partial.is_file():
                partial.unlink()
            raise SimappError(f"Cannot back the catalog up to {folder}: {error}.") from error

    def faults(self) -> list[str]:
        """What SQLite finds wrong with the file."""
        found = [line for line in self.column("PRAGMA integrity_check(5)") if line != "ok"]
        return found or [f"a row of {row[0]} names a missing one" for row in self.rows("PRAGMA foreign_key_check")[:5]]

    def _back_up_format(self, number: int) -> None:
        self.back_up(self._path.parent / "backups" / f"format-{number}")


def _create_private(path: Path) -> None:
    """It holds the tokens."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
