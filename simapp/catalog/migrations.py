"""Bring a catalog up to this version's format. Each file in `schema` is a step, and a released step never changes."""

import secrets
import sqlite3
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from simapp.errors import SimappError

STEPS = sorted(Path(__file__).with_name("schema").glob("*.sql"))
# Every release counts the rows of this table to tell a newer catalog, so its name stays.
LEDGER = "_sqlite_migrations"


def migrate(connection: sqlite3.Connection, folder: Path, back_up: Callable[[int], object]) -> None:
    """`back_up` is told the old format, before anything changes."""
    if _format_of(connection, folder) == len(STEPS):
        return
    with FileLock(folder / "migrate.lock"):
        done = _format_of(connection, folder)
        if 0 < done < len(STEPS):
            back_up(done)
        connection.execute("PRAGMA journal_mode = WAL")
        steps = (
            f"{step.read_text('utf-8')} INSERT INTO {LEDGER} VALUES (NULL, 'simapp', '{step.stem}', datetime());"
            for step in STEPS[done:]
        )
        with connection:
            connection.executescript(
                f"""BEGIN IMMEDIATE;
                    CREATE TABLE IF NOT EXISTS {LEDGER} (id INTEGER PRIMARY KEY, migration_set, name, applied_at);
                    {"".join(steps)}"""
            )
            for name in ("token", "labeler_token"):
                connection.execute("INSERT OR IGNORE INTO settings VALUES (?, ?)", (name, secrets.token_urlsafe(24)))


def _format_of(connection: sqlite3.Connection, folder: Path) -> int:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (LEDGER,)).fetchall():
        return 0
    ((done,),) = connection.execute(f"SELECT count(*) FROM {LEDGER}").fetchall()
    if done > len(STEPS):
        raise SimappError(f"The catalog in {folder} was made by a newer simapp. Upgrade to open it.")
    return done
