"""The word index follows the library."""

import zipfile
from pathlib import Path

import pytest
from by_words import found, is_stored
from outcomes import scan
from photos import copy, pattern, photo, save, scaled
from sidecars import packet, sidecar

from simapp import Library
from simapp.jobs.progress import Progress
from simapp.maintenance.doctor import diagnose


def test_renames_moves_and_sidecars_are_followed(library, folder):
    path = save(pattern(1), folder / "spring" / "tulip.png")
    scan(library, folder)
    path = path.rename(path.with_name("crocus.png"))
    path = path.parent.rename(folder / "garden") / path.name
    scan(library, folder)
    assert found(library, "garden crocus") == ["crocus.png"]
    assert not is_stored(library, "tulip")
    assert not is_stored(library, "spring")

    for keyword, former in [("violet", "yellow"), ("yellow", "violet")]:
        beside = sidecar(path, [keyword])
        scan(library, folder)
        assert (found(library, keyword), found(library, former)) == (["crocus.png"], [])
    beside.unlink()
    scan(library, folder)
    assert not is_stored(library, "yellow")


def test_a_library_folder_is_matched_once_an_outer_one_takes_it_over(library, folder):
    save(pattern(1), folder / "alps" / "a.png")
    scan(library, folder / "alps")
    assert found(library, "alps") == []
    scan(library, folder)
    assert found(library, "alps") == ["a.png"]


def test_trash_and_undo_need_no_scan(library, folder):
    copy(save(pattern(1), folder / "a.png"), folder / "a backup copy.png")
    scan(library, folder)
    library.clean(apply=True)
    assert found(library, "backup") == []
    library.undo()
    assert found(library, "backup") == ["a backup copy.png"]


@pytest.mark.slow
def test_merged_keywords_find_the_keeper_until_the_merge_is_undone(library, folder):
    save(photo(), folder / "large.jpg")
    save(scaled(photo(), 0.6), folder / "small.jpg", xmp=packet(["whiskers"]))
    scan(library, folder)
    library.clean(apply=True, merge=True)
    assert found(library, "whiskers") == ["large.jpg"]
    library.undo()
    assert found(library, "whiskers") == ["small.jpg"]


def test_an_offline_folder_keeps_its_words_and_a_removed_one_leaves_none(library, folder):
    sidecar(save(pattern(1), folder / "a.png"), ["diagnosis"])
    scan(library, folder)
    away = folder.rename(folder.with_name("away"))
    scan(library)
    assert found(library, "diagnosis") == []
    away.rename(folder)
    scan(library)
    assert found(library, "diagnosis") == ["a.png"]

    library.remove_folder(folder)
    assert not is_stored(library, "diagnosis")
    segments = library.services.catalog.database.column("SELECT block FROM file_words_fts_data")
    assert b"diagnosis" not in b"".join(segments)


def test_a_file_that_cannot_be_read_is_tried_again(library, folder):
    path = save(pattern(1), folder / "a.jpg", xmp=packet(["lantern"]))
    scan(library, folder)
    library.services.catalog.words.queue_all()
    hidden = path.rename(folder.parent / "hidden.jpg")
    assert found(library, "a.jpg") == ["a.jpg"]
    hidden.rename(path)
    assert found(library, "lantern") == ["a.jpg"]


def test_a_scan_fills_the_index_once_and_again_for_a_new_version(library, folder, monkeypatch):
    save(pattern(1), folder / "a.png")
    scan(library, folder)
    words = library.services.catalog.words
    assert words.count_missing() == 0
    monkeypatch.setattr("simapp.catalog.words.WORDS_VERSION", 2)
    assert words.count_missing() == 1
    scan(library, folder)
    assert words.count_missing() == 0


def test_the_files_of_an_upgraded_catalog_are_indexed(tmp_path):
    zipfile.ZipFile(Path(__file__).parents[1] / "catalog" / "released" / "format-3.zip").extractall(tmp_path)
    with Library() as library:
        files = library.services.catalog.files
        for library_folder in files.folders():
            files.set_online(library_folder.id, True)
        name = files.all()[0].path.name
        assert found(library, name)[0] == name


@pytest.mark.parametrize(
    "damage",
    [
        "INSERT INTO file_words_fts (file_words_fts) VALUES ('delete-all')",
        "DROP TRIGGER file_words_ai",
        "DROP TRIGGER words_of_new_file",
    ],
)
def test_the_doctor_repairs_the_index(library, folder, no_models, damage):
    save(pattern(1), folder / "older owl.png")
    scan(library, folder)
    with (database := library.services.catalog.database).writing():
        database.rows(damage)
    save(pattern(2), folder / "newer owl.png")
    scan(library, folder)
    assert len(found(library, "owl")) == 1

    states = {line.state for line in diagnose(library.services, Progress()) if line.part == "catalog"}
    assert states == {"repaired", "ok"}
    assert len(found(library, "owl")) == 2
