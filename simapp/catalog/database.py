"""Connections, transactions and change counters."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import sqlite_utils
from filelock import FileLock

from simapp.catalog.migrations import STEPS, migrations
from simapp.errors import SimappError

# What a cache can depend on. Each has a counter, so that one process notices what another wrote.
Topic = Literal["files", "features", "proofs", "choices"]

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
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)  # it holds the token
            with FileLock(path.with_name("migrate.lock")):
                if len(migrations.applied(self._db)) > STEPS:
                    raise SimappError(f"The catalog in {path.parent} was made by a newer simapp. Upgrade to open it.")
                self._db.enable_wal()
                migrations.apply(self._db)
        except (OSError, sqlite3.Error) as error:
            raise SimappError(f"Cannot open the catalog in {path.parent}: {error}") from error

    @property
    def _db(self) -> sqlite_utils.Database:
        if not hasattr(self._local, "db"):
            connection = sqlite3.connect(self._path, timeout=60)
            connection.execute("PRAGMA foreign_keys = ON")
            self._local.db = sqlite_utils.Database(connection, execute_plugins=False)
        return self._local.db

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self._db.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self._db.execute(sql, parameters)]

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._db.conn.executemany(sql, rows)

    @contextmanager
    def writing(self, *topics: Topic) -> Iterator[None]:
        """One transaction, which nests. It begins IMMEDIATE, or a read before the write could fail as locked."""
        connection = self._db.conn
        with self._writing:
            outermost = not connection.in_transaction
            try:
                if outermost:
                    connection.execute("BEGIN IMMEDIATE")
                yield
                count = "INSERT INTO settings VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1"
                self.many(count, [(f"generation:{topic}",) for topic in topics])
                if outermost:
                    connection.commit()
            except BaseException as error:
                if outermost:
                    connection.rollback()
                if isinstance(error, sqlite3.OperationalError):
                    raise SimappError(f"Cannot write to the catalog: {error}") from error
                raise

    def generation(self, *topics: Topic) -> tuple[int, ...]:
        return tuple(self.setting(f"generation:{topic}") or 0 for topic in topics)

    def setting(self, name: str) -> Any:
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    def remember(self, name: str, value: object) -> None:
        with self.writing():
            self.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)
