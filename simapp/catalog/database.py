"""Connections, transactions, settings and backups."""

import json
import logging
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from simapp.catalog.connections import Connections
from simapp.catalog.migrations import migrate
from simapp.catalog.reserve import Reserve, is_disk_full
from simapp.catalog.wal import WriteAheadLog, database_size
from simapp.errors import SimappError
from simapp.jobs.disk_reserve import allow_reserve, is_reserve_allowed

log = logging.getLogger(__name__)
# Any number of ids as one parameter; see `id_list`.
IDS = "(SELECT value FROM json_each(?))"


def id_list(ids: Iterable[int]) -> str:
    return json.dumps([int(each) for each in ids])  # a numpy integer would silently match nothing


class Database:
    """The catalog's SQLite file, for any number of threads and processes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writing = threading.RLock()
        try:
            if not path.exists():
                _create_private(path)
            self._reserve = Reserve(path.parent)
            self._wal = WriteAheadLog(path, self._reserve)
            self._connections = Connections(self._wal.connect)
            with self._connections.use() as connection:
                self._migrate(connection)
        except (OSError, sqlite3.Error) as error:
            cause = "the disk is full. Free a few megabytes on it" if is_disk_full(error) else error
            raise SimappError(f"Cannot open the catalog in {path.parent}: {cause}.") from error
        self._reserve.refill()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        try:
            with self._connections.use() as connection:
                return connection.execute(sql, parameters).fetchall()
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
        with self._connections.use() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, which nests. On a full disk it fails, except inside `allow_reserve`."""
        try:
            with self._writing, self._connections.use() as connection:
                if connection.in_transaction:
                    yield
                else:
                    with self._transaction(connection):
                        yield
        except sqlite3.OperationalError as error:
            cause = "the disk is full" if is_disk_full(error) else error
            raise SimappError(f"Cannot write to the catalog in {self._path.parent}: {cause}.") from error

    @contextmanager
    def borrowing_room(self) -> Iterator[None]:
        """Let a block write a little, in the database or beside it, even if the disk is full."""
        with allow_reserve(), self._connections.use() as connection, self._wal.borrowing_room(connection):
            yield

    def close(self) -> None:
        """Move all data into the main file, and close every thread's connection. A later query opens a new one."""
        if self._connections.close(last_use=self._checkpoint_to_close):
            self._reserve.refill()  # with the room that SQLite's own files took

    def setting(self, name: str) -> Any:
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    def remember(self, name: str, value: object) -> None:
        with self.writing():
            self.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def back_up(self, folder: Path) -> None:
        """A consistent copy, even while others write. It gets its name only once it is whole."""
        partial = folder / f"{self._path.name}.part"
        try:
            partial.unlink(missing_ok=True)
            _create_private(partial)
            with closing(sqlite3.connect(partial)) as copy, self._connections.use() as connection:
                copy.execute("PRAGMA journal_mode = OFF")  # a copy that fails is thrown away
                connection.backup(copy)
            partial.replace(folder / self._path.name)
        except (OSError, sqlite3.Error) as error:
            if partial.is_file():
                partial.unlink()
            raise SimappError(f"Cannot back the catalog up to {folder}: {error}.") from error

    def faults(self) -> list[str]:
        """What SQLite finds wrong with the file."""
        found = [line for line in self.column("PRAGMA integrity_check(5)") if line != "ok"]
        return found or [f"a row of {row[0]} names a missing one" for row in self.rows("PRAGMA foreign_key_check")[:5]]

    @contextmanager
    def _transaction(self, connection: sqlite3.Connection) -> Iterator[None]:
        with ExitStack() as loan:
            try:
                connection.execute("BEGIN IMMEDIATE")  # or a read before the write could fail as locked
                # Under the write lock, so that no other process's transaction takes the room that this one borrows.
                if is_reserve_allowed():
                    loan.enter_context(self._wal.borrowing_room(connection))
                else:
                    self._reserve.refill()
                yield
                connection.commit()
            except BaseException:
                connection.rollback()
                raise

    def _migrate(self, connection: sqlite3.Connection) -> None:
        """On a full disk the caches make room. If that is not enough, the backup is left out."""
        folder = self._path.parent
        was_in_use = database_size(connection) > 0
        backups_made: set[Path] = set()

        def back_up(number: int) -> None:
            backup = folder / "backups" / f"format-{number}"
            self.back_up(backup)
            backups_made.add(backup / self._path.name)

        if _fits(lambda: migrate(connection, folder, back_up)):
            return
        self._reserve.release()
        self._reserve.delete_caches(2 * database_size(connection))  # for the backup, and for the migration itself
        self._wal.checkpoint(connection)
        migrated = _fits(lambda: migrate(connection, folder, back_up))
        self._wal.checkpoint(connection)
        if migrated and self._reserve.has_room():
            return
        for path in backups_made:
            path.unlink()
        migrate(connection, folder, lambda _: None)
        self._wal.checkpoint(connection)
        if was_in_use:
            log.warning("The disk is full, so the catalog in %s was upgraded without a backup.", folder)

    def _checkpoint_to_close(self, connection: sqlite3.Connection) -> None:
        self._wal.checkpoint(connection)
        self._reserve.refill()  # or SQLite's own checkpoint on closing could use up what was lent


def _fits(step: Callable[[], object]) -> bool:
    """Run a step, and say whether the disk had room for it."""
    try:
        step()
    except (OSError, sqlite3.Error, SimappError) as error:
        if is_disk_full(error):
            return False
        raise
    return True


def _create_private(path: Path) -> None:
    """It holds the tokens."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
