import json
import os
import shutil
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from drives import PretendDrive
from outcomes import file_at, groups, scan
from photos import pattern, photo, save, scaled

from simapp import Library
from simapp.fs import volumes
from simapp.indexing.folders import library_folders, offline_folders, refresh_drives
from simapp.jobs.progress import Progress
from simapp.models import Level


@pytest.fixture
def drive(library, folder, tmp_path, monkeypatch):
    """A drive with two pictures inside a scanned folder, which has a small copy of one."""
    drive = PretendDrive(monkeypatch, folder / "disks" / "usb", tmp_path / "shelf")
    save(photo(), drive.top / "trip" / "a.jpg")
    save(pattern(1), drive.top / "b.png")
    save(scaled(photo(), 0.5), folder / "small.jpg")
    scan(library, folder)
    return drive


def live(library):
    return library.services.indexes.ready(Level.PIXEL)


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_a_drive_inside_a_folder_goes_offline_and_comes_back_whole(library, drive, mount_point_stays):
    files = library.services.catalog.files
    known = [file_at(library, drive.top / "trip" / "a.jpg"), file_at(library, drive.top / "b.png")]
    assert groups(library) == [["a.jpg", "small.jpg"]]

    drive.unplug(mount_point_stays)
    assert scan(library).offline == offline_folders(library.services.catalog) == [drive.top]
    assert scan(library, drive.top).offline == [drive.top]
    assert live(library) == 1
    assert groups(library) == []
    assert set(files.offline_contents()) == {file.content.id for file in known}
    assert files.offline_files(known[0].content.id) == known[:1]

    drive.plug_in()
    report = scan(library)
    assert report.indexed == 0
    assert report.unchanged == 3
    assert report.offline == []
    assert groups(library) == [["a.jpg", "small.jpg"]]
    assert len(files.offline_contents()) == 0


def test_the_files_of_an_offline_library_folder_are_offline_files(library, folder, drive, tmp_path):
    small = file_at(library, folder / "small.jpg")
    folder.rename(tmp_path / "away")
    refresh_drives(library.services.catalog)
    assert offline_folders(library.services.catalog) == [folder]
    assert len(library.services.catalog.files.offline_contents()) == 3
    assert library.services.catalog.files.offline_files(small.content.id) == [small]


def test_copies_that_came_while_the_drive_was_away_are_found(library, folder, drive):
    groups(library)
    drive.unplug()
    save(pattern(1), folder / "b.jpg")
    scan(library)
    assert groups(library) == []
    drive.plug_in()
    scan(library)
    assert groups(library) == [["a.jpg", "small.jpg"], ["b.jpg", "b.png"]]


def test_a_drive_that_leaves_during_a_scan_is_not_forgotten(library, drive):
    class Unplugging(Progress):
        def begin(self, name, *rest):
            if name == "Looking for pictures":
                drive.unplug()
            super().begin(name, *rest)

    assert library.scan([], ["pixel"], Unplugging()).offline == [drive.top]
    assert len(library.services.catalog.files.offline_contents()) == 2


def test_what_the_user_emptied_or_deleted_is_forgotten(library, folder, drive):
    emptied, deleted = save(pattern(2), folder / "x" / "p.png"), save(pattern(3), folder / "y" / "p.png")
    scan(library)
    emptied.unlink()
    shutil.rmtree(deleted.parent)
    shutil.rmtree(drive.top / "trip")
    (drive.top / "b.png").unlink()
    assert scan(library).offline == []
    assert library_folders(library.services.catalog)[0].files == 1


def test_a_file_written_to_the_bare_mount_point_leaves_the_drive_offline(library, drive):
    drive.unplug()
    save(pattern(2), drive.top / "stray.png")
    for _ in range(2):
        assert scan(library).offline == [drive.top]
        assert live(library) == 2
        assert len(library.services.catalog.files.offline_contents()) == 2


def test_a_drive_that_was_copied_to_its_own_place_becomes_a_folder(library, drive):
    drive.unplug(mount_point_stays=False)
    scan(library)
    shutil.copytree(drive.shelf, drive.top)
    assert scan(library).offline == []
    assert live(library) == 3


def test_an_inner_drive_stays_offline_when_the_outer_returns(library, drive, tmp_path, monkeypatch):
    inner = PretendDrive(monkeypatch, drive.top / "card", tmp_path / "pocket")
    save(pattern(2), inner.top / "c.png")
    scan(library)
    inner.unplug()
    drive.unplug()
    scan(library)
    drive.plug_in()
    assert scan(library).offline == [inner.top]
    assert live(library) == 3
    assert len(library.services.catalog.files.offline_contents()) == 1


@pytest.mark.slow
def test_a_drive_that_will_not_return_is_listed_and_can_be_removed(run, library, folder, drive):
    drive.unplug()
    assert json.loads(run("folders", "list", "--json").stdout)["folders"] == [
        {"path": str(folder), "rule": None, "online": True},
        {"path": str(drive.top), "rule": None, "online": False},
    ]
    assert run("folders", "remove", drive.top).stdout == f"{folder}\n"
    assert library_folders(library.services.catalog)[0].files == 1
    assert len(library.services.catalog.files.offline_contents()) == 0


@pytest.fixture
def released(tmp_path):
    """A catalog of format 2, whose folder has moved here, and that folder's subfolder with one picture."""
    zipfile.ZipFile(Path(__file__).parents[1] / "catalog" / "released" / "format-2.zip").extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "catalog" / "catalog.db")) as connection, connection:
        for table in ("folders", "files"):
            for row, path in connection.execute(f"SELECT rowid, path FROM {table}").fetchall():
                moved = tmp_path / path.decode().lstrip("/")
                connection.execute(f"UPDATE {table} SET path = ? WHERE rowid = ?", (bytes(moved), row))
        # As if it had been scanned just now.
        connection.execute("UPDATE files SET changed_ns = ?", (time.time_ns() - 10**9,))
    return tmp_path / "photos" / "best"


def test_a_released_catalog_learns_of_a_drive_when_it_is_opened(released, tmp_path, monkeypatch):
    drive = PretendDrive(monkeypatch, released, tmp_path / "shelf")
    monkeypatch.setattr(volumes, "mounted_volumes", lambda: [volumes.Volume(drive.top)])
    Library().close()
    drive.unplug(mount_point_stays=False)
    with Library() as library:
        assert scan(library).offline == [drive.top]


@pytest.mark.parametrize("was_a_drive", [True, False])
def test_a_released_catalog_tells_a_bare_mount_point_from_an_emptied_folder(released, was_a_drive):
    (released / "rocket.jpg").unlink()
    if was_a_drive:  # what was under the drive has not changed since before the scan
        os.utime(released, (1e9, 1e9))
    with Library() as library:
        assert scan(library).offline == ([released] if was_a_drive else [])
        assert len(library.services.catalog.files.offline_contents()) == was_a_drive
