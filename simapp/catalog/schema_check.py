"""Compare a catalog's schema with that of a new catalog, and recreate the parts of it that hold no data."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from simapp.catalog import Catalog
from simapp.catalog.changes import Topic
from simapp.catalog.migrations import MIGRATIONS_TABLE, apply_migrations, as_sqlite_utils

Kind = Literal["table", "column", "unique key", "view", "index", "trigger"]
# These hold no data of their own, so they can be dropped and created again.
REPAIRABLE_KINDS = ("view", "index", "trigger")


class SchemaObject(NamedTuple):
    """Names one part of a schema. A column's name is `table.column`."""

    kind: Kind
    name: str


@dataclass(frozen=True)
class SchemaDifference:
    """One way in which a catalog's schema departs from a new catalog's."""

    kind: Kind
    name: str
    state: Literal["missing", "altered", "unexpected"]
    # What a new catalog has. For the repairable kinds, this is the statement that creates it.
    definition: str = ""

    @property
    def is_repairable(self) -> bool:
        """Whether `repair_schema` can put this right without touching any data."""
        return self.kind in REPAIRABLE_KINDS and self.state != "unexpected"

    @property
    def is_addition(self) -> bool:
        """Whether this is an object of someone else's beside simapp's own, which may well be harmless."""
        return self.state == "unexpected" and self.kind not in ("column", "unique key")

    def __str__(self) -> str:
        return f"{self.kind} {self.name} is {self.state}"


def check_schema(catalog: Catalog) -> list[SchemaDifference]:
    """List how the catalog's tables, columns, views, indexes and triggers differ from those of a new catalog."""
    with closing(sqlite3.connect(":memory:")) as new_catalog:
        apply_migrations(new_catalog)
        expected = _describe_schema(new_catalog)
    with catalog.database.connection() as connection:
        actual = _describe_schema(connection)

    differences = []
    for part, definition in expected.items():
        if part not in actual:
            differences.append(SchemaDifference(part.kind, part.name, "missing", definition))
        elif actual[part].split() != definition.split():
            differences.append(SchemaDifference(part.kind, part.name, "altered", definition))
    for part in actual:
        if part not in expected and not _is_inside_new_table(part, expected):
            differences.append(SchemaDifference(part.kind, part.name, "unexpected"))
    return differences


def repair_schema(catalog: Catalog, differences: list[SchemaDifference]) -> None:
    """Recreate these views, indexes and triggers in one transaction. Each difference must be repairable."""
    database = catalog.database
    with database.writing():
        for difference in differences:
            database.rows(f"DROP {difference.kind} IF EXISTS {difference.name}")
            database.rows(difference.definition)
        # Triggers keep the file counts, the change log and the word index's queue, so all may have fallen behind.
        database.rows("UPDATE folders SET files = (SELECT count(*) FROM files WHERE folder_id = folders.id)")
        catalog.changes.invalidate_all(*get_args(Topic))
        catalog.words.queue_all()


def _describe_schema(connection: sqlite3.Connection) -> dict[SchemaObject, str]:
    """Each part of the schema, with a text that changes when its definition does."""
    database = as_sqlite_utils(connection)
    index_statements = dict(database.execute("SELECT name, sql FROM sqlite_master WHERE type = 'index'").fetchall())
    schema: dict[SchemaObject, str] = {}
    for table in database.tables:
        # SQLite's own tables come and go, and the releases have defined the table of migrations in two ways.
        if table.name.startswith("sqlite_") or table.name == MIGRATIONS_TABLE:
            continue
        schema[SchemaObject("table", table.name)] = ""
        for column in table.columns:
            # The position matters too, since many INSERT statements name no columns.
            schema[SchemaObject("column", f"{table.name}.{column.name}")] = repr(column)
        for index in table.indexes:
            if index_statements.get(index.name):
                schema[SchemaObject("index", index.name)] = index_statements[index.name]
            else:  # SQLite made it for a UNIQUE or PRIMARY KEY constraint
                schema[SchemaObject("unique key", f"{table.name}.({', '.join(index.columns)})")] = ""
    for view in database.views:
        schema[SchemaObject("view", view.name)] = view.schema
    for trigger in database.triggers:
        schema[SchemaObject("trigger", trigger.name)] = trigger.sql
    return schema


def _is_inside_new_table(part: SchemaObject, expected: dict[SchemaObject, str]) -> bool:
    """Whether this is a column or key of a table that simapp does not have. That table is reported as a whole."""
    table_name = part.name.partition(".")[0]
    return part.kind in ("column", "unique key") and SchemaObject("table", table_name) not in expected
