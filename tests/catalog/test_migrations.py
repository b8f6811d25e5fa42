"""An upgrade is one transaction after a backup, and costs nothing once it is done."""

import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import sqlite_utils
from outcomes import scan
from photos import copy, pattern, save
from processes import started

from simapp import Library, SimappError
from simapp.catalog import Catalog, migrations

RELEASED = Path(__file__).with_name("released")
NAMES = [path.stem for path in migrations.MIGRATION_FILES]
OLDER_FORMATS = range(1, len(NAMES))


def unpack(tmp_path, format_number):
    zipfile.ZipFile(RELEASED / f"format-{format_number}.zip").extractall(tmp_path)
    return tmp_path / "catalog" / "catalog.db"


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def applied_migrations(path):
    """As the first release reads them. The second counts the same rows."""
    with sqlite_utils.Database(path) as database:
        return [migration.name for migration in sqlite_utils.Migrations("simapp").applied(database)]


@pytest.mark.parametrize("format_number", OLDER_FORMATS)
def test_an_upgrade_is_recorded_where_older_releases_look(tmp_path, format_number):
    path = unpack(tmp_path, format_number)
    assert applied_migrations(path) == NAMES[:format_number]
    Library().close()
    assert applied_migrations(path) == NAMES


def test_a_failure_in_the_last_migration_leaves_a_format_1_catalog_as_it_was(tmp_path, monkeypatch):
    path = unpack(tmp_path, 1)
    before = dump(path)
    *earlier, last = migrations.MIGRATION_FILES
    failing = tmp_path / last.name
    failing.write_text(last.read_text("utf-8") + "DELETE FROM verdicts; DELETE FROM no_such_table;", "utf-8")

    with monkeypatch.context() as patch, pytest.raises(SimappError, match="no_such_table"):
        patch.setattr(migrations, "MIGRATION_FILES", [*earlier, failing])
        Library()
    assert dump(path) == before
    assert dump(path.parent / "backups" / "format-1" / "catalog.db") == before

    Library().close()
    assert applied_migrations(path) == NAMES


def test_an_upgrade_keeps_the_token_and_the_connections_settings(tmp_path):
    path = unpack(tmp_path, 1)
    with sqlite_utils.Database(shutil.copy(path, tmp_path / "copy.db")) as old:
        token = old.table("settings").get("token")["value"]
    with closing(Catalog(path.parent).database) as database:
        assert database.setting("token") == token
        assert database.setting("labeler_token") not in (None, token)
        assert database.value("PRAGMA recursive_triggers") == 0
        assert database.value("PRAGMA foreign_keys") == 1


START_TOGETHER = """
import pathlib, sys, time
import sqlite_utils
from simapp import Library
print("ready", flush=True)
while not pathlib.Path(sys.argv[1]).exists():
    time.sleep(0.001)
with Library() as library:
    print(library.services.catalog.database.setting("token"))
"""


@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.slow
def test_two_processes_may_start_at_once(tmp_path, is_new):
    if not is_new:
        before = dump(unpack(tmp_path, 1))
    with ExitStack() as stack:
        processes = [stack.enter_context(started("-c", START_TOGETHER, tmp_path / "go")) for _ in range(2)]
        for process in processes:
            assert process.stdout.readline() == "ready\n"
        (tmp_path / "go").touch()
        first, second = (process.communicate(timeout=120) for process in processes)
        assert [process.returncode for process in processes] == [0, 0], (first, second)
    assert first == second
    assert applied_migrations(tmp_path / "catalog" / "catalog.db") == NAMES
    if not is_new:
        assert dump(tmp_path / "catalog" / "backups" / "format-1" / "catalog.db") == before


@pytest.mark.slow
def test_an_unchanged_rescan_imports_neither_sqlite_utils_nor_imagehash(folder, monkeypatch):
    copy(save(pattern(1), folder / "a.png"), folder / "b.png")
    with Library() as library:
        scan(library, folder)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    command = [sys.executable, "-m", "simapp", "scan", folder, "--level", "pixel"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "simapp.catalog.migrations" in imported
    assert imported & {"sqlite_utils", "pandas", "imagehash"} == set()
