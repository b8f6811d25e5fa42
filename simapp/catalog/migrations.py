"""Schema migrations, which sqlite-utils applies and records.

Each SQL file in `schema/` is one migration, and a released one never changes. A catalog's format is the number of
migrations that it has had. sqlite-utils is slow to import, so it is imported only when there is work for it.
"""

import secrets
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from simapp.errors import SimappError

if TYPE_CHECKING:
    import sqlite_utils

MIGRATION_FILES = sorted(Path(__file__).with_name("schema").glob("*.sql"))
# Where sqlite-utils records what it has applied. Every release counts these rows to recognise a newer catalog.
MIGRATIONS_TABLE = "_sqlite_migrations"
MIGRATION_SET = "simapp"
# After its SQL, this migration has sqlite-utils create the full-text index and the triggers that maintain it.
WORD_INDEX_MIGRATION = "004_"
TOKEN_SETTINGS = ("token", "labeler_token")
TOKEN_BYTES = 24


def migrate(connection: sqlite3.Connection, folder: Path, back_up: Callable[[int], object]) -> None:
    """Create or upgrade the catalog in `folder`, in one transaction. One from a newer release raises `SimappError`.

    `back_up` is called with the old format before anything changes.
    """
    latest_format = len(MIGRATION_FILES)
    if _stored_format(connection, folder) == latest_format:
        return
    with FileLock(folder / "migrate.lock"):
        stored_format = _stored_format(connection, folder)
        if stored_format == latest_format:  # another process did it while this one waited
            return
        if stored_format > 0:
            back_up(stored_format)
        connection.execute("PRAGMA journal_mode = WAL")
        apply_migrations(connection)


def apply_migrations(connection: sqlite3.Connection) -> None:
    """Apply all pending migrations or none, and create the access tokens that are missing."""
    from sqlite_utils import Migrations

    migrations = Migrations(MIGRATION_SET)
    for path in MIGRATION_FILES:
        register = migrations(name=path.stem)
        register(partial(_apply_one, path))  # type: ignore[type-var]

    database = as_sqlite_utils(connection)
    with connection:
        # By itself sqlite-utils commits each migration. Inside an open transaction it uses savepoints instead.
        connection.execute("BEGIN IMMEDIATE")
        # It would create this table too, but with other column types than new catalogs have had since format 2.
        connection.execute(
            f"CREATE TABLE IF NOT EXISTS {MIGRATIONS_TABLE} (id INTEGER PRIMARY KEY, migration_set, name, applied_at)"
        )
        migrations.apply(database)
        tokens = [{"name": name, "value": secrets.token_urlsafe(TOKEN_BYTES)} for name in TOKEN_SETTINGS]
        database.table("settings").insert_all(tokens, ignore=True)


def as_sqlite_utils(connection: sqlite3.Connection) -> "sqlite_utils.Database":
    """Wrap a connection for sqlite-utils, without changing how the connection behaves afterwards."""
    import sqlite_utils

    # With recursive triggers, which it turns on by default, every REPLACE would also fire the DELETE triggers.
    return sqlite_utils.Database(connection, recursive_triggers=False, execute_plugins=False)


def _apply_one(path: Path, database: "sqlite_utils.Database") -> None:
    database.executescript(path.read_text("utf-8"))
    if path.name.startswith(WORD_INDEX_MIGRATION):
        # The texts are folded and split already, and the ASCII tokeniser leaves all other characters as they are.
        columns = ["name", "folder", "keywords", "caption", "picture"]
        database.table("file_words").enable_fts(columns, fts_version="FTS5", create_triggers=True, tokenize="ascii")


def _stored_format(connection: sqlite3.Connection, folder: Path) -> int:
    """The catalog's format, or 0 for an empty database. Every start asks, so this uses plain sqlite3."""
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (MIGRATIONS_TABLE,)).fetchall():
        return 0
    rows = connection.execute(f"SELECT count(*) FROM {MIGRATIONS_TABLE}").fetchall()
    stored_format = rows[0][0]
    if stored_format > len(MIGRATION_FILES):
        raise SimappError(f"The catalog in {folder} was made by a newer simapp. Upgrade to open it.")
    return stored_format
