"""Read a catalog's database as any other program would."""

import sqlite3
from contextlib import closing


def rows(catalog, query):
    with closing(sqlite3.connect(catalog / "catalog.db")) as connection:
        return connection.execute(query).fetchall()


def column(catalog, query):
    return [value for (value,) in rows(catalog, query)]


def setting_types(catalog):
    """The name of each setting, with the SQLite type of its value."""
    return dict(rows(catalog, "SELECT name, typeof(value) FROM settings"))
