import tempfile

import pytest
from outcomes import plan, scan
from photos import copy, photo, save, write

from simapp.fs import walk
from simapp.fs.walk import in_bundle

SEALED = [
    "iPhoto Library.migratedphotolibrary/Masters",
    "iPhoto Library/Originals",
    "Photo Booth Library/Pictures",
    "Luminar Neo Catalog/PreviewCache",
    "Work.cocatalog/Originals",
    "AppData/Roaming/Chat",
    "site/node_modules/icons",
]
SCANNED = [
    "Holiday.imovielibrary/Original Media",
    "Film.fcpbundle/Day 1",
    "Talk.key/Data",
    "Letter.PAGES/Data",
    "Notes.rtfd",
    "Game.app/Contents/Resources",
    "Program Files (x86)/Game",
]


@pytest.mark.parametrize("inside", SEALED + SCANNED)
def test_nothing_inside_another_programs_package_is_suggested(library, folder, inside):
    own = save(photo(side=200), folder / "own.jpg")
    packaged = copy(own, folder / inside / "p.jpg")
    spare = copy(own, folder / "own copy.jpg")
    report = scan(library, folder)
    assert in_bundle(packaged)
    assert (library.services.catalog.files.at(packaged) is None) == (inside in SEALED)
    assert [skipped.reason for skipped in report.skipped] == (["another program's library"] if inside in SEALED else [])
    assert plan(library) == {spare: own}


@pytest.mark.parametrize("name", ["Library", "Windows", "My.app ideas", "key", "Tax_files", "Photo Booth", "Apps"])
def test_a_persons_own_folder_is_no_package(folder, name):
    assert not in_bundle(write(folder / name / "p.jpg", b""))


@pytest.mark.parametrize("suffix", [".iMovieProject", ".dtBase2", ".cosessiondb", ".fcpevent", ".mpkg", ".pkg"])
def test_a_package_is_known_by_its_suffix(folder, suffix):
    assert in_bundle(folder / f"Work{suffix}" / "Media" / "p.jpg")


@pytest.mark.parametrize("mark", ["Contents/Info.plist", "Contents/PkgInfo", "PkgInfo"])
def test_an_unknown_package_is_known_by_what_it_holds(folder, mark):
    picture = write(folder / "Work.unheard" / "Media" / "p.jpg", b"")
    assert not in_bundle(picture)
    write(folder / "Work.unheard" / mark, b"")
    assert in_bundle(picture)


def test_the_system_library_is_a_package_but_its_cloud_folders_are_not(folder):
    assert in_bundle(write(folder / "Library" / "Containers" / "Mail" / "p.jpg", b""))
    assert in_bundle(folder / "Library" / "Messages" / "p.jpg")
    assert not in_bundle(folder / "Library" / "Mobile Documents" / "com~apple~CloudDocs" / "p.jpg")
    assert not in_bundle(folder / "Library" / "CloudStorage" / "Dropbox" / "p.jpg")


@pytest.mark.parametrize("assets", ["A recipe_files", "A recipe-Dateien"])
def test_the_pictures_of_a_saved_web_page_belong_to_it(folder, assets):
    write(folder / "A recipe.html", b"")
    assert in_bundle(folder / assets / "p.jpg")


def test_a_working_tree_counts_only_below_the_library_folder(folder):
    write(folder / "site" / ".git" / "HEAD", b"")
    picture = folder / "site" / "images" / "p.jpg"
    assert in_bundle(picture, folder)
    assert not in_bundle(picture, folder / "site")
    assert not in_bundle(picture, folder / "site" / "images")


def test_the_temporary_folder_of_windows_is_no_package(folder, monkeypatch):
    temporary = folder / "AppData" / "Local" / "Temp"
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    monkeypatch.setattr(walk, "_temporary_folder", walk._temporary_folder.__wrapped__)
    assert not in_bundle(temporary / "photos" / "p.jpg")
    assert in_bundle(temporary / "Talk.key" / "p.jpg")
    assert in_bundle(temporary.parent / "Chat" / "p.jpg")
