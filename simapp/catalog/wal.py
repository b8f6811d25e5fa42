"""Open and checkpoint SQLite's write-ahead log. Both need disk space, which the reserve lends when there is none."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simapp.catalog.reserve import STEP_BYTES, DiskReserve

MAX_LOCK_WAIT_MS = 60_000
MAX_CHECKPOINT_WAIT_MS = 100


def database_size(connection: sqlite3.Connection) -> int:
    """The size in bytes that the main file has once the log is moved into it."""
    rows = connection.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchall()
    return rows[0][0]


class WriteAheadLog:
    """The -wal and -shm files of the database at `path`. SQLite removes them when its last connection closes."""

    def __init__(self, path: Path, reserve: DiskReserve) -> None:
        self._path = path
        self._reserve = reserve

    def connect(self) -> sqlite3.Connection:
        """Open a connection that is ready to read, even on a full disk. One thread at a time may use it."""
        try:
            return self._open()
        except sqlite3.OperationalError:
            if self._reserve.has_room():
                raise
        self._reserve.release()
        try:
            return self._open()
        finally:
            self._reserve.refill()

    @contextmanager
    def borrowing_room(self, connection: sqlite3.Connection) -> Iterator[None]:
        """If the disk is full, lend the reserve to a block that writes little, and take back what it leaves."""
        if self._reserve.has_room():
            yield
            return
        self._reserve.release(STEP_BYTES + self._pending_growth(connection))
        try:
            yield
        finally:
            self.checkpoint(connection)
            self._reserve.refill()

    def checkpoint(self, connection: sqlite3.Connection) -> None:
        """Move the log into the main file and empty it, as far as other connections allow without a long wait."""
        with suppress(OSError, sqlite3.Error):  # the data stays safe in the log
            growth = self._pending_growth(connection)
            if not self._reserve.has_room(growth):
                self._reserve.release(growth)
                if not self._reserve.has_room(growth):
                    return  # it would keep the room that it took, and free none
            connection.execute(f"PRAGMA busy_timeout = {MAX_CHECKPOINT_WAIT_MS}")
            try:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            finally:
                connection.execute(f"PRAGMA busy_timeout = {MAX_LOCK_WAIT_MS}")

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=MAX_LOCK_WAIT_MS / 1000, check_same_thread=False)
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA schema_version").fetchall()  # the first read creates the two files
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _pending_growth(self, connection: sqlite3.Connection) -> int:
        """How many bytes a checkpoint would add to the main file."""
        return max(0, database_size(connection) - self._path.stat().st_size)
