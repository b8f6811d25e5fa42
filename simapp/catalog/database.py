"""The catalog's SQLite database: queries, transactions, settings and backups."""

import json
import logging
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from simapp.catalog.connections import ConnectionPool
from simapp.catalog.migrations import migrate
from simapp.catalog.reserve import DiskReserve, is_disk_full
from simapp.catalog.wal import WriteAheadLog, database_size
from simapp.errors import SimappError
from simapp.fs.atomic import atomic_write
from simapp.jobs.disk_reserve import allow_reserve, is_reserve_allowed

log = logging.getLogger(__name__)
# For `WHERE id IN {IDS}`: any number of ids as one parameter, which `id_list` makes.
IDS = "(SELECT value FROM json_each(?))"
MAX_FAULTS_REPORTED = 5


def id_list(ids: Iterable[int]) -> str:
    """Encode ids as the parameter that `IDS` takes."""
    return json.dumps([int(id_) for id_ in ids])  # a numpy integer would silently match nothing


class Database:
    """The catalog's SQLite file, for any number of threads and processes. Opening it creates or upgrades it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._write_lock = threading.RLock()
        try:
            if not path.exists():
                _create_private(path)
            self._reserve = DiskReserve(path.parent)
            self._wal = WriteAheadLog(path, self._reserve)
            self._connections = ConnectionPool(self._wal.connect)
            with self._connections.use() as connection:
                self._migrate(connection)
        except (OSError, sqlite3.Error) as error:
            cause = "the disk is full. Free a few megabytes on it" if is_disk_full(error) else error
            raise SimappError(f"Cannot open the catalog in {path.parent}: {cause}.") from error
        self._reserve.refill()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """Execute one statement, and return all its rows as tuples. A statement that writes belongs in `writing`."""
        try:
            with self._connections.use() as connection:
                return connection.execute(sql, parameters).fetchall()
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise self._unusable(error) from error

    def value(self, sql: str, *parameters: object) -> Any:
        """Execute a statement, and return the first column of its first row, or None if it has no rows."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        """Execute a statement, and return the first column of every row."""
        return [row[0] for row in self.rows(sql, *parameters)]

    def numbers(self, sql: str, *parameters: object) -> np.ndarray:
        """Return a query's integer column called `number` as an array.

        SQLite joins the values into one text, so a million of them need no million Python objects.
        """
        text = self.value(f"SELECT group_concat(number) FROM ({sql})", *parameters)
        return np.fromstring(text or "", np.int64, sep=",")

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Execute one statement for each row of parameters. Call it inside `writing`."""
        with self._connections.use() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """Lend this thread's connection to a library that reads through one."""
        try:
            with self._connections.use() as connection:
                yield connection
        except sqlite3.DatabaseError as error:
            raise self._unusable(error) from error

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Run a block as one transaction, which nests. On a full disk it fails, except inside `allow_reserve`."""
        try:
            with self._write_lock, self._connections.use() as connection:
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
        if self._connections.close(before_closing=self._checkpoint_before_closing):
            self._reserve.refill()  # with the room that SQLite's own files took

    def setting(self, name: str) -> Any:
        """Read a value from the table of settings, or None if it is not set."""
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    def set_setting(self, name: str, value: object) -> None:
        """Store a value in the table of settings."""
        with self.writing():
            self.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def back_up(self, folder: Path) -> None:
        """Write a consistent copy of the database into a folder, even while others write to it."""
        try:
            with atomic_write(folder / self._path.name, folder / f"{self._path.name}.part") as temporary:
                _create_private(temporary)
                with closing(sqlite3.connect(temporary)) as copy, self._connections.use() as connection:
                    copy.execute("PRAGMA journal_mode = OFF")  # a copy that fails is thrown away
                    connection.backup(copy)
        except (OSError, sqlite3.Error) as error:
            raise SimappError(f"Cannot back the catalog up to {folder}: {error}.") from error

    def faults(self) -> list[str]:
        """Run SQLite's integrity and foreign key checks, and describe the first few faults that they find."""
        lines = self.column(f"PRAGMA integrity_check({MAX_FAULTS_REPORTED})")
        # From version 3.44 on, SQLite checks the full-text index too. That can be rebuilt, and has a check of its own.
        damage = [line for line in lines if line != "ok" and "fts5" not in line.lower()]
        if damage:
            return damage
        tables = self.column("PRAGMA foreign_key_check")[:MAX_FAULTS_REPORTED]
        return [f"a row of {table} names a missing one" for table in tables]

    def _unusable(self, error: sqlite3.DatabaseError) -> SimappError:
        return SimappError(f"Cannot use the catalog in {self._path.parent}: {error}.")

    @contextmanager
    def _transaction(self, connection: sqlite3.Connection) -> Iterator[None]:
        with ExitStack() as borrowed_room:
            try:
                connection.execute("BEGIN IMMEDIATE")  # or a read before the write could fail as locked
                # Under the write lock, so that no other process's transaction takes the room that this one borrows.
                if is_reserve_allowed():
                    borrowed_room.enter_context(self._wal.borrowing_room(connection))
                else:
                    self._reserve.refill()
                yield
                connection.commit()
            except BaseException:
                connection.rollback()
                raise

    def _migrate(self, connection: sqlite3.Connection) -> None:
        """Back up and migrate. On a full disk the caches make room, and if that is not enough, the backup goes."""
        folder = self._path.parent
        was_in_use = database_size(connection) > 0
        backups_made: set[Path] = set()

        def back_up(old_format: int) -> None:
            backup_folder = folder / "backups" / f"format-{old_format}"
            self.back_up(backup_folder)
            backups_made.add(backup_folder / self._path.name)

        if _fits_on_disk(lambda: migrate(connection, folder, back_up)):
            return

        self._reserve.release()
        self._reserve.delete_caches(2 * database_size(connection))  # for the backup, and for the migration itself
        self._wal.checkpoint(connection)
        is_migrated = _fits_on_disk(lambda: migrate(connection, folder, back_up))
        self._wal.checkpoint(connection)
        if is_migrated and self._reserve.has_room():
            return

        for path in backups_made:
            path.unlink()
        migrate(connection, folder, back_up=lambda _: None)
        self._wal.checkpoint(connection)
        if was_in_use:
            log.warning("The disk is full, so the catalog in %s was upgraded without a backup.", folder)

    def _checkpoint_before_closing(self, connection: sqlite3.Connection) -> None:
        self._wal.checkpoint(connection)
        self._reserve.refill()  # or SQLite's own checkpoint on closing could use up what was lent


def _fits_on_disk(step: Callable[[], object]) -> bool:
    """Run a step, and say whether the disk had room for it."""
    try:
        step()
    except (OSError, sqlite3.Error, SimappError) as error:
        if is_disk_full(error):
            return False
        raise
    return True


def _create_private(path: Path) -> None:
    """Create an empty file that only its owner can read, since a database holds the access tokens."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
